"""Where each field lies in a feature's record of shorts, and the constants that scale features."""

from .wide_sums import OCTAVE

# BAND, OTHER and OWN are slots in the window's sums: of the feature's band, of the band that it is
# compared with, and of the feature's own sum. A slot that its kind does not use repeats BAND.
KIND = 0
BAND = 1
OTHER = 2
OWN = 3
GAIN = 4  # Adding this logarithm undoes the filter's gain, which makes BAND's sum a true power.
OTHER_GAIN = 5
# The few kinds that follow a noise floor need whole words for it, at this index of the array
# `floors`. All other features have index 0, whose words nothing reads.
FLOOR = 6
FEATURE_SIZE = 7

# The floor has FLOOR_BITS fraction bits, or is MISSING. The average of the power over it follows.
AVERAGE = 1
FLOOR_SIZE = 2

FLOOR_BITS = 4
OFFSET_BITS = 4
MISSING = -(1 << 29)  # A feature has this value while its bands are off or still settling.
UNITY = 1 << 10  # This value stands for 1.0 in a correlation, a share or a histogram.
# Powers below this count as silence, so that rounding residue never becomes a feature.
SILENCE = -14 * OCTAVE
