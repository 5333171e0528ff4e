"""The figures that the firmware keeps to, and that the host checks options and plans with.

The kernels' own sizes and bounds are beside the kernels, and each chip's are in its driver.
"""

# Commands and settings.
LONGEST_LINE = 240  # A command may have this many bytes, because an ESP32 buffers only 260.
ABANDONED_MS = 10_000  # After this long with no line, a replay ends and the commands are freed.
USUAL_BAUD = 115_200
FAST_BAUD = 460_800  # An ESP32 records at this speed, which the kits' USB bridges all have.
LEAST_SENSITIVITY = 0.1
MOST_SENSITIVITY = 10

# Teaching. By default it takes this many windows, or this many repetitions of an event.
USUAL_EXAMPLES = 4
USUAL_REPETITIONS = 3
MOST_AT_ONCE = 32
MOST_LABEL_BYTES = 64

# Alarms.
MOST_AFTER_S = 86_400  # This is the longest that `alarm after SECONDS` may be set to.
LEAST_WARNING = 0.1
MOST_MM_S = 10_000  # A limit on velocity may be this high.
STOPPED = "the program has stopped"  # An alarm with this reason is no news, and is never held.
FEWEST_LEARNED_WINDOWS = 5
MOST_LEARNING_HOURS = 48

# Reading the sensors.
LONGEST_NAP_MS = 45  # A loop that polls the button must look this often to notice a tap.
LONGEST_WAIT_MS = 250  # Any loop must wake this often to answer a command promptly.
WAKING_MS = 3  # This much time passes from the end of a sleep to the read.
POWER_UP_MS = 100  # A chip that is supplied from a pin gets this long to start.
# Loading a part of the firmware can keep the sensors waiting for this long. A board whose sensor
# has a shorter buffer therefore loads every part at the start.
LOADING_MS = 120
# Before this MicroPython, a soft reset leaves DMA running, and it overwrites the next program.
OLDEST_FOR_DMA = (1, 27)

# Sleeping on a battery.
POLLING_MS = 100  # This is the longest sleep on a board where an input cannot end it.
# A board that waits for movement wakes after this long, in case its sensor has lost power.
LONGEST_DOZE_MS = 600_000
# One sleep lasts at most this long, because a pin's edge that comes just before it is missed.
LONGEST_SLEEP_MS = 10_000
LONGEST_FED_SLEEP_MS = 4000  # With a watchdog, sleeps are shorter, so that it is fed in between.
SETTLING_MS = 500  # The board stays awake for at least this long after a movement.
# After a sleep this many hops are skipped, since the filters' start-up transient looks unknown.
SETTLING_HOPS = 1
FEWEST_WINDOWS_A_LOOK = 2  # An alarm judges at least this many windows between two sleeps.
OLDEST_FOR_SLEEP = (1, 26)  # On an RP2, an older MicroPython's light sleep stops USB or ends early.
