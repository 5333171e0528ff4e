"""Putting the report together, and writing it."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..deploy.footprint import Footprint
from ..deploy.wiring import describe
from ..errors import PaciniError
from ..files import write_whole
from ..hosted.events import OUTCOMES
from ..model.classifiers import CLASSIFIERS
from ..training.advice import advice, short_name
from ..training.cost_units import cost_columns
from ..training.events.advice import event_advice
from ..training.events.train import EventTraining
from ..training.for_board import AnyTraining
from ..training.train import Training
from ..words import counted
from . import events, mistakes, plot, reading
from .badges import badges
from .class_map import class_map
from .spectra import spectra
from .trade_off import trade_off
from .trees import trees
from .trend import trend

_MARK = '<meta name="generator" content="Pacini report">'
_CLASSIFIERS = {name: traits.title for name, traits in CLASSIFIERS.items()}


def write_report(done: AnyTraining, footprint: Footprint, path: Path) -> None:
    """Write a training's report to `path`. Raises `PaciniError` if another file is there."""
    if path.exists() and not _is_report(path):
        raise PaciniError(f"{path} is not a Pacini report, and was kept. Move it to get a report.")
    # A file's name may hold bytes that are not UTF-8.
    write_whole(path, render(done, footprint).encode(errors="backslashreplace"))


def render(done: AnyTraining, footprint: Footprint) -> str:
    """The report of a training, as HTML."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["percent"] = lambda share, places=0: f"{share:.{places}%}"
    templates.globals.update(counted=counted)
    templates.globals.update(plot=plot, labels=done.model.labels, names=_CLASSIFIERS)
    templates.globals.update(badges=badges(done.model.labels), cost_columns=cost_columns)
    page, parts = (
        ("events", _of_events(done))
        if isinstance(done, EventTraining)
        else ("page", _of_windows(done))
    )
    return templates.get_template(f"{page}.html").render(
        mark=_MARK,
        done=done,
        model=done.model,
        recordings=len({clip.path for clip in done.clips}),
        passed_over=reading.files_passed_over(done.clips),
        changes=reading.changes(done.clips),
        footprint=footprint,
        sensors=describe(done.sensors),
        **parts,
    )


def _of_windows(done: Training) -> dict[str, object]:
    model = done.model
    validation = done.validation.get(model.classifier) if model.labels[1:] else None
    return {
        "advice": advice(done),
        "groups": done.held_out_groups(),
        "score": validation and validation.confusion,
        "matrix": validation and mistakes.matrix(validation, model.labels),
        "worst": validation and mistakes.worst_recordings(validation, done.clips),
        "spectra": spectra(done),
        "class_map": model.labels[1:] and class_map(done),
        "trend": done.alarm and trend(done.alarm, model.frontend.hop_s),
        "trade_off": validation and model.trees and trade_off(done),
        "trees": trees(model),
    }


def _of_events(done: EventTraining) -> dict[str, object]:
    return {
        "advice": event_advice(done),
        "outcomes": OUTCOMES,
        "short_name": short_name,
        "shows_path": events.shows_path(done),
        "overlays": events.overlays(done),
        "takes": list(events.cut_takes(done)),
        "undrawn_takes": events.undrawn_takes(done),
    }


def _is_report(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _MARK.encode() in file.read(200)
    except OSError:
        return False
