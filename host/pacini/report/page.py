"""Putting the report together, and writing it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..classifiers import CLASSIFIERS, active_in
from ..deploy.footprint import Footprint
from ..deploy.wiring import describe
from ..jobs.alarm.training import AlarmTraining
from ..jobs.events.training import EventTraining
from ..jobs.results import Training
from ..jobs.states.training import StatesTraining
from ..jobs.windows import WindowTraining
from ..progress import bar
from ..recordings.clips import Clip, passed_over
from . import events, mistakes, plot, sensitivity
from .class_map import class_map
from .spectra import spectra
from .trees import trade_off, trees
from .trend import trend
from .writing import templates, write_page


def write_report(done: Training, footprint: Footprint, path: Path) -> None:
    """Write a training's report to `path`. Raises `PaciniError` if another file is there."""
    write_page(render(done, footprint), path)


@bar("Drawing the report")
def render(done: Training, footprint: Footprint) -> str:
    """The report of a training, as HTML."""
    pages = templates()
    pages.globals.update(
        labels=done.model.labels,
        badges=plot.badges(done.model.labels),
        names={name: one.title for name, one in CLASSIFIERS.items()},
    )
    notes = dict.fromkeys((clip.path, note) for clip in done.clips for note in clip.notes)
    return pages.get_template(f"{done.model.job}.html").render(
        done=done,
        model=done.model,
        tree_is_active=active_in(done.model).follows_context,
        passed_over=_files_by_text(done.clips, passed_over(done.clips)),
        changes=_files_by_text(done.clips, notes),
        footprint=footprint,
        sensors=describe(done.sensors),
        **_charts(done),
    )


def _charts(done: Training) -> dict[str, object]:
    """What the template of the training's job draws."""
    match done:
        case StatesTraining():
            tried = trade_off(done) if done.validation and done.model.trees else None
            return _of_windows(done) | {"trade_off": tried, "trees": trees(done.model)}
        case AlarmTraining():
            return _of_windows(done) | {"trend": trend(done)}
        case EventTraining():
            has_rate = done.spotting and done.spotting.has_enough_other
            return {
                "curve": sensitivity.curve(done.spotting) if done.spotting and has_rate else None,
                "shows_path": events.shows_path(done),
                "overlays": events.overlays(done),
                "takes": list(events.cut_takes(done)),
                "undrawn_takes": events.undrawn_takes(done),
            }
    raise NotImplementedError


def _of_windows(done: WindowTraining) -> dict[str, object]:
    model, has_classes = done.model, len(done.model.labels) > 1
    validation = done.validation.get(model.classifier) if has_classes else None
    return {
        "matrix": validation and mistakes.matrix(validation, model.labels),
        "worst": validation and mistakes.worst_recordings(validation, done.clips),
        "spectra": spectra(done),
        "class_map": class_map(done) if has_classes else None,
    }


def _files_by_text(
    clips: Sequence[Clip], pairs: Iterable[tuple[Path, str]]
) -> dict[str, list[str]]:
    """Group (path, message) pairs into the file names for each message."""
    # Paths are relative to the data folder, so that a shared report reveals no private paths.
    paths = [*(clip.path for clip in clips), *(file.path for file in passed_over(clips))]
    folder = os.path.commonpath([path.absolute().parent for path in paths])
    found = defaultdict(list)
    for path, text in pairs:
        found[text].append(path.absolute().relative_to(folder).as_posix())
    return found
