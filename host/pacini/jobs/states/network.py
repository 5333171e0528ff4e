"""Trying a network for states, against the classifier that validation has chosen so far."""

from collections import Counter
from dataclasses import replace

import numpy as np

from pacini_fw.kernels import bank_layout

from ...hosted import runner
from ...model import ClassifierName, Model
from ...model.frontend import FAST_RATE_HZ, StreamSpec
from ...model.gate import MOST_CHANNELS
from ...model.network import MOST_ROWS, NetworkSpec
from ...progress import each
from ...recordings.clips import Input
from ...scores import Confusion
from ...training import tuning
from ...training.folds import Measured
from ...training.gate import usual_hop_s, usual_stream
from ...training.network.examples import StateExamples
from ...training.network.layers import FIELD_ROWS, STEP_ROWS
from ...training.network.tape import Stretches, Tape
from ...training.task import Task
from ...training.windows import Windows
from ..networks import Contest, NetworkTrainer, cost_of, fullest_folds, is_worth_trying, tape_of
from ..results import Prepared
from ..windows import MOST_WINDOWS, Validation
from .design import Design, Won, fit_model

_FEWEST_ROWS, _MOST_ROWS = 48, 128  # A row's length is adapted until a window has about so many.
_BAND_COUNTS = (16, 12, 8, 6, 4, 3, 2)
# This share of a budget is kept for the examples' bands, which say what is unknown.
_EXAMPLES_SHARE = 0.2


def challenge(
    prepared: Prepared, measured: Measured, design: Design, name: ClassifierName, own: Validation
) -> tuple[Design, Contest | None]:
    """The design, with a network if one beats `own`, the validation of the classifier `name`."""
    folds, rows = fullest_folds(measured.folded), _rows_for(prepared)
    obstacle = rows if isinstance(rows, str) else None
    if not folds:
        obstacle = "the recordings are too short to hold any part out"
    if not is_worth_trying(prepared, obstacle, _is_promising(prepared, measured, own)):
        return design, None
    assert isinstance(rows, StreamSpec)
    # The examples now only tell what is unknown, which is not worth any band-pass bands.
    lean = replace(
        design,
        added_groups=tuple(group for group in design.added_groups if "tilt" in group),
        budget=design.budget and design.budget - cost_of(prepared, rows),
    )
    # Without the means, a network cannot tell how the sensor is turned.
    reads_means = prepared.options.offset or "tilt" in design.added_groups
    tape, validation, rivals = tape_of(prepared, rows, prepared.clips), Validation(), Confusion()
    for fold in folds[: tuning.MOST_TRIALS]:
        learned, tested = measured.folded.split(fold)
        examples = _examples(prepared, tape, rows, learned)
        trainer = NetworkTrainer(prepared, rows, examples, len(prepared.labels), reads_means)
        model = _with_examples(prepared, learned, lean, trainer.network)
        _score(prepared, model, tested, validation)
        rivals += own.by_fold[fold]
        scores = validation.confusion.label_accuracy, rivals.label_accuracy
        contest = Contest(scores[0], name, scores[1], "the right labels")
        if prepared.options.classifier or abs(contest.own - contest.rivals) > tuning.CLEAR_LEAD:
            break
    if not (contest.is_won or prepared.options.classifier):
        return design, contest
    trainer.train_again(_examples(prepared, tape, rows, measured.labelled))
    return replace(lean, won=Won(trainer.network, validation, design)), contest


def _with_examples(task: Task, learned: Windows, design: Design, network: NetworkSpec) -> Model:
    """A model of just the network, and the examples that tell it what is unknown."""
    learned = learned.thinned(MOST_WINDOWS // len(task.labels))
    model = fit_model(task, learned, replace(design, settings={}))
    return model.model_copy(update={"network": network, "classifier": "network"})


def _score(prepared: Prepared, model: Model, tested: Windows, validation: Validation) -> None:
    """Run the firmware on the parts of the clips that hold the `tested` windows."""
    pacini = runner.start(model)
    for run in each(tested.runs(are_unbroken=True), "Validating"):
        source, label = int(tested.sources[run.start]), model.labels[tested.classes[run.start]]
        hops = _hops_of(tested, run, model.frontend.hops)
        for result in runner.classify(pacini, prepared.clips[source].cut(*hops)):
            validation.add(label, result.best or "", result.label is not None, source)


def _is_promising(prepared: Prepared, measured: Measured, own: Validation) -> bool:
    """Whether there is much left to gain, and enough data of each class to gain it from."""
    windows = measured.labelled
    if len(prepared.contexts) > 1 or not own.confusion.windows:
        return False
    pairs = {*zip(windows.classes.tolist(), windows.sources.tolist(), strict=True)}
    recordings = np.median([*Counter(label for label, _ in pairs).values()])
    separate_windows = np.median(np.bincount(windows.classes)) / prepared.catalogue.frontend.hops
    return bool(
        own.confusion.balanced_accuracy < tuning.NETWORK_BELOW
        and not measured.single_recording
        and recordings >= tuning.NETWORK_RECORDINGS
        and separate_windows >= tuning.NETWORK_WINDOWS
    )


def _rows_for(prepared: Prepared) -> StreamSpec | str:
    """The rows that a network would read, or else the reason why there can be none."""
    frontend, budget = prepared.catalogue.frontend, prepared.options.budget
    own, *others = frontend.streams
    if others or len(own.channels) > MOST_CHANNELS:
        return f"it reads one sensor of up to {MOST_CHANNELS} channels"
    if prepared.options.features != "default":
        return "it reads bands of its own, and not those of --features"
    usual_s, window_s = usual_hop_s(own.rate_hz), frontend.window_s
    row_s = np.clip(usual_s, window_s / _MOST_ROWS, window_s / _FEWEST_ROWS)
    frames = max(int(row_s * own.rate_hz + 1e-6), 1)
    if row_s < usual_s / 2 or frontend.hops * own.hop_frames < frames * (FIELD_ROWS + STEP_ROWS):
        return "the window is too short for it"
    if own.rate_hz < FAST_RATE_HZ and frames > bank_layout.BATCH:
        return "the window is too long for it"
    wanted = Input(own.channels, own.rate_hz, frames)
    for bands in _BAND_COUNTS:
        rows = usual_stream(wanted, most_bands=bands)
        if budget is None or cost_of(prepared, rows) <= (1 - _EXAMPLES_SHARE) * budget:
            return rows
    return "--budget is too small for its bands"


def _examples(prepared: Prepared, tape: Tape, rows: StreamSpec, windows: Windows) -> StateExamples:
    frontend = prepared.catalogue.frontend
    rows_a_hop, found = frontend.streams[0].hop_frames / rows.hop_frames, []
    for run in windows.runs(are_unbroken=True):
        hops = _hops_of(windows, run, frontend.hops)
        first, end = (tape.starts[windows.sources[run.start]] + int(n * rows_a_hop) for n in hops)
        found.append((first, end, first, end, windows.classes[run.start]))
    window_rows = min(int(frontend.hops * rows_a_hop + 1e-6), MOST_ROWS)
    return StateExamples(tape, Stretches.of(found), window_rows - window_rows % STEP_ROWS)


def _hops_of(windows: Windows, run: slice, window_hops: int) -> tuple[int, int]:
    """The hops of their clip at which a run of windows starts and ends."""
    return windows.places[run.start], windows.places[run.stop - 1] + window_hops
