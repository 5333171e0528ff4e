"""Count how often each class begins, or each event happens, and log the totals to flash.

Flash any model. Then copy this as main.py, and read the log with `mpremote cat counts.log`.
A power cut loses only the counts since the last entry.
"""

import asyncio
import json
import os

import pacini_fw

LOG, OLD_LOG = "counts.log", "counts.old"
# Entries are rare, since each can erase a block of flash, which lasts for some 100,000 erasures.
ENTRY_MS = 600_000
LOG_BYTES = 32_000  # A log of this size replaces the old log, so the flash never fills.
STEADY_RESULTS = 3  # A state counts once it has lasted for this many results.


def logged_totals() -> dict[str, int]:
    """Read the totals from the last whole entry in the logs."""
    totals: dict[str, int] = {}
    for name in (OLD_LOG, LOG):
        if name in os.listdir():
            with open(name, "rb") as file:
                for line in file:
                    try:
                        totals = json.loads(line)
                    except ValueError:  # The line is blank, or a power cut tore it.
                        pass
    return totals


def log(totals: dict[str, int]) -> None:
    """Add an entry. It begins with a newline, in case a power cut tore the entry before it."""
    with open(LOG, "a") as file:
        file.write("\n" + json.dumps(totals))
    if os.stat(LOG)[6] > LOG_BYTES:
        os.rename(LOG, OLD_LOG)


async def keep_logging(totals: dict[str, int]) -> None:
    """Log the totals now and then, if they have changed."""
    logged = dict(totals)
    while True:
        await asyncio.sleep_ms(ENTRY_MS)
        if totals != logged:
            log(totals)
            logged = dict(totals)


async def keep_counting(totals: dict[str, int]) -> None:
    """Count each event, whose result has a `start`, and each state that begins and lasts."""
    counted = latest = None
    repeats = 0
    async for result in pacini:
        repeats = repeats + 1 if result.label == latest else 1
        latest = result.label
        has_begun = repeats == STEADY_RESULTS and latest != counted
        if has_begun or hasattr(result, "start"):
            counted = latest
            if latest is not None:
                totals[latest] = totals.get(latest, 0) + 1


async def main() -> None:
    """Count and log together, and stop if either fails."""
    totals = logged_totals()
    await asyncio.gather(keep_counting(totals), keep_logging(totals))


pacini = pacini_fw.load()
asyncio.run(main())
