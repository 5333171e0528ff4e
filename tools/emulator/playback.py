"""A recording that a sensor plays in a loop."""

import numpy as np
from numpy.typing import ArrayLike


class Playback:
    """Frames that repeat for ever. Without a rate, each sample that is taken is the next frame.

    With a rate, the recording runs in emulated time from the first sample, and is interpolated.
    """

    def __init__(self, frames: ArrayLike, rate_hz: float | None, channels: int) -> None:
        table = np.asarray(frames, dtype=float)
        if table.ndim < 2:
            table = table.reshape((-1, 1) if channels == 1 else (1, -1))
        if table.shape[1:] != (channels,) or not len(table) or not np.isfinite(table).all():
            raise ValueError(f"Expected frames of {channels} finite numbers, not {table.shape}.")
        if rate_hz is not None and not rate_hz > 0:
            raise ValueError(f"A rate must be positive, not {rate_hz}.")
        self._frames: list[list[float]] = table.tolist()
        self._rate_hz = rate_hz
        self.rewind()

    def rewind(self) -> None:
        """Start again from the first frame."""
        self._taken = 0
        self._began_s = 0.0

    def sample(self, now_s: float) -> list[float]:
        """The frame that a sensor takes at `now_s`."""
        frames, taken = self._frames, self._taken
        self._taken += 1
        if self._rate_hz is None:
            return frames[taken % len(frames)]
        if not taken:
            self._began_s = now_s
        whole, part = divmod((now_s - self._began_s) * self._rate_hz, 1)
        before, after = frames[int(whole) % len(frames)], frames[int(whole + 1) % len(frames)]
        return [a + (b - a) * part for a, b in zip(before, after, strict=True)]


def quantise(counts: float, bits: int) -> int:
    """The nearest signed integer of that width."""
    limit = 1 << bits - 1
    return max(-limit, min(limit - 1, round(counts)))
