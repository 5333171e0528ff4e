"""Keep the hourly mean of `anomaly` in trend.csv, to see wear over months.

Flash an alarm, or a blank model that has learned what is healthy. Then copy this as main.py.
Pacini drives the alarm's pins itself. On a full flash the log stops with a `callback failed`
notice, and the watch goes on.
"""

import pacini_fw

TREND_MS = 3_600_000

total = count = period = 0


def on_result(result: pacini_fw.Result) -> None:
    """Add to this hour's mean, and log the last hour's."""
    global total, count, period
    if result.t_ms // TREND_MS != period and count:
        line = f"{period},{total / count / 1000:.3f}\n"
        total = count = 0
        with open("trend.csv", "a") as file:  # A closed file survives a power cut.
            file.write(line)
    period = result.t_ms // TREND_MS
    if result.per_mille is not None:
        total += result.per_mille
        count += 1


pacini = pacini_fw.load()
pacini.run(on_result)
