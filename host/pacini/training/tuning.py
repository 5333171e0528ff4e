"""The figures of training that were found by trial, with the data that they were tried on.

docs/results.md describes those data sets. A change here changes trained models, so measure it on
them, and on some that it was not chosen for. The board's own thresholds are in its firmware.
"""

from typing import NamedTuple

# States. These were chosen on the textures of VibTac-12, the terrains of BorealTC and the speakers
# of the Free Spoken Digit Dataset.

# Validation is noisy, so an option that costs the board more must gain this much accuracy.
MARGIN = 0.01
# The tree reads few bands and so detects fewer unknown windows. It must gain this much instead.
TREE_MARGIN = 0.02
# Validation picks one of these numbers of examples to keep for each class.
EXAMPLES_A_CLASS = (2, 4, 16)
# With fewer non-overlapping windows than this, the best of the trees tried may have won by luck, so
# the search is repeated inside each fold.
FEW_WINDOWS = 100
# A covariance is moved this far toward its diagonal, since some of its correlations are chance.
SHRINKAGE = 0.2
# With this many independent samples for each feature, a covariance is moved halfway there.
WINDOWS_A_FEATURE = 0.3
# Whitening gives this weight to axes on which the trained classes do not differ, since a class
# taught later may differ there.
OTHER_WEIGHT = 0.3
# A class's range of levels leaves out this share of its windows at each end, as dropouts or knocks.
STRAY_WINDOWS = 0.01
# That range is then widened by at least 2 dB, and by 12 dB where the gain may differ. An octave of
# power is 3 dB.
LEAST_MARGIN_OCTAVES = 2 / 3
GAIN_OCTAVES = 4

# What is unknown, and which bands are read. These were chosen on the same data, and on the states
# of STMicroelectronics' air blower and the bearings of Case Western Reserve University, by leaving
# out one class at a time. The limits are counted in radii of the training windows.

# The limit lies beyond this share of the windows of held-out recordings that were guessed rightly.
KNOWN_SHARE = 0.9
# It is at least this far out, since one recording does not show how a state varies between days.
LEAST_LIMIT = 1.3
# It is at most this far out. Beyond that, most states that were never trained would get a label.
MOST_LIMIT = 2.2
# However far away the other classes are, a window this far from its own is unknown.
REACH = 6
# Features that validate no better are still taken if they set the classes this much further apart.
WIDER_MARGIN = 1.15

# The cost-aware tree and its contexts. These were chosen on speech in the noises of NOIZEUS.

# A larger tree is chosen if it gains this much accuracy for each typical band's cost that it adds.
BAND_PRICE = 0.01
# A tree also learns from each sound with its own noise added, at this many times its amplitude.
MORE_NOISE = 2
# The board listens on all bands for this long to recognise its context.
LISTENING_S = 0.8
# It listens seldom enough to add only this share to the average cost of the tree's bands.
WAKING_SHARE = 0.6

# Alarms. These were chosen on the textures and terrains, each taken in turn as the healthy class,
# on an air blower, and on generated pumps and fans that drift.

# Each limit is this many times the 99th percentile of the held-out windows' distances.
ALARM_MARGIN = 1.6
# The shape's limit is at most this many times the radius that was fitted to the training windows.
# Otherwise a few odd recordings would widen it enough to hide faults.
ALARM_MOST_LIMIT = 2.25
# Held-out windows beyond this many radii do not widen the limit. They are taken for a healthy state
# that was recorded only once, and not for drift.
ANOTHER_STATE = 3
# The radius is at least this many standard deviations, as the RMS over all directions.
ALARM_LEAST_RADIUS = 1.3
# However widely the training windows scatter, the radius is at most this many times that minimum.
ALARM_MOST_RADIUS = 2
# In the shape, all levels may drift together with this standard deviation, in 1/1024 octave. It is
# wide, since the levels have a limit of their own.
GAIN_DRIFT = 300
# That limit lies between these bounds. With the shape's usual distance added, the least is reached
# at about 1.8 dB.
LEVEL_LIMITS_DB = (1.9, 10)
# This many separate windows show only about half of a level's drift, so its margin is then doubled.
FEW_LEVELS = 7
# A window is a knock if it is this many times further from the running median than is usual.
KNOCK_DISTANCE = 2
# "Usual" there means this quantile of all the windows' distances from the running median. Knocks
# that come nearly often enough to raise the alarm are thus usual, and are learned as healthy.
KNOCK_QUANTILE = 0.85

# Events. These were chosen on the wand's gestures and on generated knocks, for motion; and for
# sound on the spoken digits, both clean and in the noises of NOIZEUS.


class EventTuning(NamedTuple):
    """The figures that differ between sounds and motions.

    A limit of 650 is the distance that results if every feature is off by 650 steps, where a step
    is 1/1024 octave.
    """

    # This takes the place of OTHER_WEIGHT. It is higher, because one event has many forms.
    other_weight: float
    # The limit lies beyond this share of the held-out events.
    known_share: float
    # This is the least limit with up to three events a class, since later ones will stray this far.
    limit_with_few: float
    # This is the least limit with any number of events, since another room changes a sound so much.
    least_limit: float


