"""One sensor's way from samples to features."""

from array import array

from .arrays import Shorts, words
from .bank import Bank
from .kernels import kinds, measure, moments, shape, stage, wide
from .layout import Layout
from .window import Window


class Stream:
    """After each hop, `features` describes the window that ends there.

    With `edges`, they are each channel's histogram of the listed features.
    """

    def __init__(
        self,
        channels: "tuple[str, ...]",
        units: "tuple[str, ...]",
        scale_bits: "tuple[int, ...]",
        rate_mhz: int,
        hop_frames: int,
        hops: int,
        exponential: bool,
        keeps: "tuple[int, ...]",
        features: "tuple[int, ...]",
        edges: "tuple[int, ...]",
    ) -> None:
        self.channels = channels
        self.units = units
        self.scale_bits = scale_bits  # one unit is 2^scale_bits counts
        self.rate_mhz = rate_mhz
        layout = Layout(len(channels), keeps, features)
        self.bank = Bank(len(channels), keeps, layout.traced_units())
        self.window = Window(layout.plain, layout.size, hop_frames, hops, exponential)
        self._layout = layout
        self._moments = list(layout.moments.items())
        self._probes = array("i")
        for kind, slot, unit, other in layout.probes:
            traces = self.bank.trace_of(unit), self.bank.trace_of(other)
            self._probes.extend(array("i", (kind, slot, traces[0], traces[1])))
        self._edges = array("i", edges)
        self.bins = len(edges) // len(channels) + 1 if edges else 0
        self._values = words(len(features) // 3)
        self.features = words(self.bins * len(channels)) if edges else self._values
        self.reset()
        for unit in range(self.bank.units):
            self.switch(unit // self.bank.width, unit % self.bank.width, unit in layout.used)

    def reset(self) -> None:
        """Forget all samples. The next one starts a window."""
        self.bank.reset()
        self.window.reset()
        self.hops_done = 0
        self.complete = False  # whether every feature has a value
        self._hop_left = self.window.hop_frames

    def feed(self, samples: Shorts, start: int, stop: int) -> int:
        """Take whole frames from `samples[start:stop]` as far as the end of a hop.

        Returns the position reached. Batches are counted from the start of the hop, so
        results do not depend on how the samples arrive.
        """
        bank = self.bank
        while stop - start >= bank.channels:
            frames = min(
                (stop - start) // bank.channels, stage.FRAMES - bank.staged, self._hop_left
            )
            bank.take(samples, start, frames)
            start += frames * bank.channels
            self._hop_left -= frames
            if bank.staged == stage.FRAMES or not self._hop_left:
                self._run_batch()
            if not self._hop_left:
                self._close_hop()
                break
        return start

    def switch(self, channel: int, band: int, on: bool) -> None:
        """Set a band's flag. Features that need it are missing until it has settled."""
        bank, window = self.bank, self.window
        unit = channel * bank.width + band
        if bank.on[unit] == on:
            return
        bank.switch(unit, on)
        slots = [unit * wide.SIZE]
        for kind, slot, first, second in self._layout.probes:
            if unit in (first, second) and (not on or (bank.on[first] and bank.on[second])):
                slots.append(slot)
                if kind == kinds.CORRELATION:
                    slots.append(slot + wide.SIZE)
        if band == 0 and channel in self._layout.moments:
            slots.append(self._layout.moments[channel])
        # The hop under way is incomplete for this band, whatever its settling time.
        settling = 2 + bank.settling_frames // window.hop_frames
        started = self.hops_done or self._hop_left < window.hop_frames
        for slot in slots:
            if on:
                window.start(slot, settling if started else 0)
            else:
                window.stop(slot)

    def time_ms(self, hops: int) -> int:
        """The time at which that many hops end."""
        return (hops * self.window.hop_frames * 1_000_000 + self.rate_mhz // 2) // self.rate_mhz

    def status(self) -> "dict[str, object]":
        on, width = self.bank.on, self.bank.width
        return {
            "channels": self.channels,
            "units": self.units,
            "scale_bits": self.scale_bits,
            "rate_mhz": self.rate_mhz,
            "hop_frames": self.window.hop_frames,
            "hops": self.window.hops,
            "bands": [
                "".join(str(flag) for flag in on[at : at + width])
                for at in range(0, len(on), width)
            ],
        }

    def _run_batch(self) -> None:
        bank, window, frames = self.bank, self.window, self.bank.staged
        for channel, slot in self._moments:
            if bank.on[channel * bank.width]:
                moments.run(bank.stage, channel * stage.ROW, frames, window.hop, slot)
        bank.run(window.hop)
        if probes := len(self._layout.probes):
            shape.run(self._probes, probes, window.waits, bank.trace, frames, window.hop)

    def _close_hop(self) -> None:
        window, values, channels = self.window, self._values, self.bank.channels
        window.close_hop()
        self._hop_left = window.hop_frames
        self.hops_done += 1
        frames = window.hops * window.hop_frames
        missing = measure.measure(
            self._layout.rows, len(values), window.total, window.waits, frames, values
        )
        if self.bins:
            missing = measure.histogram(
                values, len(values) // channels, self._edges, self.bins, channels, self.features
            )
        self.complete = not missing
