"""The figures of sleeping on a battery that the host plans with too."""

LONGEST_DOZE_MS = 600_000  # a sensor that lost power meanwhile would never wake it
LONGEST_SLEEP_MS = 10_000  # in one go: an edge that comes just before a sleep does not end it
LONGEST_FED_SLEEP_MS = 4000  # The same with a watchdog, which must be fed in between.
SETTLING_MS = 500  # after a movement
SETTLING_HOPS = 1  # after a sleep: a window that holds the filters' start looks unknown
FEWEST_WINDOWS = 2  # in one of an alarm's looks
OLDEST_RP2 = (1, 26)  # before that, light sleep stops USB or ends early
