"""Examples pulled from a board, as training windows."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacini_fw.classify.codec import EVENTS, Codec, alike

from ..errors import PaciniError
from ..model import basis
from ..model.alarm import LearnedStates
from ..model.examples import Lesson
from ..model.frontend import Frontend, Lane
from .featuresets import Catalogue
from .windows import Windows


def taught_windows(
    catalogue: Catalogue, lessons: Sequence[Lesson], labels: tuple[str, ...]
) -> Windows:
    """A window for each example. Raises PaciniError if they do not suit these features."""
    frontend, groups = catalogue.frontend, catalogue.groups
    if groups["taught"] != groups["chosen"]:
        raise PaciniError(
            "Taught examples hold only the default features. With --examples, leave out "
            "--features, --bands and --offset."
        )
    is_tilted = any(basis.has_tilt(lesson.basis) for lesson in lessons)
    inputs = catalogue.taught_beside(groups["taught_tilt"] if is_tilted else ())
    own = Codec(inputs=array("h", inputs), **basis.codec_tables(frontend, inputs))
    rows, classes = [], []
    for lesson in lessons:
        check_lesson(lesson, own.basis, len(inputs))
        for example in lesson.examples:
            rows.append(array("i", [0] * len(frontend.feature_names())))
            own.decode(array("h", example), 0, rows[-1])
            classes.append(labels.index(lesson.label))
    values = np.array(rows, np.int32)
    _add_powers(frontend, inputs, values)
    return Windows.of(values, classes, source=-1)


def learned_states(catalogue: Catalogue, lessons: Sequence[Lesson]) -> list[LearnedStates]:
    """The healthy states that a board learned. Raises PaciniError if they do not suit the model."""
    own = basis.of_states(basis.basis_of(catalogue.frontend))
    for lesson in lessons:
        check_lesson(lesson, own, len(catalogue.groups["taught"]))
    return [LearnedStates(label=one.label, rows=tuple(map(tuple, one.examples))) for one in lessons]


def check_lesson(lesson: Lesson, own: list[Any], features: int) -> None:
    """Raise PaciniError unless it has the basis `own`, and that many features."""
    if not alike(lesson.basis, own):
        same = "rate" if own[0] == EVENTS else "--window and rate"
        raise PaciniError(
            f"The examples of {lesson.label!r} are from {basis.describe(lesson.basis)}, and "
            f"this model is for {basis.describe(own)}. Train for the same job, with "
            f"the same {same}, and with columns of those names and units."
        )
    lesson.check_size(features)


def _add_powers(frontend: Frontend, inputs: Sequence[int], values: NDArray[np.int32]) -> None:
    """Work out the powers that an example holds only as ratios to the band before."""
    features, powers = frontend.listed_features(), frontend.powers()
    for number in inputs:
        stream, feature = features[number]
        if feature.kind == "ratio":
            before = values[:, powers[Lane(stream, *feature.other)]]
            own = powers[Lane(stream, feature.channel, feature.band)]
            values[:, own] = before + values[:, number]
