"""The kinds of feature. A feature names a band, and some name another to compare it with."""

POWER = 0  # the paper's F
RATIO = 1  # the paper's R, when the other band is band 1
ECO = 2  # R over the standard deviation of the samples
OFFSET = 3  # the mean sample
# From here on a feature has sums of its own, taken from its bands' traces.
MEAN_ABS = 4
PEAK = 5  # the mean of the blocks' maxima
TROUGH = 6
ENVELOPE = 7  # the mean of the blocks' log powers
CORRELATION = 8
