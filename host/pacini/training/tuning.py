"""The figures of training that were found by trial, with the data that they were tried on.

docs/results.md describes those data sets. A change here changes trained models, so measure it on
them, and on some that it was not chosen for. The board's own thresholds are in its firmware.
"""

from typing import NamedTuple

# States. These were chosen on the textures of VibTac-12, the terrains of BorealTC and the speakers
# of the Free Spoken Digit Dataset.

# Validation is noisy, so whatever costs a board more must win by this much accuracy.
MARGIN = 0.01
# The tree reads few bands and so notices less that is strange, so it must win by more.
TREE_MARGIN = 0.02
# Validation picks one of these numbers of examples to keep for each class.
EXAMPLES_A_CLASS = (2, 4, 16)
# With fewer separate windows than this, one of the many trees that are tried fits by luck.
FEW_WINDOWS = 100
# A covariance is moved this far toward its diagonal, since some of its correlations are chance.
SHRINKAGE = 0.2
# With this many separate windows for each feature, a covariance is moved half of the way.
WINDOWS_A_FEATURE = 0.3
# Directions that separate no trained class keep this weight, so that a taught class has room.
OTHER_WEIGHT = 0.3
# A class's range of levels leaves out this share of its windows at each end, as dropouts or knocks.
STRAY_WINDOWS = 0.01
# That range is then widened by at least 2 dB, and by 12 dB where the gain may differ. An octave of
# power is 3 dB.
LEAST_MARGIN_OCTAVES = 2 / 3
GAIN_OCTAVES = 4

# The cost-aware tree and its contexts. These were chosen on speech in the noises of NOIZEUS.

# A band earns its place if it adds this much accuracy for each typical band's worth of its cost.
BAND_PRICE = 0.01
# The board listens on all bands for this long to recognise its context.
LISTENING_S = 0.8
# It listens so seldom that this adds, on average, only this share to the cost of the tree's bands.
WAKING_SHARE = 0.6

# Alarms. These were chosen on the textures and terrains, each taken in turn as the healthy class,
# and on generated pumps that drift. None of those is a machine with a real fault.

# The limit lies this many times as far out as nearly all held-out windows.
ALARM_MARGIN = 1.5
# It lies at most this many radii out, or a few odd recordings would hide faults in every direction.
ALARM_MOST_LIMIT = 2.25
# A stretch this many radii out is a way of running that was recorded only once, and not a drift.
ANOTHER_STATE = 3
# The radius is at least this many standard deviations, as the RMS over all directions.
ALARM_LEAST_RADIUS = 1.3
# However widely its own windows are scattered, the radius is at most this many times that least.
ALARM_MOST_RADIUS = 2
# All levels may drift together with this deviation, in 1/1024 octave. It puts the limit 4 dB away.
GAIN_DRIFT = 120
# A window is a knock if it is this many times as far from its neighbours as the usual window is.
KNOCK_DISTANCE = 2
# The usual window is the one at this quantile of those distances.
KNOCK_QUANTILE = 0.75

# Events. These were chosen on the wand's gestures and on generated knocks, for motion; and for
# sound on the spoken digits, both clean and in the noises of NOIZEUS.


class EventTuning(NamedTuple):
    """The figures that differ between sounds and motions.

    A distance is counted in the steps of 1/1024 octave by which every feature would have to move.
    """

    # This takes the place of OTHER_WEIGHT. It is higher, because one event has many forms.
    other_weight: float
    # The limit lies beyond this share of the held-out events.
    known_share: float
    # Later repetitions stray this far from a class's first three, so the limit must allow for it.
    limit_with_few: float
    # Another room moves a sound this far, however many repetitions were recorded.
    least_limit: float


SOUND_EVENTS = EventTuning(other_weight=0.5, known_share=0.99, limit_with_few=650, least_limit=420)
MOTION_EVENTS = EventTuning(other_weight=0.8, known_share=0.975, limit_with_few=340, least_limit=0)
EVENT_LEAST_SHRINKAGE = 0.1
# The limit of the class `other` lies beyond this share of its held-out events, but at most this
# many times as far out as that of the other classes.
OTHER_KNOWN_SHARE = 0.98
OTHER_MOST_LIMIT = 1.5
# A taught example's distance counts this much more, since three repetitions show little variety.
TAUGHT_ROOM = 4 / 3
# A class of motions is split into a form for each so many of its events, up to the most.
EVENTS_A_FORM = 15
MOST_FORMS = 4
# Training also sees each knock at this share of its force.
GENTLER = 0.4
# Those gentler copies are this share of all rows when three events in five are knocks.
MOSTLY_KNOCKS = 0.2
# The gate ignores a motion whose power is this many times below the weakest class's usual peak.
UNDER_THE_PEAK = 60
# The gate gets another quiet time only if this share more of the events is then cut in one piece.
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
