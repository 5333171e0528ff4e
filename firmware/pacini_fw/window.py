"""Running sums over a window, kept a hop at a time. No sample is stored."""

from .arrays import words
from .kernels import window
from .kernels.window import OFF


class Window:
    """`plain` words of wide sums and then moments, `size` words in all."""

    def __init__(self, plain: int, size: int, hop_frames: int, hops: int, blend: bool) -> None:
        self.hop_frames = hop_frames
        self.hops = hops
        self.hop = words(size)
        self.total = words(size)
        self.waits = words(size)
        self._plain = plain
        self._ring = None if blend else words(size * hops)
        self.reset()

    def reset(self) -> None:
        self._newest = 0
        for word in range(len(self.hop)):
            self.hop[word] = 0
            if self.waits[word] != OFF:
                self.waits[word] = self.hops

    def stop(self, slot: int) -> None:
        self.waits[slot] = OFF

    def start(self, slot: int, settling_hops: int) -> None:
        """Sum into `slot` again, and hold it back until a whole window follows the settling."""
        self.waits[slot] = max(self.waits[slot], settling_hops + self.hops)

    def close_hop(self) -> None:
        hop, total, waits = self.hop, self.total, self.waits
        plain, size, frames = self._plain, len(hop), self.hop_frames
        if self._ring is None:
            window.blend(hop, total, waits, plain, size, frames, self.hops)
        else:
            window.slide(
                hop, total, waits, plain, size, frames, self.hops, self._ring, self._newest
            )
            self._newest = (self._newest + 1) % self.hops
