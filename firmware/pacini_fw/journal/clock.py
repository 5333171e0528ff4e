"""What the runtime knows of the date, and of why the board started."""

import sys
import time

from ..runtimes import runtime

_FIRST_REAL_YEAR = 2026  # A clock that nobody has set starts in 2021 or earlier.
_SECONDS_TO_2000 = 946_684_800
_CAUSES = {
    "PWRON_RESET": "power on",
    "POWER_ON": "power on",
    "BROWNOUT": "a dip in the supply",
    "HARD_RESET": "reset",
    "RESET_PIN": "reset",
    "SOFTWARE": "reset",
    "SOFT_RESET": "the program was started again",
    "WDT_RESET": "watchdog or reset" if sys.platform == "rp2" else "watchdog",
    "WATCHDOG": "watchdog",
    "DEEPSLEEP_RESET": "deep sleep ended",
    "DEEP_SLEEP_ALARM": "deep sleep ended",
}
RESTARTED = _CAUSES["SOFT_RESET"]


def real_seconds() -> int:
    """The seconds since 1970 by the board's clock, which is taken for UTC. Zero if it is unset."""
    if time.localtime()[0] < _FIRST_REAL_YEAR:
        return 0
    seconds = int(time.time())
    # Some of MicroPython's ports count from 2000.
    is_from_2000 = sys.implementation.name != "circuitpython" and time.gmtime(0)[0] == 2000
    return seconds + _SECONDS_TO_2000 if is_from_2000 else seconds


def reset_cause() -> str:
    """Why the chip last started, in words."""
    for name, text in _CAUSES.items():
        if runtime.was_reset_by(name):
            return text
    return ""
