"""Cuts the stream into blocks, and queues each until its span (max - min) can set its shift."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from pacini_fw.kernels.bank_layout import BLOCK

from .beat import SAMPLE


class Intake(wiring.Component):
    """Queues frames. When `spans` offers a block's spans, the whole block is ready in `queued`."""

    def __init__(self, channels: int, hop_frames: int) -> None:
        frame = data.ArrayLayout(SAMPLE, channels)
        marked = data.StructLayout({"samples": frame, "ends_block": 1, "ends_hop": 1})
        super().__init__(
            {
                "frames": In(stream.Signature(frame)),
                "queued": Out(stream.Signature(marked)),
                "spans": Out(stream.Signature(data.ArrayLayout(SAMPLE.width, channels))),
            }
        )
        self._hop_frames = hop_frames

    def elaborate(self, platform: object) -> Module:
        """The two queues, and the tracking of each channel's lowest and highest sample."""
        m = Module()
        marked, spans = Signal.like(self.queued.payload), Signal.like(self.spans.payload)
        # One block fills while another is filtered, and a hop's short last block may lie between.
        frame_queue = _queue(m, "frame_queue", marked, self.queued, depth=2 * BLOCK + 1)
        span_queue = _queue(m, "span_queue", spans, self.spans, depth=3)

        position = Signal(range(self._hop_frames))
        primed = Signal()
        taken = self.frames.valid & self.frames.ready
        m.d.comb += [
            self.frames.ready.eq(frame_queue.w_rdy & span_queue.w_rdy),
            marked.samples.eq(self.frames.payload),
            marked.ends_hop.eq(position == self._hop_frames - 1),
            marked.ends_block.eq(marked.ends_hop | (position & BLOCK - 1 == BLOCK - 1)),
            frame_queue.w_en.eq(taken),
            span_queue.w_en.eq(taken & marked.ends_block),
        ]
        with m.If(taken):
            m.d.sync += [position.eq(Mux(marked.ends_hop, 0, position + 1)), primed.eq(1)]

        for channel, sample in enumerate(self.frames.payload):
            low, high = (Signal(SAMPLE, name=f"{end}{channel}") for end in ("low", "high"))
            lower = Mux(primed & (low < sample), low, sample)
            higher = Mux(primed & (high > sample), high, sample)
            m.d.comb += spans[channel].eq(higher - lower)
            # The next block's low and high start from this sample, as its first step does.
            with m.If(taken):
                m.d.sync += low.eq(Mux(marked.ends_block, sample, lower))
                m.d.sync += high.eq(Mux(marked.ends_block, sample, higher))
        return m


def _queue(
    m: Module, name: str, entry: data.View, outlet: stream.Interface, depth: int
) -> SyncFIFOBuffered:
    m.submodules[name] = queue = SyncFIFOBuffered(width=entry.shape().size, depth=depth)
    m.d.comb += [
        queue.w_data.eq(entry),
        outlet.payload.eq(queue.r_data),
        outlet.valid.eq(queue.r_rdy),
        queue.r_en.eq(outlet.ready),
    ]
    return queue
