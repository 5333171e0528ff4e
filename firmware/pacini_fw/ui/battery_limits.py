"""The figures of sleeping on a battery that the host plans with too."""

# A board that waits for movement wakes after this long, in case its sensor has lost power.
LONGEST_DOZE_MS = 600_000
# One sleep lasts at most this long, because a pin's edge that comes just before it is missed.
LONGEST_SLEEP_MS = 10_000
LONGEST_FED_SLEEP_MS = 4000  # With a watchdog, sleeps are shorter, so that it is fed in between.
SETTLING_MS = 500  # The board stays awake for at least this long after a movement.
# After a sleep this many hops are skipped, since a window with the filters' start looks unknown.
SETTLING_HOPS = 1
FEWEST_WINDOWS = 2  # An alarm judges at least this many windows each time that it looks.
OLDEST_RP2 = (1, 26)  # In an older MicroPython, light sleep stops USB or ends early.
