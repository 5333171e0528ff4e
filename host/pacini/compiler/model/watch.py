"""The tables of the firmware's Watch."""

from array import array
from collections.abc import Sequence
from itertools import chain
from typing import Any

from pacini_fw.kernels.feature_layout import MISSING

from ...model import Model
from ...model.alarm import HEALTHY, LEARNING_S, WARN_AT, AlarmSettings, usual_after_ms
from ...model.bands import band_in_words
from ...model.frontend import Frontend, Lane


def watch_tables(model: Model, settings: AlarmSettings, is_required: bool) -> dict[str, Any]:
    """The tables of an alarm or a blank model. `is_required` says whether the board must watch."""
    alarm, inputs = model.alarm, model.neighbours.whitening.inputs
    own_ms = alarm.after_ms if alarm else usual_after_ms(model.frontend)
    numbers = range(len(model.frontend.feature_names()))
    centres = (dict(zip(inputs, row, strict=True)) for row in (alarm.centres if alarm else ()))
    # An example has no bands but each channel's first and the ratios that add up to its level.
    of_examples = band_tables(model.frontend, model.taught_space.whitening.inputs)
    return {
        "label": model.labels[0] if len(model.labels) == 1 else HEALTHY,
        "is_required": is_required,
        "after_ms": own_ms if settings.after_s is None else round(1000 * settings.after_s),
        "learning_s": round(settings.learning_s or LEARNING_S),
        "warn_at": settings.warn_at or WARN_AT,
        "velocity_limit": settings.velocity_limit or 0,
        "holds": bool(settings.holds),
        "bands": band_tables(model.frontend, inputs),
        "levels": of_examples["pairs"][::2],
        "trained": [
            [model.labels[label], array("i", (centre.get(number, MISSING) for number in numbers))]
            for label, centre in zip(model.neighbours.classes, centres, strict=True)
        ],
        "learned": [
            [one.label, array("h", chain.from_iterable(one.rows))]
            for one in (alarm.learned if alarm else ())
        ],
    }


def band_tables(frontend: Frontend, inputs: Sequence[int]) -> dict[str, Any]:
    """What the firmware's Bands takes: the bands whose power follows from these features."""
    listed, numbers = frontend.listed_features(), dict[Lane, int]()
    pairs, names, levels = array("h"), list[str](), [list[int]() for _ in frontend.streams]
    for number in inputs:
        sensor, feature = listed[number]
        if feature.kind in ("power", "ratio"):
            stream = frontend.streams[sensor]
            numbers[Lane(sensor, feature.channel, feature.band)] = number
            other = numbers[Lane(sensor, *feature.other)] if feature.kind == "ratio" else -1
            pairs.extend((number, other))
            names += stream.channels[feature.channel].name, band_in_words(stream, feature.band)
            if feature.kind == "power":
                levels[sensor].append(number)
    return {
        "pairs": pairs,
        "names": "\0".join(names),
        "levels": tuple(map(tuple, levels)),
        "features": len(frontend.feature_names()),
    }
