"""A sensor's bands, their enable flags, and the probes that read their output."""

from ..arrays import Words, words
from ..kernels import bank_layout


class Bank:
    """Keeps the array that `kernels.bank_layout` describes. All bands start off.

    Each channel has band 0, the raw signal; a CMB band for each of `keeps`; and a band-pass band
    for each (keep, gain, pull) of `resonators`. A `lane` is one band of one channel, by
    its position among all channels' bands. A probe is (kind, slot, lane, other lane).

    If the `used` lanes are listed, any other has a flag but no record, and is never filtered.
    """

    # `bank_building` fills these in. The list of the bands that are on starts at `state[list_at]`,
    # and a lane's record starts at `state[records[lane]]`.
    state: Words
    list_at: int
    settling_frames: "list[int]"

    def __init__(
        self,
        channels: int,
        keeps: "tuple[int, ...]",
        resonators: "tuple[tuple[int, ...], ...]",
        probes: "list[tuple[int, int, int, int]]",
        hop_frames: int,
        used: "list[int] | None" = None,
    ) -> None:
        from .bank_building import lay_out

        self.channels = channels
        self.cmb_width = 1 + len(keeps)
        self.width = self.cmb_width + len(resonators)
        self.lanes = channels * self.width
        self.on = bytearray(self.lanes)
        self.list_is_stale = True
        self.records = words(self.lanes)
        lay_out(self, keeps, resonators, probes, hop_frames, used or range(self.lanes))

    def switch(self, lane: int, on: bool) -> None:
        """Set a lane's flag, and forget its filter's state."""
        self.on[lane] = on
        self._silence(lane)
        self.list_is_stale = True

    def slot_of(self, lane: int) -> int:
        """Where the lane's power is summed, or -1 if the lane is not used."""
        return self.state[self.records[lane] + bank_layout.SLOT] if self.records[lane] else -1

    def switch_probe(self, number: int, on: bool) -> None:
        """Start or stop the probe at that place in `probes`."""
        probe = self.state[bank_layout.PROBES] + number * bank_layout.PROBE_SIZE
        self.state[probe + bank_layout.ON], self.state[probe + bank_layout.MEMORY] = on, 0

    def reset(self) -> None:
        """Forget all samples. Bands that are on stay on."""
        state = self.state
        state[bank_layout.STAGED] = -1
        first, end = state[bank_layout.PROBES], state[bank_layout.PROBES_END]
        for probe in range(first, end, bank_layout.PROBE_SIZE):
            state[probe + bank_layout.MEMORY] = 0
        for lane in range(self.lanes):
            if self.on[lane]:
                self._silence(lane)

    def list_bands(self) -> None:
        """List the bands that are on, so that the kernels spend no time on the others."""
        fields, end, mark = self.state, self.list_at, bank_layout.MARKS
        for lane in range(self.lanes):
            band = lane % self.width
            if not band:
                fields[mark] = end
                mark += 2
            if self.on[lane] and self.records[lane]:
                fields[end] = self.records[lane]
                end += 1
            if band == self.cmb_width - 1:
                fields[mark - 1] = end
        fields[mark] = end
        self.list_is_stale = False

    def _silence(self, lane: int) -> None:
        if record := self.records[lane]:
            self.state[record + bank_layout.LEVEL] = 0
            if lane % self.width >= self.cmb_width:
                self.state[record + bank_layout.ERROR] = 0
