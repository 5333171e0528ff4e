"""Adds up the sums of the last few hops, to give the sums of a window.

`waits[slot]` is OFF, or the number of hops still to come before that slot covers a whole window of
settled output. The equation numbers are those of the Eco-CMB paper.
"""

from ..arrays import Words
from . import moments, wide_sums

OFF = -1

# The array `shape` has these fields.
PLAIN = 0  # The slots below this index hold wide sums, and the rest hold moments.
SIZE = 1  # A hop's sums take this many words.
HOP_FRAMES = 2
HOPS = 3
NEWEST = 4  # The next hop's sums go to this row of the ring.


def restart(hop: Words, waits: Words, shape: Words) -> None:
    """Clear the hop's sums, and have each slot that is on wait for a whole window."""
    shape[NEWEST] = 0
    for word in range(shape[SIZE]):
        hop[word] = 0
        if waits[word] != OFF:
            waits[word] = shape[HOPS]


def slide(hop: Words, window: Words, waits: Words, shape: Words, ring: Words) -> None:
    """End a hop: make `window` the sum of the last hops, which `ring` holds (equation 8)."""
    newest = shape[NEWEST] * shape[SIZE]
    ring_size = shape[HOPS] * shape[SIZE]
    slot = 0
    while slot < shape[SIZE]:
        end = slot + (wide_sums.SIZE if slot < shape[PLAIN] else moments.SIZE)
        if waits[slot] != OFF:
            for word in range(slot, end):
                ring[newest + word] = hop[word]
                hop[word] = window[word] = 0
            if waits[slot] > 0:
                waits[slot] -= 1
            at = slot if waits[slot] == 0 else ring_size
            while at < ring_size:
                wide_sums.add(window, slot, ring[at], ring[at + 1])
                if slot >= shape[PLAIN]:
                    moments.pool(window, slot, ring[at + moments.MEAN], 1, shape[HOP_FRAMES])
                at += shape[SIZE]
        slot = end
    shape[NEWEST] = shape[NEWEST] + 1 if shape[NEWEST] + 1 < shape[HOPS] else 0


def blend(hop: Words, window: Words, waits: Words, shape: Words) -> None:
    """End a hop: fade `window` by 1 / HOPS of itself, and add `hop` to it (equation 7).

    Nothing fades until a slot has had its first whole window.
    """
    slot = 0
    while slot < shape[SIZE]:
        end = slot + (wide_sums.SIZE if slot < shape[PLAIN] else moments.SIZE)
        if waits[slot] != OFF:
            if waits[slot] >= shape[HOPS]:
                for word in range(slot, end):
                    window[word] = 0
            elif waits[slot] == 0:
                wide_sums.fade(window, slot, shape[HOPS])
                if slot >= shape[PLAIN]:
                    window[slot + moments.WEIGHT] = shape[HOPS] - 1
            wide_sums.add(window, slot, hop[slot], hop[slot + 1])
            if slot >= shape[PLAIN]:
                moments.pool(window, slot, hop[slot + moments.MEAN], 1, shape[HOP_FRAMES])
            for word in range(slot, end):
                hop[word] = 0
            if waits[slot] > 0:
                waits[slot] -= 1
        slot = end
