"""A queue of decisions that takes new ones without allocating."""

from .arrays import words

_CAPACITY = 64
_FIELDS = 3


class Decisions:
    """When nobody reads it, the oldest decision makes room and is counted in `dropped`."""

    def __init__(self) -> None:
        self._ring = words(_CAPACITY * _FIELDS)
        self._next = 0
        self.waiting = 0
        self.dropped = 0
        self.any = False

    def push(self, hops: int, best: int, percent: int) -> None:
        ring, at = self._ring, self._next * _FIELDS
        ring[at] = hops
        ring[at + 1] = best
        ring[at + 2] = percent
        self._next = (self._next + 1) % _CAPACITY
        self.any = True
        if self.waiting < _CAPACITY:
            self.waiting += 1
        else:
            self.dropped += 1

    def recent(self, age: int) -> "tuple[int, int, int]":
        """The newest decision is at age 1, and the oldest unread one at age `waiting`."""
        ring, at = self._ring, (self._next - age) % _CAPACITY * _FIELDS
        return ring[at], ring[at + 1], ring[at + 2]
