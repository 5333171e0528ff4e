"""Turns the bytes of a FIFO into raw values, for chips that do not send plain 16-bit numbers."""

from ..arrays import Shorts, Words

# `untag` keeps these fields between bursts. In WANTED and SEEN, as in the chip's tags, 1 stands for
# the gyroscope and 2 for the accelerometer, so 3 stands for both.
WANTED = 0
SEEN = 1  # These sensors have given their values to the frame that is being filled.
TIME_SLOT = 2  # The tags of that frame's words all have this value in their two-bit counter.
FILLING = 3  # The frame that is being filled starts at this index of `raw`.
TAG_STATE_SIZE = 4


def swap_bytes(raw: Shorts, count: int) -> None:
    """Convert the first `count` values from big-endian, keeping their signs."""
    for at in range(count):
        value = raw[at]
        raw[at] = ((value & 127) - (value & 128)) * 256 + (value >> 8 & 255)


def untag(burst: Shorts, words: int, state: Words, raw: Shorts, wrap: int) -> int:
    """Gather the words of ST's tagged FIFO into frames in the ring `raw`, and count the frames.

    A word is seven bytes: a tag, then x, y and z. A frame takes the wanted words of one time slot,
    in whatever order they come, and has the gyroscope's values first.
    """
    wanted = state[WANTED]
    frames = 0
    for word in range(words):
        at = 7 * word
        tag = burst[at >> 1] >> 8 * (at & 1) & 255
        sensor = tag >> 3
        # A new time slot drops any half frame, as occurs while the gyroscope is still starting.
        if tag & 6 != state[TIME_SLOT]:
            state[TIME_SLOT] = tag & 6
            state[SEEN] = 0
        if sensor < 3 and sensor & wanted != 0:
            # The accelerometer's values go 3 further on if the frame also has the gyroscope's. The
            # mask tests both conditions, in less viper code than an `if` would take.
            to = state[FILLING] + 3 * (sensor >> 1 & wanted)
            half = at + 1 >> 1
            for axis in range(3):
                value = burst[half + axis]
                if at & 1 == 0:  # After a tag at an even byte, each value straddles two items.
                    high = burst[half + axis + 1]
                    value = ((high & 127) - (high & 128)) * 256 + (value >> 8 & 255)
                raw[to + axis & wrap] = value
            state[SEEN] = state[SEEN] | sensor
            if state[SEEN] == wanted:
                state[SEEN] = 0
                state[FILLING] = state[FILLING] + (6 if wanted == 3 else 3) & wrap
                frames += 1
    return frames
