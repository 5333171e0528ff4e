"""The examples that a network learns from: picks of a tape, varied as suits the job and sensor."""

import numpy as np
from numpy.random import Generator

from .. import tuning
from .mixing import coloured, decibels, loudness, moved, noise, outside, played, scaled
from .picking import EventPicker, EventStretches, Picks, StatePicker
from .tape import Stretches, Tape

Batch = tuple[np.ndarray, np.ndarray]  # These are some examples' rows, and their classes.


class StateExamples:
    """Windows of `rows` rows from the labelled stretches."""

    other = -1

    def __init__(self, tape: Tape, stretches: Stretches, rows: int) -> None:
        self.tape, self.rows, self._picker = tape, rows, StatePicker(stretches, rows)

    def batch(self, random: Generator, count: int) -> Batch:
        """That many examples, with each class about equally often."""
        tape, picks = self.tape, self._picker.examples(random, count)
        values = played(tape, picks, self.rows)
        if not tape.is_sound:
            return tape.rows_from(moved(tape, random, values)), picks.stretches.label
        values = coloured(random, values, tuning.BAND_SHIFT, tuning.TILT_DB)
        loud = loudness(tape, values)
        # Now and then the next example is heard faintly behind.
        faint = decibels(random, count, -30, -12) * (random.random(count) < 0.3)
        values += scaled(np.roll(values, 1, axis=0), faint * loud / np.roll(loud, 1))
        values += noise(tape, random, loud * decibels(random, count, -70, -15), self.rows)
        gains = decibels(random, count, -tuning.STATE_GAIN_DB, tuning.STATE_GAIN_DB)
        return tape.rows_from(scaled(values, gains)), picks.stretches.label


class EventExamples:
    """Windows of `rows` rows that hold a whole event, or else nothing that may fire."""

    def __init__(self, tape: Tape, found: EventStretches, rows: int) -> None:
        self.tape, self.rows, self.other = tape, rows, found.other
        self._picker = EventPicker(tape, found, rows)
        events = found.events[found.events.label != found.other]
        peaks = [tape.powers[a:b].max() for a, b in zip(events.first, events.end, strict=True)]
        self._loudness = np.median(peaks)

    def batch(self, random: Generator, count: int) -> Batch:
        """That many examples, of which most must not fire."""
        picks = self._picker.examples(random, count)
        return self._heard(random, picks), picks.stretches.label

    def others(self, random: Generator, count: int) -> np.ndarray:
        """The rows of that many examples that must not fire."""
        return self._heard(random, self._picker.others(random, count))

    def varied(self, random: Generator, values: np.ndarray) -> np.ndarray:
        """The rows of some stretches that were played, as someone else might make them."""
        if not self.tape.is_sound:
            return self.tape.rows_from(moved(self.tape, random, values))
        return self._in_a_room(random, self._in_another_voice(random, values))

    def _in_a_room(self, random: Generator, values: np.ndarray) -> np.ndarray:
        """The rows of sounds whose loudness is one, in noise, and about as loud as the events."""
        count, rows = values.shape[:2]
        values = values + noise(self.tape, random, decibels(random, count, *tuning.NOISE_DB), rows)
        gains = decibels(random, count, -tuning.EVENT_GAIN_DB, tuning.EVENT_GAIN_DB)
        return self.tape.rows_from(scaled(values, self._loudness * gains))

    def _in_another_voice(self, random: Generator, values: np.ndarray) -> np.ndarray:
        """Sounds in other voices and through other microphones, with a loudness of one."""
        values = coloured(random, values, tuning.BAND_SHIFT, tuning.TILT_DB)
        return scaled(values, 1 / loudness(self.tape, values))

    def _heard(self, random: Generator, picks: Picks) -> np.ndarray:
        tape, rows, count = self.tape, self.rows, len(picks.pace)
        values = played(tape, picks, rows)
        around = played(tape, self._picker.surroundings(random, count), rows)
        beside, kind = outside(random, picks, rows), random.random(count)
        if not tape.is_sound:  # Some are given a fidget before and after.
            around[..., tape.bands :] -= around[..., tape.bands :].mean(axis=1, keepdims=True)
            values += scaled(around * beside, random.random(count) * (kind < tuning.AMID_OTHERS))
            return self.varied(random, values)
        # Some have equally loud talk right up to their edges, and some have it fainter behind.
        gains = scaled(beside, decibels(random, count, -8, 4) * (kind < tuning.AMID_OTHERS))
        gains += scaled(
            np.ones_like(beside), decibels(random, count, -22, -6) * (kind > 1 - tuning.OVER_OTHERS)
        )
        around = self._in_another_voice(random, around) * gains
        return self._in_a_room(random, self._in_another_voice(random, values) + around)
