"""A limit on velocity, which holds whatever was learned."""

from .. import limits
from ..kernels import meter_layout, nearest, wide_sums
from ..metered_pipeline import MeteredPipeline, parts_of


class SpeedLimit:
    """Judges the fastest of the axes, which need not be the one that a result describes."""

    def __init__(self, pipeline: MeteredPipeline, mm_s: float) -> None:
        if not 0 < mm_s <= limits.MOST_MM_S:
            raise ValueError(f"the velocity limit can be up to {limits.MOST_MM_S} mm/s")
        self.mm_s, self._reading, self._channels = mm_s, pipeline.reading, pipeline.channels
        self._log = wide_sums.log2(round(mm_s * meter_layout.PARTS_OF_A_MM_S))

    def excess(self) -> int:
        """How far the newest window lies past the limit, in the unit of a classifier's excess."""
        fastest = self._reading[meter_layout.FASTEST]
        return 2 * (fastest - self._log) if fastest >= 0 else -nearest.MOST_EXCESS

    def why(self) -> "dict[str, object]":
        """The keys of the notice that the limit gives."""
        channel = self._channels[self._reading[meter_layout.FASTEST_AXIS]]
        mm_s = divmod((parts_of(self._reading[meter_layout.FASTEST]) or 0) // 10, 100)
        why = "{} shakes at {}.{:02} mm/s, which is over the limit".format(channel, *mm_s)
        return {"why": why, "channel": channel}
