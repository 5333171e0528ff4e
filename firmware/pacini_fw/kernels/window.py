"""From the sums of a hop to the sums of a window.

Slots below `plain` are wide sums and the rest are moments. `waits[slot]` is OFF, or the number
of hops still to come before that slot covers a whole window of settled output.
"""

from ..arrays import Words
from . import moments, wide

OFF = -1


def merge(window: Words, slot: int, plain: int, hop: Words, at: int, frames: int) -> None:
    wide.add(window, slot, hop[at], hop[at + 1])
    if slot >= plain:
        moments.pool(window, slot, hop[at + moments.MEAN], 1, frames)


def slide(
    hop: Words,
    window: Words,
    waits: Words,
    plain: int,
    size: int,
    frames: int,
    hops: int,
    ring: Words,
    newest: int,
) -> None:
    """Equation 8: the window is the sum of its last hops, which `ring` remembers."""
    slot = 0
    while slot < size:
        end = slot + (wide.SIZE if slot < plain else moments.SIZE)
        if waits[slot] != OFF:
            for word in range(slot, end):
                ring[newest * size + word] = hop[word]
                hop[word] = window[word] = 0
            for row in range(hops):
                merge(window, slot, plain, ring, row * size + slot, frames)
            waits[slot] -= 1 if waits[slot] > 0 else 0
        slot = end


def blend(
    hop: Words, window: Words, waits: Words, plain: int, size: int, frames: int, hops: int
) -> None:
    """Equation 7 with beta = 1 / hops, starting from the plain sum of the first window."""
    slot = 0
    while slot < size:
        end = slot + (wide.SIZE if slot < plain else moments.SIZE)
        if waits[slot] != OFF:
            if waits[slot] >= hops:
                for word in range(slot, end):
                    window[word] = 0
            elif waits[slot] == 0:
                wide.fade(window, slot, hops)
                if slot >= plain:
                    window[slot + moments.WEIGHT] = hops - 1
            merge(window, slot, plain, hop, slot, frames)
            for word in range(slot, end):
                hop[word] = 0
            waits[slot] -= 1 if waits[slot] > 0 else 0
        slot = end
