"""The beat: the signals that a channel sends to all of its bands on each clock."""

from amaranth.hdl import signed
from amaranth.lib import data, enum

SAMPLE = signed(16)
MOST_SHIFT = 17  # Values are shifted down to fit the adders, and 65535 counts need this shift.
SHIFT = range(MOST_SHIFT + 1)


class Phase(enum.Enum):
    """The steps of filtering one block, in order. STEP and FILTER repeat for each sample."""

    IDLE = 0
    CHOOSE = 1  # Choose the block's shift.
    RESCALE = 2  # Bring the filter's state h to that shift.
    STEP = 3  # Add the step from the previous sample to h.
    FILTER = 4  # Add h squared to the block's power, and multiply h by the coefficient `keep`.
    ALIGN = 5  # Bring the block's power and the hop's sum to one exponent.
    ADD = 6  # Add the block's power to the hop's sum.
    PUBLISH = 7  # Offer the sum to the reader. This phase follows only a hop's last block.


BEAT = data.StructLayout(
    {
        "phase": Phase,
        "span_shift": SHIFT,  # The span of the block's samples needs at least this shift.
        "origin": SAMPLE,  # The origin is the sample before the block.
        "offset": signed(SAMPLE.width + 1),  # The offset is the current sample less the origin.
    }
)