SOUND_EVENTS = EventTuning(other_weight=0.5, known_share=0.99, limit_with_few=650, least_limit=420)
MOTION_EVENTS = EventTuning(other_weight=0.8, known_share=0.975, limit_with_few=340, least_limit=0)
EVENT_LEAST_SHRINKAGE = 0.1
# The limit of the class `other` lies beyond this share of its held-out events, but at most this
# many times as far out as that of the other classes.
OTHER_KNOWN_SHARE = 0.98
OTHER_MOST_LIMIT = 1.5
# When the limit is set, a held-out taught example's distance is multiplied by this, since a few
# repetitions understate how much an event varies.
TAUGHT_ROOM = 4 / 3
# A gesture can be made in several ways, or forms. For whitening, a class is clustered into one form
# for every EVENTS_A_FORM events, up to MOST_FORMS.
EVENTS_A_FORM = 15
MOST_FORMS = 4
# Training also sees each knock at this share of its force.
GENTLER = 0.4
# Whitening uses those gentler copies only if they are at least this share of all rows, as they are
# when three events in five are knocks.
MOSTLY_KNOCKS = 0.2
# The gate ignores a motion whose power is this many times below the weakest class's usual peak.
UNDER_THE_PEAK = 60
# The gate's quiet time is changed only if this share more of the events then open it exactly once.
CLEAR_GAIN = 0.05


class Noise(NamedTuple):
    """White noise through a two-pole filter, which training adds to copies of each sound."""

    peak_hz: float
    pole_radius: float
    db_under_the_event: float


NOISES = (
    Noise(peak_hz=0, pole_radius=0, db_under_the_event=30),  # This is a hiss.
    Noise(peak_hz=500, pole_radius=0.7, db_under_the_event=20),  # This is a murmur.
    Noise(peak_hz=1200, pole_radius=0.4, db_under_the_event=17),  # This is a roar.
)

# The network. These were chosen on the wake word "computer", the Arabic commands, the sounds of
# ESC-10, the activities of HAPT and the wand's gestures. Varying the examples by more than this, or
# adding echoes, made it worse.

# A network is tried if the usual class has this many events. For states it needs this many
# recordings and separate windows, and a best guess so far that is right less often than the share.
NETWORK_EVENTS = 40
NETWORK_RECORDINGS, NETWORK_WINDOWS, NETWORK_BELOW = 5, 60, 0.96
# For states it is tried on up to this many folds, until it leads or trails by this much.
MOST_TRIALS, CLEAR_LEAD = 3, 0.04
# It gets this many batches before its trial, and this many more on all the data if it wins.
SOUND_STEPS, MOTION_STEPS = (1500, 5000), (1000, 2000)
LEARNING_RATE, WEIGHT_DECAY, LABEL_SMOOTHING = 0.01, 0.2, 0.05
# A convolution's weights move by about this share of the learning rate at each batch.
CONVOLUTION_STEP = 0.3
# Its convolutions have this many outputs. For two classes, such as a wake word's, fewer do as well.
# Several words need more.
WIDTHS, WIDTHS_FOR_TWO, WIDTHS_FOR_WORDS = (24, 24, 32, 32), (24, 24, 24, 24), (24, 32, 40, 40)
# A network that tells several words apart gets this many bands, and any other sound the gate's 16.
BANDS_FOR_WORDS = 24
# An example's pace, and a motion's size, vary by up to this share either way.
NETWORK_PACE = 0.17
# Each input of a sound gets random errors, whose standard deviation is this share of its own.
INPUT_NOISE = 0.25
# Two examples are blended in shares from the beta distribution with this parameter.
BLENDING = 0.2
# A motion's sensor is turned about each axis, with this standard deviation.
TURN_DEGREES = 5
# A sound is moved by up to this many bands, and its spectrum tilted by up to this much at each end.
BAND_SHIFT, TILT_DB = 1, 4
# Its level varies by this much either way. It tells more about a state than about a word.
STATE_GAIN_DB, EVENT_GAIN_DB = 12, 16
# The noise that is added to an event lies between these levels, with a tilt of up to this much.
NOISE_DB, NOISE_TILT_DB = (-45, -15), 10
# These shares of the sounds get other sounds at their edges, after so many rows on average, and
# behind them. A sound keeps this many rows of its own surroundings, on average.
AMID_OTHERS, PAUSE_ROWS, OVER_OTHERS, KEPT_ROWS = 0.25, 5, 0.33, 12
# These shares of a batch are whole events, and parts of events, which must not fire. A part holds
# between these shares of its event.
WHOLE_EVENTS, PARTS_OF_EVENTS, PART_OF_AN_EVENT = 0.3, 0.1, (0.15, 0.6)
# The limit allows this many false events an hour of `other`, for each class that can fire. It stays
# between these natural logarithms of the odds.
FALSE_AN_HOUR_A_CLASS, NETWORK_LIMITS = 1, (0.5, 3)
# A few minutes of talk give a limit that is far off as often as not. So for sound it is averaged
# with this usual one, which weighs as much as this many held-out seconds.
USUAL_SOUND_LIMIT, USUAL_LIMIT_WEIGHT_S = 1.8, 480
# New talk set it off about this many times as often as varied copies of four held-out minutes did.
UNHEARD_TALK = 4
# The examples' limit lies this much further out for a network, which knows more forms of a class.
NETWORK_LEEWAY_OCTAVES = 0.5
