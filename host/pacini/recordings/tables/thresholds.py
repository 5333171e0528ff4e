"""The figures behind the guesses about tables.

None comes from a recorded measurement. They must read the files in `tests/host/forms` and
`tests/host/test_reading_*.py` rightly, and each group says what it trades off.
"""

# How much of a table is judged. More is slower, and less may miss what starts late.
HEAD_LINES = 500  # The layout is judged by this many lines.
PATTERN_LINES = 150  # The pattern of a printed line is judged by this many.
JUDGED_ROWS = 1 << 18  # A column's role and timing are judged by this many rows.
TURN_ROWS = 2000  # Devices that take turns are looked for in this many rows.

# The layout of the text. Lower figures take more titles and stray lines for rows.
FEWEST_ROWS = 16  # A pattern in fewer rows than this may be chance.
LONG_LINE = 200  # A line of more characters may be a whole window, so a few make a table.
FEWEST_SHORT_ROWS = 50  # This many short rows are data, with an extra column that starts later.
SURE_HEADINGS = 4  # This many words above the rows are headings, even if the rows are wider.
STRAY_SHARE, STRAY_LINES = 0.1, 8  # More lines of another shape are a second sensor's.

# The roles of columns. Looser figures leave real channels out, and tighter ones train on counters.
ROWS_A_CHANGE = 50  # A steady column, such as a state, changes less than once in this many rows.
DAMAGED_SHARE = 0.05  # A channel with up to this share of empty cells is damaged, not sparse.
MOST_LABELS = 100  # A column of text with this many different words holds no labels.
STEPS_A_RISE = 5  # An unnamed time rises at more than one in this many steps.
RISES_A_FALL = 200  # An unnamed time rises at least this many times for each fall.

# Lines that hold a whole window. Lower figures refuse tables that really have many channels.
SHORTEST_WINDOW = 16  # A line of this many values with no headings is taken for a window.
FEWEST_NUMBERED = 8  # This many headings such as x1, x2 and x3 are taken for one axis's frames.
WINDOW_OF_AXES = 24  # This many numbered headings make a window if they name several axes.
WINDOW_OF_ONE_AXIS = 33  # One axis needs more, because ch1 to ch32 may be real channels.
FEWEST_WINDOW_FRAMES = 4  # --window-per-line is refused if it gives windows of fewer frames.
SHORTEST_BLOCK = 16  # Blank lines separate gestures only if the blocks have this many rows.

# Devices or axes that take turns. Looser figures refuse good tables, and tighter ones mix signals.
MOST_SOURCES = 12  # A column with more different values than this does not name devices.
FEWEST_ROUNDS = 4  # Each source must have had about this many turns.
LONGEST_NAMED_TURN = 100  # A column such as `device` marks turns if they last under this many rows.
LONGEST_TURN = 4  # Any other column marks turns only if they last up to this many rows.
CYCLIC_SHARE = 0.8  # The sources come in a fixed order if over this share of turns keeps to it.
# Interleaved rows are of different sources if their means lie this many standard deviations apart.
LEVELS_APART = 8

# Times. Looser figures trust a wrong clock, and tighter ones ask for --rate needlessly.
RISES_A_RESTART = 4  # A usable clock rises over this many times for each fall.
FEWEST_TICKS = 10  # A clock must change this often, or its rate could be off by over 1 %.
# A clock with few changes is too coarse only if each lasts over this many rows.
COARSE_TICK_ROWS = 8
MOST_DISPLACED = 16  # A radio or network may deliver a row this many places early or late.
UNIT_SLACK = 0.1  # A unit of time fits --rate if it gives a rate within this share.
RATE_SLACK = 0.15  # Times are dropped if their rate differs from --rate by this share.
# Times with no unit are taken for seconds or milliseconds only if they then give such a rate. Under
# the first figure, a thousand times the rate is that of sound or of a rig's three axes.
SLOWEST_GUESS_HZ, SLOWEST_GUESS_OF_AXES_HZ = 49, 26
FASTEST_GUESS_HZ = {1.0: 250_000, 1e-3: 510}  # Milliseconds that step by under 2 may be a count.
COUNTER_STEP = 3  # Whole numbers with no name of a time are a counter if they step by this or less.

# Spacing. Looser figures let gaps and jitter distort the signal, and tighter ones cut or resample.
LONG_STEP_QUANTILE = 0.9  # This quantile of the steps counts as a long but ordinary step.
GAP_STEPS = 5  # A jump of over this many long steps splits a recording.
OUTLYING_STEPS = 10  # A jump of over this many long steps is left out of the mean step.
LONGEST_BATCH_S = 0.25  # Among times that come in batches, a pause this long is still no gap.
BATCHED_SHARE = 0.1  # Times come in batches if over this share of steps is far too short.
REGULAR_SHARE = 0.95  # If this share of steps is regular, the others are taken for lost samples.
JITTER_STEPS = 0.05  # Times are even if they stray from a line by this share of a step at most.
DRIFT_SHARE = 0.01  # A piece is resampled if its own rate is off by more than this share.
SKIP_STEPS = 1.9  # A jump of this many steps is reported as a lost sample.
