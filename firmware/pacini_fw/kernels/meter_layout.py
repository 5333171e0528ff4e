"""Where each field lies in a meter's one array. The host fills in all that does not change.

A meter measures how much each *axis* of an accelerometer shakes. It finds the velocity with a chain
of filter *sections*, and the dominant frequency in the spectra of a few *spans* of recent samples.
Gains and readings are logarithms, in 1/1024 octave.
"""

from .bank_layout import BLOCK
from .wide_sums import OCTAVE

# The array starts with the block that is being filtered. These fields follow it.
AXES = BLOCK
HOPS = BLOCK + 1
HOP_FRAMES = BLOCK + 2
SECTIONS = BLOCK + 3
# Each output of the last section gets these two shares of the two before. That corrects the
# response near half the rate, where a sum of samples is a poor integral.
TAPS = BLOCK + 4
VELOCITY_GAIN = BLOCK + 6  # This turns the result into velocity.
SPANS = BLOCK + 7
POINTS = BLOCK + 8  # A span has this many values, which is a power of two.
BIN_GAIN = BLOCK + 9  # This is the frequency of a spectrum's first bin, at the full rate.
SETTLING = BLOCK + 10  # The sections take this many frames to settle after a start.
UNSETTLED = BLOCK + 11  # This many of those frames are still to come.
NEWEST = BLOCK + 12  # The current hop's sums go to this place in each axis's ring.
POSITION = BLOCK + 13  # This counts the frames, and wraps at the length of the longest span.

COEFFICIENT_BITS = 14
FRACTION = 8  # The sections give each sample this many fraction bits.

# A section is a state-variable filter, whose OUTPUT is one of its three.
FIRST_SECTION = BLOCK + 14
TUNING = 0
DAMPING = 1
OUTPUT = 2
SECTION_SIZE = 3
MOST_SECTIONS = 4
HIGH_PASS = 0
BAND_PASS = 1
LOW_PASS = 2

# Each of a span's values is the mean of 2^SHIFT samples. The longest span comes last. A peak is
# looked for from FIRST_BIN up to END_BIN.
FIRST_SPAN = FIRST_SECTION + MOST_SECTIONS * SECTION_SIZE
SHIFT = 0
FIRST_BIN = 1
END_BIN = 2
SPAN_SIZE = 3
MOST_SPANS = 5

# Some hops' sums start with the four words of `moments`. A window's sums are gathered at TOTAL.
TOTAL = FIRST_SPAN + MOST_SPANS * SPAN_SIZE
SQUARES = 4  # This is a wide sum of the last section's squares.
COUNTED = 6  # Those are of this many frames.
LOWEST = 7
HIGHEST = 8
SUMS_SIZE = 9

# Each axis has these fields, and then a ring with the sums of each hop.
FIRST_AXIS = TOTAL + SUMS_SIZE
CHANNEL = 0
GAIN = 1  # This turns counts into acceleration.
PREVIOUS = 2  # These are the last section's last two outputs.
STATES = 4  # Each section has two words here.
PARTIAL = STATES + 2 * MOST_SECTIONS  # Each span adds up the samples for its next value here.
RING = PARTIAL + MOST_SPANS

# A reading has these fields. The first five describe the axis that shakes most.
AXIS = 0  # This is the number of that channel.
RMS = 1
PEAK = 2
VELOCITY = 3
FREQUENCY = 4
RESULT_SIZE = 5
FASTEST_AXIS = 5  # This channel has the highest velocity, which is FASTEST.
FASTEST = 6
READING_SIZE = 7

# Readings are logarithms of these parts of a g, of a mm/s and of a hertz.
PARTS_OF_A_G = 100_000
PARTS_OF_A_MM_S = 1000
PARTS_OF_A_HZ = 100
ZERO = -2 * OCTAVE  # This rounds to none of those parts.
UNKNOWN = -3 * OCTAVE
MOST = 27 * OCTAVE
