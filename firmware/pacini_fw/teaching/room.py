"""How many taught examples the heap holds. This is known without loading the teacher."""

from .. import headroom

_MOST_EXAMPLES = 300  # Each example is compared with every window, so more would take too long.
_MOST_VALUES = 12288  # This bounds the heap that examples take where a sensor has many channels.
# This estimates an example's overhead on the heap: its share of a `Page`, a lesson and a label.
_EXAMPLE_BYTES = 20 * headroom.WORD_BYTES


def ceiling(values: int) -> int:
    """The most examples of that many values that any board takes."""
    return min(_MOST_EXAMPLES, _MOST_VALUES // values)


def affordable(values: int, held: int, unloaded_bytes: int = 0) -> int:
    """How many examples the heap holds, and still has room to read them in at the next start.

    That includes the `held` examples that are in it already. Code of `unloaded_bytes` is to come.
    """
    each, taken = 2 * values + _EXAMPLE_BYTES, headroom.BOOT_BYTES + unloaded_bytes
    most = ceiling(values) * each + taken + headroom.WORKING_BYTES
    free = max(0, headroom.usable_bytes(most) + 2 * values * held - taken)
    return (free - min(headroom.WORKING_BYTES, free // 2)) // each
