"""Varying stretches of a tape as other people, rooms and mountings would, with no filtering again.

Powers add, so sounds are mixed by adding their rows. An array of examples is indexed by example,
row and column.
"""

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from .. import tuning
from .picking import Picks
from .tape import Tape

_TINY = np.float32(1e-30)


def played(tape: Tape, picks: Picks, rows: int) -> np.ndarray:
    """The picks' windows. Beyond its stretch's bounds, a sound is silent and a motion rests."""
    own = picks.stretches
    moved = (np.arange(rows) - picks.offset[:, None]) * picks.pace[:, None]
    at = np.where(picks.pace < 0, own.end - 1, own.first)[:, None] + moved
    within = np.clip(at, own.low[:, None], own.high[:, None] - 1)
    if tape.is_sound:  # Averaging two rows would make a sound steadier than any real one.
        heard = tape.values.take(np.rint(within).astype(int), axis=0)
        return np.asarray(heard * (abs(at - within) < 1)[..., None])
    before, after = (tape.values[step(within).astype(int)] for step in (np.floor, np.ceil))
    return np.asarray(before + (after - before) * (within % 1).astype(np.float32)[..., None])


def loudness(tape: Tape, values: np.ndarray) -> np.ndarray:
    """Each example's total power over its louder rows, weighing each row by its power."""
    powers = values[..., : tape.bands] @ np.ones(tape.bands)
    return np.asarray((powers**2).sum(axis=1) / (powers.sum(axis=1) + _TINY) + _TINY)


def scaled(values: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """Each example times its gain."""
    return np.asarray(values * gains.astype(np.float32)[:, None, None])


def decibels(random: Generator, count: int, low: float, high: float) -> np.ndarray:
    """Random ratios of power between those levels."""
    return np.asarray(10 ** (random.uniform(low, high, count) / 10))


def coloured(random: Generator, values: np.ndarray, shift: float, tilt_db: float) -> np.ndarray:
    """Move each sound by up to `shift` bands, and give it a smooth random frequency response."""
    count, bands = len(values), np.arange(values.shape[2])
    sources = np.clip(bands + random.uniform(-shift, shift, (count, 1)), 0, bands[-1])
    shares = np.maximum(1 - abs(bands[:, None] - sources[:, None, :]), 0)
    waves = np.arange(1, 4)[:, None]
    shapes = np.cos(np.pi * waves * bands / bands[-1]) / waves
    gains = 10 ** (random.uniform(-tilt_db, tilt_db, (count, 3)) @ shapes / 10)
    return np.asarray(values @ (shares * gains[:, None, :]).astype(np.float32))


def noise(tape: Tape, random: Generator, powers: np.ndarray, rows: int) -> np.ndarray:
    """For each of `powers`, a noise that loud, which may be anything from a rumble to a hiss."""
    count = len(powers)
    at = random.integers(len(tape.hiss), size=(count, 1)) + np.arange(rows)
    # Each band starts equally strong, as in pink noise.
    values = (tape.hiss / tape.hiss.mean(axis=0)).take(at, axis=0, mode="wrap")
    values = coloured(random, values, 0, tuning.NOISE_TILT_DB)
    return scaled(values, powers / loudness(tape, values))


def outside(random: Generator, picks: Picks, rows: int) -> np.ndarray:
    """For each row of each window, 1 if it lies a little way outside the stretch, or else 0."""
    before, after = random.exponential(tuning.PAUSE_ROWS, (2, len(picks.pace), 1))
    since = np.arange(rows) - picks.offset[:, None]
    length = (picks.stretches.length / abs(picks.pace))[:, None]
    return np.asarray((since < -before) | (since > length + after), np.float32)[..., None]


def moved(tape: Tape, random: Generator, values: np.ndarray) -> np.ndarray:
    """Each motion a little larger or smaller, by a sensor that is turned a little."""
    count, rows = values.shape[:2]
    sizes = (1 + tuning.NETWORK_PACE) ** random.uniform(-1, 1, count)
    powers, means = values[..., : tape.bands], values[..., tape.bands :]
    rests = means.mean(axis=1, keepdims=True)
    means = rests + scaled(means - rests, sizes)
    if means.shape[2] % 3 == 0:
        angles = random.normal(0, np.radians(tuning.TURN_DEGREES), (count, 3))
        turns = Rotation.from_rotvec(angles).as_matrix().astype(np.float32)
        means = (means.reshape(count, -1, 3) @ turns).reshape(count, rows, -1)
    return np.concatenate([scaled(powers, sizes**2), means], axis=2)
