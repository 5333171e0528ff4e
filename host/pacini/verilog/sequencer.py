"""The Eco-CMB paper's control unit. All bands run in parallel, so more bands cost no clocks."""

from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from pacini_fw.kernels.bank_layout import BLOCK
from pacini_fw.kernels.filters import FRACTION, SPAN_LIMIT

from .arithmetic import first_above
from .beat import BEAT, SAMPLE, Phase

# A block whose span, in counts, reaches the nth of these limits needs a shift of more than n.
_SPAN_LIMITS = [-(-SPAN_LIMIT << shift >> FRACTION) for shift in range(SAMPLE.width)]


class Sequencer(wiring.Component):
    """Turns frames into the `BEAT` signals of each channel. A hop waits for `may_publish`."""

    def __init__(self, channels: int, hop_frames: int) -> None:
        super().__init__(
            {
                "frames": In(stream.Signature(data.ArrayLayout(SAMPLE, channels))),
                "hold": In(1),
                "may_publish": In(1),
                "beats": Out(BEAT).array(channels),
            }
        )
        self._intake = Intake(channels, hop_frames)

    def elaborate(self, platform: object) -> Module:
        """The intake, and the state machine that steps through each block's phases."""
        m = Module()
        m.submodules.intake = intake = self._intake
        wiring.connect(m, wiring.flipped(self.frames), intake.frames)
        frame, spans = intake.queued.payload, intake.spans

        state, phase = Signal(Phase, init=Phase.CHOOSE), Signal(Phase)
        ends_hop, holding, primed = Signal(), Signal(), Signal()
        waiting = (state == Phase.CHOOSE) & ~spans.valid
        waiting |= (state == Phase.PUBLISH) & ~self.may_publish
        m.d.comb += phase.eq(Mux(waiting, Phase.IDLE, state))
        with m.Switch(phase):
            with m.Case(Phase.CHOOSE):
                m.d.sync += [state.eq(Phase.RESCALE), primed.eq(1)]
            with m.Case(Phase.RESCALE):
                m.d.sync += state.eq(Phase.STEP)
            with m.Case(Phase.STEP):
                m.d.sync += state.eq(Phase.FILTER)
            with m.Case(Phase.FILTER):
                m.d.comb += intake.queued.ready.eq(1)
                m.d.sync += state.eq(Mux(frame.ends_block, Phase.ALIGN, Phase.STEP))
                m.d.sync += ends_hop.eq(frame.ends_hop)
            with m.Case(Phase.ALIGN):
                m.d.sync += state.eq(Phase.ADD)
            with m.Case(Phase.ADD):
                m.d.comb += spans.ready.eq(1)
                m.d.sync += state.eq(Mux(ends_hop, Phase.PUBLISH, Phase.CHOOSE))
            with m.Case(Phase.PUBLISH):
                m.d.sync += [state.eq(Phase.CHOOSE), holding.eq(self.hold)]

        for channel, beat in enumerate(self.beats):
            sample, span = frame.samples[channel], spans.payload[channel]
            previous = Signal(SAMPLE, name=f"previous{channel}")
            held = holding & _is_repeat(phase, sample, previous, span)
            # The beat goes through a register, because it fans out to as many as a hundred bands.
            m.d.sync += beat.phase.eq(Mux(held, Phase.IDLE, phase))
            with m.Switch(phase):
                with m.Case(Phase.CHOOSE):
                    # The filters start from the very first sample, as the firmware's do.
                    m.d.sync += beat.origin.eq(Mux(primed, previous, sample))
                    m.d.sync += beat.span_shift.eq(first_above(span, _SPAN_LIMITS))
                with m.Case(Phase.STEP):
                    m.d.sync += beat.offset.eq(sample - beat.origin)
                with m.Case(Phase.FILTER):
                    m.d.sync += previous.eq(sample)
        return m


def _is_repeat(phase: Value, sample: Value, previous: Value, span: Value) -> Value:
    """Whether this phase serves a repeated sample, or a block that has only repeated samples."""
    for_sample = (phase == Phase.STEP) | (phase == Phase.FILTER)
    return Mux(for_sample, sample == previous, (span == 0) & (phase != Phase.PUBLISH))


class Intake(wiring.Component):
    """Cuts the stream into blocks, and queues each until its span (max - min) can set its shift.

    When `spans` offers a block's spans, the whole block is ready in `queued`.
    """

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
    m.d.comb += queue.w_data.eq(entry)
    wiring.connect(m, queue.r_stream, wiring.flipped(outlet))
    return queue
