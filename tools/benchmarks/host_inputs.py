"""Seeded recordings for `tools/bench_host.py`. Each job has another shape of table."""

from pathlib import Path

import numpy as np

from pacini.cli.demo_data import STATES, vibration

RATE_HZ = 100


def write_states(folder: Path, scale: int) -> None:
    """Three classes of three takes each, as decimals with a column of times."""
    random = np.random.default_rng(0)
    for name in ("slow", "fast", "rattling"):
        (folder / name).mkdir(parents=True)
        for take in range(3):
            samples = vibration(STATES[name], 5 * scale, random)
            table = np.column_stack([np.arange(len(samples)) / RATE_HZ, samples])
            path = folder / name / f"{take}.csv"
            np.savetxt(path, table, "%.3f", ",", header="time (s),x,y,z", comments="")


def write_alarm(folder: Path, scale: int) -> None:
    """One file of small whole numbers with no times, which packs the most windows into a MB."""
    counts = 26 * vibration(STATES["fast"], 196 * scale, np.random.default_rng(0))
    folder.mkdir()
    np.savetxt(folder / "healthy.csv", counts, "%d", ",", header="x,y,z", comments="")


def write_events(folder: Path, scale: int) -> None:
    """One stream with a column of labels: a shake along one of the three axes, every 3 s."""
    random, t = np.random.default_rng(0), np.arange(RATE_HZ) / RATE_HZ
    folder.mkdir()
    with (folder / "shakes.csv").open("w") as file:
        file.write("x (g),y (g),z (g),label\n")
        for axis in [0, 1, 2] * 6 * scale:
            pause, shake = np.split(random.normal((0, 0, 1), 0.01, (3 * RATE_HZ, 3)), [2 * RATE_HZ])
            shake[:, axis] += np.hanning(RATE_HZ) * np.sin(2 * np.pi * random.uniform(3, 4) * t)
            np.savetxt(file, pause, "%.3f,%.3f,%.3f,")
            np.savetxt(file, shake, f"%.3f,%.3f,%.3f,along_{'xyz'[axis]}")


WRITERS = {"states": write_states, "alarm": write_alarm, "events": write_events}
