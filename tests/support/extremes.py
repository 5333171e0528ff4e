"""Sixteen-bit signals that go for the arithmetic's limits."""

import numpy as np

LOW, HIGH = -32768, 32767


def _stretch(kind, frames, random):
    t = np.arange(frames)
    match kind:
        case "rail":
            return np.full(frames, random.choice([LOW, HIGH]))
        case "square":
            return np.where(t // random.choice([1, 2, 8, 16, 50]) % 2, LOW, HIGH)
        case "noise":
            return random.integers(LOW, HIGH + 1, frames) >> random.integers(0, 15)
        case "quiet":
            return random.integers(LOW + 4, HIGH - 4) + random.integers(-4, 5, frames)
        case "ramp":
            return np.linspace(*random.permutation([LOW, HIGH]), frames).astype(int)
        case "edge":  # steps just under a change of shift
            return t // random.choice([8, 16, 17]) % 8 * random.choice([2559, 5599]) - 20000
    return np.zeros(frames, int)


KINDS = ("rail", "square", "noise", "quiet", "ramp", "edge", "zero")


def extreme_signal(seed, frames, channels):
    random = np.random.default_rng(seed)
    columns = []
    for _ in range(channels):
        parts = [
            _stretch(random.choice(KINDS), random.integers(1, 120), random) for _ in range(frames)
        ]
        columns.append(np.concatenate(parts)[:frames])
    return np.column_stack(columns).astype(np.int16)
