"""A sensor's bands, their enable flags, and the probes that read their output."""

import sys

from .arrays import Words, words
from .kernels import filters, kinds, wide, work

# Six time constants leave a quarter of a percent of a wrong starting value.
_SETTLING = 6
# In bytecode, a whole batch at once would outlast a sensor's buffer.
_BATCH_SIZE = work.BLOCK if sys.implementation.name == "circuitpython" else work.BATCH


class Bank:
    """Builds and keeps the array that `kernels.work` describes. All bands start off.

    Each channel has band 0, the raw signal; a CMB band for each of `keeps`; and a band-pass band
    for each (keep, gain, pull) of `resonators`. Here a band of one channel goes by its `unit`:
    its position among all channels' bands. A probe is (kind, slot, unit, other unit).
    """

    def __init__(
        self,
        channels: int,
        keeps: "tuple[int, ...]",
        resonators: "tuple[tuple[int, ...], ...]",
        probes: "list[tuple[int, int, int, int]]",
    ) -> None:
        self.channels = channels
        self.cmb_width = 1 + len(keeps)
        self.width = self.cmb_width + len(resonators)
        self.units = channels * self.width
        self.on = bytearray(self.units)
        self.list_is_stale = True
        # CMB bands all wait for the slowest, so that a histogram never holds just the quick ones.
        one = 1 << work.RESONATOR_BITS
        slowest = filters.KEEP_ALL // (filters.KEEP_ALL - max(keeps))
        time_constants = [slowest] * self.cmb_width + [2 * one // (one - r[0]) for r in resonators]
        self.settling_frames = [_SETTLING * (1 + frames) for frames in time_constants]  # by band

        traced = sorted(
            {unit for probe in probes if probe[0] != kinds.OFFSET for unit in probe[2:]}
        )
        self._list = work.MARKS + 2 * channels + 1
        stage = self._list + self.units
        first_trace = stage + channels * work.ROW
        traces = {unit: first_trace + at * work.TRACE_ROW for at, unit in enumerate(traced)}
        first_probe = first_trace + len(traced) * work.TRACE_ROW
        first_band = first_probe + len(probes) * work.PROBE_SIZE
        size = self.cmb_width * work.CMB_SIZE + len(resonators) * work.RESONATOR_SIZE
        self.work: Words = words(first_band + channels * size)
        self.work[work.CHANNELS], self.work[work.STAGE] = channels, stage
        self.work[work.PROBES], self.work[work.PROBES_END] = first_probe, first_band
        self.work[work.BATCH_SIZE] = _BATCH_SIZE
        self._records = words(self.units)
        self._write_bands(
            first_band, [(k,) for k in (filters.KEEP_ALL,) + keeps] + list(resonators), traces
        )
        self._write_probes(probes, traces)

    def switch(self, unit: int, on: bool) -> None:
        self.on[unit] = on
        self._silence(unit)
        self.list_is_stale = True

    def switch_probe(self, number: int, on: bool) -> None:
        self.work[self.work[work.PROBES] + number * work.PROBE_SIZE + work.ON] = on

    def reset(self) -> None:
        self.work[work.STAGED] = -1
        for unit in range(self.units):
            if self.on[unit]:
                self._silence(unit)

    def list_bands(self) -> None:
        """Pack the bands that are on, so that the kernels never meet the others."""
        fields, end, mark = self.work, self._list, work.MARKS
        for unit in range(self.units):
            band = unit % self.width
            if not band:
                fields[mark] = end
                mark += 2
            if self.on[unit]:
                fields[end] = self._records[unit]
                end += 1
            if band == self.cmb_width - 1:
                fields[mark - 1] = end
        fields[mark] = end
        self.list_is_stale = False

    def _silence(self, unit: int) -> None:
        self.work[self._records[unit] + work.LEVEL] = 0
        if unit % self.width >= self.cmb_width:
            self.work[self._records[unit] + work.ERROR] = 0

    def _write_bands(
        self, at: int, bands: "list[tuple[int, ...]]", traces: "dict[int, int]"
    ) -> None:
        fields = self.work
        for unit in range(self.units):
            band = bands[unit % self.width]
            self._records[unit] = at
            fields[at + work.KEEP] = band[0]
            fields[at + work.TRACE] = traces.get(unit, work.UNREAD_TRACE)
            fields[at + work.SLOT] = unit * wide.SIZE
            if len(band) > 1:
                fields[at + work.GAIN], fields[at + work.PULL] = band[1], band[2]
            at += work.RESONATOR_SIZE if len(band) > 1 else work.CMB_SIZE

    def _write_probes(
        self, probes: "list[tuple[int, int, int, int]]", traces: "dict[int, int]"
    ) -> None:
        fields, at = self.work, self.work[work.PROBES]
        for kind, slot, unit, other in probes:
            fields[at + work.KIND], fields[at + work.SLOT] = kind, slot
            if kind == kinds.OFFSET:
                fields[at + work.TRACE] = fields[work.STAGE] + unit // self.width * work.ROW
            else:
                fields[at + work.TRACE], fields[at + work.OTHER_TRACE] = traces[unit], traces[other]
            at += work.PROBE_SIZE
