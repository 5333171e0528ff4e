"""Where the sums of each band and each feature lie in a window."""

from .arrays import words
from .kernels import kinds, measure, moments, wide


class Layout:
    """Slots for `features`, given as flat (kind, unit, other unit) triples.

    The bands' powers come first, then the probes' sums, then the channels' moments. `gains` has,
    for each band of a channel, the logarithm that makes its sum a true power.
    """

    def __init__(self, channels: int, gains: "list[int]", features: "tuple[int, ...]") -> None:
        width, triples = len(gains), range(0, len(features), 3)
        self.rows = rows = words(len(triples) * measure.FEATURE_SIZE)
        self.probes: list[tuple[int, int, int, int]] = []  # kind, slot, unit, other unit
        free = channels * width * wide.SIZE
        self.size = self.plain = free + sum(_probe_size(features[at]) for at in triples)
        for at in triples:
            kind, unit, other = features[at : at + 3]
            own = unit * wide.SIZE
            if kind >= kinds.MEAN_ABS:
                own = free
                free += _probe_size(kind)
                self.probes.append((kind, own, unit, other))
            elif kind in (kinds.ECO, kinds.OFFSET):
                own = self._moments_of(unit - unit % width)
            row = at // 3 * measure.FEATURE_SIZE
            rows[row + measure.KIND], rows[row + measure.OWN] = kind, own
            rows[row + measure.BAND], rows[row + measure.OTHER] = (
                unit * wide.SIZE,
                other * wide.SIZE,
            )
            rows[row + measure.GAIN] = gains[unit % width]
            rows[row + measure.OTHER_GAIN] = gains[other % width]
        self.probes_by_unit: dict[int, list[int]] = {}
        for number, probe in enumerate(self.probes):
            for unit in set(probe[2:]):
                self.probes_by_unit.setdefault(unit, []).append(number)

    def _moments_of(self, raw_unit: int) -> int:
        """A channel has one probe for its moments, which goes on and off with its band 0."""
        for kind, slot, unit, _ in self.probes:
            if kind == kinds.OFFSET and unit == raw_unit:
                return slot
        self.probes.append((kinds.OFFSET, self.size, raw_unit, raw_unit))
        self.size += moments.SIZE
        return self.size - moments.SIZE


def _probe_size(kind: int) -> int:
    if kind == kinds.CORRELATION:
        return 2 * wide.SIZE
    return wide.SIZE if kind >= kinds.MEAN_ABS else 0
