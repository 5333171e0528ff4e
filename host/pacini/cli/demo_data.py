"""Made-up accelerometer signals of a fan, for the demo."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

RATE_HZ = 200
_GRAVITY = 9.81


class State(NamedTuple):
    """How the fan runs: its speed, and in m/s² its wobble at each turn and its random knocks."""

    turns_hz: float
    wobble: float
    knocks: float


STATES = {
    "off": State(0, 0, 0),
    "slow": State(9, 0.25, 0),
    "fast": State(19, 0.4, 0),
    "unbalanced": State(19, 1.2, 0),
    "rattling": State(19, 0.4, 1.0),
}


def vibration(state: State, seconds: float, random: np.random.Generator) -> NDArray[Any]:
    """Samples of x, y and z in m/s². Speed, strength and tilt differ from call to call."""
    frames = round(seconds * RATE_HZ)
    speed = state.turns_hz * random.uniform(0.95, 1.05) * (1 + random.normal(0, 0.02, frames))
    angle = 2 * np.pi * np.cumsum(speed) / RATE_HZ
    wobble = state.wobble * np.column_stack([np.cos(angle), np.sin(angle), 0.3 * np.sin(angle)])
    blades = 0.01 * state.turns_hz * np.outer(np.sin(3 * angle), (0.3, 0.3, 1))
    hits = state.knocks * random.normal(size=frames)
    hits[random.random(frames) >= 0.05] = 0
    knocks = np.outer(np.convolve(hits, (-0.6) ** np.arange(8))[:frames], (1, 0.5, 0.8))
    noise = random.normal(0, 0.03 + 0.004 * state.turns_hz, (frames, 3))
    rest = np.array([*random.normal(0, 0.5, 2), _GRAVITY])
    samples: NDArray[Any] = rest + random.uniform(0.8, 1.25) * (wobble + blades + knocks) + noise
    return samples


def write_csv(path: Path, samples: NDArray[Any]) -> None:
    """Write x, y and z in m/s², at RATE_HZ, with a column of times. It makes the folder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    table = np.column_stack([np.arange(len(samples)) / RATE_HZ, samples])
    heading = "time (s),x (m/s^2),y (m/s^2),z (m/s^2)"
    np.savetxt(path, table, fmt="%.3f", delimiter=",", header=heading, comments="")


def write_demo(folder: Path) -> None:
    """Write train/ and test/, each with a folder for each state, and tour.csv with them all."""
    random = np.random.default_rng(0)
    for name, state in STATES.items():
        for side, takes in (("train", 3), ("test", 1)):
            for take in range(1, takes + 1):
                write_csv(folder / side / name / f"take{take}.csv", vibration(state, 12, random))
    tour = [vibration(state, 4, random) for state in STATES.values()]
    at_one_tilt = [part - part.mean(0) + tour[0].mean(0) for part in tour]
    write_csv(folder / "tour.csv", np.vstack(at_one_tilt))
