"""Where the sums of each band and each feature lie in a window."""

from ..arrays import shorts, words
from ..kernels import feature_layout, kinds, moments, wide_sums


class Slots:
    """Slots for `features`, given as flat (kind, lane, other lane) triples.

    The powers of the `lanes` that features read come first, then the probes' sums, and then the
    channels' moments. `gains` has, for each band of a channel, the logarithm that makes its sum a
    true power.
    """

    def __init__(self, gains: "list[int]", features: "tuple[int, ...]") -> None:
        width, triples = len(gains), range(0, len(features), 3)
        self.rows = rows = shorts(len(triples) * feature_layout.FEATURE_SIZE)
        self.probes: list[tuple[int, int, int, int]] = []  # `Bank` describes a probe's fields.
        read: set[int] = set()
        for at in triples:
            kind, lane, other = features[at : at + 3]
            read.update((lane, other, lane - lane % width if kind & kinds.NEEDS_MOMENTS else lane))
        self.lanes = sorted(read)
        free = len(self.lanes) * wide_sums.SIZE
        self.size = self.plain = free + sum(_probe_size(features[at]) for at in triples)
        floors = 1
        for at in triples:
            kind, lane, other = features[at : at + 3]
            own = self._slot_of(lane)
            if kind & kinds.NEEDS_SUM:
                own = free
                free += _probe_size(kind)
                self.probes.append((kind, own, lane, other))
            elif kind & kinds.NEEDS_MOMENTS:
                own = self._moments_of(lane - lane % width)
            row = at // 3 * feature_layout.FEATURE_SIZE
            rows[row + feature_layout.KIND], rows[row + feature_layout.OWN] = kind, own
            rows[row + feature_layout.BAND] = self._slot_of(lane)
            rows[row + feature_layout.OTHER] = self._slot_of(other)
            rows[row + feature_layout.GAIN] = gains[lane % width]
            rows[row + feature_layout.OTHER_GAIN] = gains[other % width]
            if kind in (kinds.ABOVE_FLOOR, kinds.SMOOTHED, kinds.SLOW_AVERAGE):
                rows[row + feature_layout.FLOOR] = floors * feature_layout.FLOOR_SIZE
                floors += 1
        self.floors = words(floors * feature_layout.FLOOR_SIZE)

    def _slot_of(self, lane: int) -> int:
        return self.lanes.index(lane) * wide_sums.SIZE

    def _moments_of(self, raw_lane: int) -> int:
        """A channel has one probe for its moments, which goes on and off with its band 0."""
        for kind, slot, lane, _ in self.probes:
            if kind == kinds.NEEDS_MOMENTS and lane == raw_lane:
                return slot
        self.probes.append((kinds.NEEDS_MOMENTS, self.size, raw_lane, raw_lane))
        self.size += moments.SIZE
        return self.size - moments.SIZE


def _probe_size(kind: int) -> int:
    return sum(wide_sums.SIZE for need in (kinds.NEEDS_SUM, kinds.NEEDS_SECOND_SUM) if kind & need)
