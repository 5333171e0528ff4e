"""Finding the channels that are wanted among those that were recorded."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..errors import PaciniError
from ..model import units
from ..model.frontend import Channel
from .recording import Recording, Take
from .sound import MONO, mixed_down

# A board calls an accelerometer's axes x, y and z, which loggers head accX, aY or accel_z.
_ACCELERATION = re.compile(r"^a(?:cc(?:el(?:eration|erometer)?)?)?[ _.-]?([xyz])$")


def with_sound_alike(takes: list[Take], columns: Sequence[str]) -> list[Take]:
    """Mix all sound down to one channel, if the files differ in channels or `columns` asks."""
    counts = {len(r.channels) for take in takes for r in take.recordings if r.is_sound}
    if len(counts) < 2 and MONO not in map(str.casefold, columns):
        return takes
    return [replace(take, recordings=tuple(map(mixed_down, take.recordings))) for take in takes]


def with_unit(takes: Iterable[Take], unit: str) -> list[Take]:
    """Give `unit` to the channels that state none. Sound files stay in counts."""
    if not (unit := units.checked(unit)):
        return list(takes)

    unit, _, turning = unit.partition(",")

    def given(recording: Recording) -> Recording:
        pairs = zip(recording.channels, recording.units, strict=True)
        own = tuple(stated or (turning if units.names_rotation(n) else "") for n, stated in pairs)
        is_counts = recording.is_sound and not recording.named
        return recording if is_counts else replace(recording, given_unit=unit, units=own)

    return [replace(take, recordings=tuple(map(given, take.recordings))) for take in takes]


def match(take: Take, sensors: Sequence[tuple[Channel, ...]]) -> list[Recording]:
    """For each sensor, a recording of exactly its channels, in its order and its units."""
    free, matched = sorted(take.recordings, key=lambda r: (not r.named, r.rate_hz)), []
    for channels in sensors:
        offers = [r if len(channels) > 1 or _columns(r, channels) else mixed_down(r) for r in free]
        found = ((at, _columns(recording, channels)) for at, recording in enumerate(offers))
        at, columns = next((pair for pair in found if pair[1]), (0, []))
        if not columns:
            has = [name for recording in take.recordings for name in recording.channels]
            stereo = channels[0].name == f"{MONO}1" and MONO in has
            remedy = f"train with --columns {MONO}" if stereo else "rename their columns"
            raise PaciniError(
                f"{take.path} has the channels {', '.join(has)}, where "
                f"{', '.join(c.name for sensor in sensors for c in sensor)} are needed. "
                f"Use recordings from the same sensors, or {remedy}."
            )
        matched.append(_select(offers[at], columns, channels))
        del free[at]
    return matched


def only(recording: Recording, names: Sequence[str]) -> Recording:
    """The recording with only the channels that --columns names, or with all if it names none."""
    recording = mixed_down(recording) if MONO in map(str.casefold, names) else recording
    has = {name.casefold(): at for at, name in enumerate(recording.channels)}
    for name in names:
        if name.casefold() not in has:
            raise PaciniError(
                f"{recording.path} has no channel {name!r}. "
                f"Give --columns from: {', '.join(recording.channels)}."
            )
    columns = [has[name.casefold()] for name in names]
    channels = (Channel(name=recording.channels[at], unit=recording.units[at]) for at in columns)
    return _select(recording, columns, tuple(channels)) if names else recording


def _columns(recording: Recording, channels: tuple[Channel, ...]) -> list[int]:
    """Where the channels are in the recording: by name, by axis or by position. Empty if absent."""
    names = [name.casefold() for name in recording.channels]
    wanted = [channel.name.casefold() for channel in channels]
    if set(wanted) <= set(names):
        return [names.index(name) for name in wanted]
    axes = [_ACCELERATION.sub(r"\1", name) for name in names]
    if set(wanted) <= set(axes) and all(axes.count(name) == 1 for name in wanted):
        return [axes.index(name) for name in wanted]
    placeholders = all(name.rstrip("0123456789") in ("column", "sound") for name in wanted)
    if len(names) == len(wanted) and (placeholders or not recording.named):
        return list(range(len(names)))
    return []


def _select(recording: Recording, columns: list[int], channels: tuple[Channel, ...]) -> Recording:
    found, notes = _units(recording, columns, channels)
    factors = []
    for unit, channel in zip(found, channels, strict=True):
        factor = units.factor(*(units.meant(channel.name, one) for one in (unit, channel.unit)))
        if factor is None:
            raise PaciniError(
                f"{recording.path} has {channel.name} in {unit}, where "
                f"{channel.unit} is needed. Use recordings from the same sensor. For two sensors "
                "that recorded together, give their files one name, as take1.csv and take1.tsv, "
                "and their columns different headings."
            )
        factors.append(factor)
    samples = recording.samples
    if len(columns) < samples.shape[1] and not (recording.named or recording.is_sound):
        notes.append(
            f"it has no headings, and {len(columns)} of its {samples.shape[1]} columns of numbers "
            "were used, by position. If one holds labels, name it with --label-column."
        )
    if columns != list(range(samples.shape[1])) or set(factors) != {1}:
        samples = samples[:, columns] * np.array(factors, samples.dtype)
    return recording.with_channels(samples, [(one.name, one.unit) for one in channels], *notes)


def _units(
    recording: Recording, columns: list[int], channels: tuple[Channel, ...]
) -> tuple[list[str], list[str]]:
    """The unit that each column is in, and notes on what had to be assumed."""
    found = [recording.units[column] for column in columns]
    bare = [at for at, unit in enumerate(found) if not unit]
    # `--unit g` applies to the accelerometer's columns, and not to a gyroscope's beside them.
    suited = [at for at in bare if units.factor(recording.given_unit, channels[at].unit)]
    for at in suited or bare:
        found[at] = recording.given_unit
    notes = []
    for unit, wanted in zip(found, (channel.unit for channel in channels), strict=True):
        if not unit and units.is_known(wanted):
            notes.append(f"no unit is stated, so {wanted} was assumed. --unit names another.")
        elif units.is_known(unit) and not wanted:
            notes.append(f"the model has no unit, so the samples in {unit} were not converted.")
    return found, list(dict.fromkeys(notes))
