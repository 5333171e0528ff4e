"""A sensor's CMB bands and their enable flags."""

from .arrays import Shorts, Words, words
from .kernels import cmb, stage, sweep

# Six time constants leave a quarter of a percent of a wrong starting value.
_SETTLING = 6


class Bank:
    """Bands 0 to len(keeps) on each channel. Band 0 is the raw signal.

    Here a band of one channel goes by its `unit`: its position among all channels' bands.
    """

    def __init__(self, channels: int, keeps: "tuple[int, ...]", traced: "list[int]") -> None:
        self.channels = channels
        self.width = 1 + len(keeps)
        self.units = channels * self.width
        # All bands wait for the slowest, so that a histogram never holds just the quick ones.
        self.settling_frames = _SETTLING * cmb.KEEP_ALL // (cmb.KEEP_ALL - max(keeps))
        self.on = bytearray(b"\1" * self.units)
        self.stage = words(channels * stage.ROW)
        self.staged = 0
        self._primed = False
        self._block = words(sweep.BLOCK_SIZE)
        self._listed = words(channels + 1 + self.units)
        self._listed_is_stale = True
        self._bands = words(self.units * sweep.BAND_SIZE)
        for unit in range(self.units):
            band = unit % self.width
            self._bands[unit * sweep.BAND_SIZE + sweep.KEEP] = (
                keeps[band - 1] if band else cmb.KEEP_ALL
            )
        # Bands that nobody traces share the first row, which spares the inner loop a test.
        row = stage.BLOCKS * sweep.TRACE_SIZE
        self.trace = words((1 + len(traced)) * row)
        for position, unit in enumerate(traced):
            self._bands[unit * sweep.BAND_SIZE + sweep.TRACE] = (1 + position) * row

    def trace_of(self, unit: int) -> int:
        return self._bands[unit * sweep.BAND_SIZE + sweep.TRACE]

    def switch(self, unit: int, on: bool) -> None:
        self.on[unit] = on
        self._bands[unit * sweep.BAND_SIZE + sweep.LEVEL] = 0
        self._listed_is_stale = True

    def reset(self) -> None:
        """Start again as the paper does, with S equal to the first sample."""
        self.staged = 0
        self._primed = False
        for unit in range(self.units):
            self._bands[unit * sweep.BAND_SIZE + sweep.LEVEL] = 0

    def take(self, samples: Shorts, start: int, frames: int) -> None:
        """Stage `frames` interleaved frames from `samples[start:]`. They must fit."""
        if not self._primed:
            for channel in range(self.channels):
                self.stage[channel * stage.ROW] = samples[start + channel]
            self._primed = True
        stop = start + frames * self.channels
        stage.fill(self.stage, self.channels, self.staged, samples, start, stop)
        self.staged += frames

    def run(self, sums: Words) -> None:
        """Filter the staged frames, adding each band's power to its slot of `sums`."""
        if self._listed_is_stale:
            self._list_bands()
        frames, self.staged = self.staged, 0
        cmb.run(
            self.stage,
            self.channels,
            frames,
            self._listed,
            self._bands,
            self._block,
            self.trace,
            sums,
        )

    def _list_bands(self) -> None:
        """Pack the bands that are on, so that the kernel never meets the others."""
        end = self.channels + 1
        for unit in range(self.units):
            if unit % self.width == 0:
                self._listed[unit // self.width] = end
            if self.on[unit]:
                self._listed[end] = unit * sweep.BAND_SIZE
                end += 1
        self._listed[self.channels] = end
        self._listed_is_stale = False
