"""Runs the CMB bands and the band-pass bands over a batch, in block floating point.

Within a block, a band's state can grow only as far as its level before the block and the span of
the block's samples allow. Each band takes the smallest shift that keeps both within limits. A quiet
block is therefore as precise as a loud one, and no band's result depends on which others are on.
"""

from ..arrays import Words
from . import bank_layout as layout
from . import blocks
from .bank_layout import BLOCK
from .resonate import resonate

TYPE_CHECKING = False
try:
    if not TYPE_CHECKING:  # A type checker would refuse an array where viper takes a pointer.
        from .sweep_viper import KERNEL, sweep
except (ImportError, NameError, SyntaxError):  # This runtime has no viper.
    from .sweep import KERNEL, sweep  # noqa: F401

KEEP_ALL = 1 << 16  # This coefficient is 1.0. Band 0 has it, and so passes the samples unchanged.

# A CMB band gives samples FRACTION fraction bits before the shift. Its output is at most the sum of
# the two limits, so the sixteen squares of a block stay below 2^30 even with rounding errors.
FRACTION = 12
SPAN_LIMIT = 5600
LEVEL_LIMIT = 2560

# A band-pass band can grow many times over within a block, so its limits are lower. The host
# chooses its gain so that its output stays within the same bound as a CMB band's.
RESONATOR_FRACTION = 8
RESONATOR_SPAN_LIMIT = 1400
RESONATOR_LEVEL_LIMIT = 1600


def run_block(first: int, middle: int, end: int, before: int, bank: Words, sums: Words) -> None:
    """Filter the block that follows the sample `bank[before]`, in one channel's bands.

    `bank[first:middle]` lists the CMB bands, and `bank[middle:end]` the band-pass bands. The block
    is scaled for the first band, and again whenever a band needs another shift.
    """
    span = blocks.span(bank, before, before + bank[layout.COUNT] + 1)
    # Band 0's level is the sample itself, so it is set afresh and gathers no rounding errors.
    if first < middle and bank[bank[first] + layout.KEEP] == KEEP_ALL:
        bank[bank[first] + layout.LEVEL] = bank[before] << FRACTION
    while first < end:
        level = bank[bank[first] + layout.LEVEL]
        level = level if level > 0 else 0 - level
        if first < middle:
            blocks.choose_shift(span << FRACTION, SPAN_LIMIT, level, LEVEL_LIMIT, bank)
            blocks.scale(bank, before, FRACTION)
            first = sweep(first, middle, bank, sums)
        else:
            error = bank[bank[first] + layout.ERROR]
            if error > level or 0 - error > level:
                level = error if error > 0 else 0 - error
            reach = span << RESONATOR_FRACTION
            blocks.choose_shift(reach, RESONATOR_SPAN_LIMIT, level, RESONATOR_LEVEL_LIMIT, bank)
            blocks.scale(bank, before, RESONATOR_FRACTION)
            first = resonate(first, end, bank, sums)


def run(frames: int, bank: Words, sums: Words) -> None:
    """Add the staged frames' power to the sums of the bands that are on."""
    for channel in range(bank[layout.CHANNELS]):
        row = bank[layout.STAGE] + channel * layout.ROW
        mark = layout.MARKS + 2 * channel
        bank[layout.TRACE_OFFSET] = 0
        done = 0
        while done < frames and bank[mark] < bank[mark + 2]:
            bank[layout.COUNT] = frames - done if frames - done < BLOCK else BLOCK
            run_block(bank[mark], bank[mark + 1], bank[mark + 2], row + done, bank, sums)
            bank[layout.TRACE_OFFSET] += layout.TRACE_SIZE
            done += BLOCK
        bank[row] = bank[row + frames]
