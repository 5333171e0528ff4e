"""The motion detector behind the interrupt pin of each modelled chip."""

import math
from collections.abc import Sequence

# A detector's reference moves a share of the way to each sample. With SLOPE it is always the
# previous sample, and with HOLD it never moves.
SLOPE, HOLD = 1.0, 0.0


def high_pass(cutoff_hz: float, rate_hz: float) -> float:
    """The share that makes a first-order high-pass filter. No maker says what order it uses."""
    return 1 - math.exp(-2 * math.pi * cutoff_hz / rate_hz)


class Detector:
    """Compares x, y and z with a reference, which starts at zero, so gravity is a step at first."""

    def __init__(self) -> None:
        self.reference: Sequence[float] = (0, 0, 0)
        self.axes = 0  # Bits 0, 1 and 2 say whether x, y and z passed the threshold.

    def feed(
        self, frame_g: Sequence[float], share: float, mg: float, latched: bool, watched: int = 7
    ) -> None:
        """Test the `watched` axes against `mg`; then move the reference a `share` of the way."""
        pairs = list(zip(frame_g[:3], self.reference, strict=True))
        over = sum(1 << axis for axis, (g, was) in enumerate(pairs) if 1000 * abs(g - was) > mg)
        self.axes = over & watched | (self.axes if latched else 0)
        self.reference = [was + share * (g - was) for g, was in pairs]

    def take(self) -> int:
        """Return `axes`, and clear it."""
        axes, self.axes = self.axes, 0
        return axes
