"""Where the sums of each band and each feature lie in a window."""

from array import array

from .kernels import kinds, moments, wide


class Layout:
    """Slots for `features`, given as flat (kind, unit, other unit) triples.

    The bands' powers come first, then the probes' sums, then the channels' moments.
    """

    def __init__(
        self, channels: int, keeps: "tuple[int, ...]", features: "tuple[int, ...]"
    ) -> None:
        width = 1 + len(keeps)
        gains = [0] + [2 * (wide.log2(keep) - 16 * wide.OCTAVE) for keep in keeps]
        self.rows = array("i")  # records for the measure kernel
        self.probes: list[tuple[int, int, int, int]] = []  # kind, slot, unit, other unit
        self.moments: dict[int, int] = {}  # channel: slot
        self.used: set[int] = set()  # the units that some feature needs
        triples = range(0, len(features), 3)
        free = channels * width * wide.SIZE
        self.size = self.plain = free + sum(_probe_size(features[at]) for at in triples)
        for at in triples:
            kind, unit, other = features[at : at + 3]
            self.used.update((unit, other))
            own = unit * wide.SIZE
            if kind >= kinds.MEAN_ABS:
                own = free
                free += _probe_size(kind)
                self.probes.append((kind, own, unit, other))
            elif kind in (kinds.ECO, kinds.OFFSET):
                own = self._moments_of(unit // width)
                self.used.add(unit - unit % width)
            gain = gains[unit % width] if kind <= kinds.ECO else 0
            if kind in (kinds.RATIO, kinds.ECO):
                gain -= gains[other % width]
            self.rows.extend(array("i", (kind, unit * wide.SIZE, other * wide.SIZE, own, gain)))

    def traced_units(self) -> "list[int]":
        return sorted({unit for probe in self.probes for unit in probe[2:]})

    def _moments_of(self, channel: int) -> int:
        if channel not in self.moments:
            self.moments[channel] = self.size
            self.size += moments.SIZE
        return self.moments[channel]


def _probe_size(kind: int) -> int:
    if kind == kinds.CORRELATION:
        return 2 * wide.SIZE
    return wide.SIZE if kind >= kinds.MEAN_ABS else 0
