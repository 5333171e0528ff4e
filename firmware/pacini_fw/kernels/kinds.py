"""The kinds of feature. A feature names a band, and some name another to compare it with."""

POWER = 0  # the paper's F
RATIO = 1  # the paper's R, when the other band is band 1
ECO = 2  # R over the standard deviation of the samples
OFFSET = 3  # the mean sample
SHIFTED = 4  # power over the power of two next below the other band's
ABOVE_FLOOR = 5  # power over a floor that follows it down quickly and up slowly
SMOOTHED = 6  # ABOVE_FLOOR, averaged with its last value
# From here on a feature has sums of its own, taken from its bands' traces.
MEAN_ABS = 7
PEAK = 8  # the mean of the blocks' maxima
TROUGH = 9
ENVELOPE = 10  # the mean of the blocks' log powers
CORRELATION = 11
