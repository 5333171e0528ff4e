"""What a channel tells all its bands on each clock."""

from amaranth.hdl import signed
from amaranth.lib import data, enum

SAMPLE = signed(16)
MOST_SHIFT = 17  # for a level of 65535 counts
SHIFT = range(MOST_SHIFT + 1)


class Phase(enum.Enum):
    """A block is CHOOSE, RESCALE, then STEP and FILTER for each sample, then ALIGN and ADD."""

    IDLE = 0
    CHOOSE = 1  # the block's shift
    RESCALE = 2  # h, to that shift
    STEP = 3  # h += dx
    FILTER = 4  # power += h * h, and h *= keep
    ALIGN = 5  # the block's power and the hop's sum, to one exponent
    ADD = 6
    PUBLISH = 7  # the sum, after a hop's last block


BEAT = data.StructLayout(
    {
        "phase": Phase,
        "span_shift": SHIFT,  # the least shift that the block's samples allow
        "origin": SAMPLE,  # the sample before the block
        "offset": signed(SAMPLE.width + 1),  # this sample, less the origin
    }
)
