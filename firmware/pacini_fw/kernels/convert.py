"""Converts a sensor's raw values to a model's counts, and detects a dead data line."""

from ..arrays import Shorts, Words

# A plan is the array of settings for `convert`. It starts with these fields.
WIDTH = 0  # A raw frame has this many values.
WRAP = 1  # Indices of raw values are masked with WRAP, since the values may lie in a ring.
ZERO = 2  # This raw value stands for no signal.
SPARE_BITS = 3  # This many low bits of a raw value carry no data.
FULL_SCALE = 4  # The sensor clips at this magnitude, once the spare bits are dropped.
CHANNELS = 5
TO = 6  # The first count is written at this index.
HEAD_SIZE = 7
# A record follows for each of the model's channels: count = frame[SOURCE] * GAIN >> SHIFT, rounded.
SOURCE = 0
GAIN = 1  # A gain is at most 2^14, so that its product with a 16-bit value cannot overflow.
SHIFT = 2
CHANNEL_SIZE = 3


def convert(raw: Shorts, first: int, frames: int, plan: Words, counts: Shorts) -> int:
    """Turn `frames` frames from `raw[first]` on into interleaved `counts`, as `plan` says.

    Returns how many values were clipped, by the sensor or to fit 16 bits.
    """
    width = plan[WIDTH]
    wrap = plan[WRAP]
    zero = plan[ZERO]
    spare_bits = plan[SPARE_BITS]
    top = plan[FULL_SCALE] - 1
    channels = plan[CHANNELS]
    clipped = 0
    for channel in range(channels):
        row = HEAD_SIZE + channel * CHANNEL_SIZE
        at = first + plan[row + SOURCE]
        gain = plan[row + GAIN]
        shift = plan[row + SHIFT]
        half = 1 << shift >> 1
        to = plan[TO] + channel
        for _ in range(frames):
            value = raw[at & wrap] - zero >> spare_bits
            count = value * gain + half >> shift
            if count > 32767 or count < -32768:
                count = 32767 if count > 0 else -32768
                clipped += 1
            elif value >= top or value + top < 0:
                clipped += 1
            counts[to] = count
            at += width
            to += channels
    return clipped


def idle_tail(raw: Shorts, first: int, count: int, wrap: int) -> int:
    """Count the values at the end that are all 0 or all -1, which is how a dead line reads."""
    last = raw[first + count - 1 & wrap] if count else 0
    if last + 1 >> 1 != 0:  # Only 0 and -1 shift to zero here.
        return 0
    busy = count
    while busy > 0 and raw[first + busy - 1 & wrap] == last:
        busy -= 1
    return count - busy
