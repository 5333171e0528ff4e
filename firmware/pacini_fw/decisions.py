"""A queue of decisions that takes new ones without allocating."""

from .arrays import shorts, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .classify.classifiers import Classifiers

# A decision has 16 bits of `ring` for each of these fields. FIRST and SECOND hold a window's
# context and alarm, or an event's start and end.
BEST = 0
PERCENT = 1
BANDS = 2
FIRST = 3
SECOND = 4
FIELDS = 5

CAPACITY = 64
HOPS_MASK = (1 << 30) - 1  # Years of hops would overflow a word, so it keeps their low bits.


class Decisions:
    """A ring of the latest verdicts. If it fills, the oldest is lost and counted in `dropped`."""

    def __init__(self) -> None:
        self.ring = shorts(CAPACITY * FIELDS)
        self.hops, self.excess = words(CAPACITY), words(CAPACITY)  # These need a word each.
        self.count = 0  # This counts all the decisions that there have been.
        self.clear()

    def clear(self) -> None:
        """Forget all decisions, read or not."""
        self._next = self.waiting = self.dropped = 0
        self.any = False

    def push(self, hops: int, verdict: "Classifiers") -> int:
        """Add the verdict on the window that ended after `hops`. Returns its index in `ring`."""
        ring, at = self.ring, self._next * FIELDS
        self.hops[self._next], self.excess[self._next] = hops & HOPS_MASK, verdict.excess
        ring[at + BEST] = verdict.best
        ring[at + PERCENT] = verdict.percent
        self._next = (self._next + 1) % CAPACITY
        self.any, self.count = True, self.count + 1
        if self.waiting < CAPACITY:
            self.waiting += 1
        else:
            self.dropped += 1
        return at

    def place(self, age: int) -> int:
        """A decision's index in `ring`. The newest has age 1; the oldest unread, `waiting`."""
        return (self._next - age) % CAPACITY * FIELDS
