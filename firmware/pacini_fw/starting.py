"""The steps that bring a new `Pacini` into service. They run once, so a board then frees them."""

import sys

from . import limits
from .pipeline import Pipeline
from .teaching import file_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .engine import Pacini
    from .teaching.media import Medium


def pipeline_for(model: "dict[str, Any]") -> Pipeline:
    """The pipeline that does the model's job."""
    if model["metered"]:
        from .metered_pipeline import MeteredPipeline

        return MeteredPipeline(model)
    if model["watch"]:
        from .watch_pipeline import WatchPipeline

        return WatchPipeline(model)
    if model["job"] != "events":
        return Pipeline(model)
    from .event_pipeline import EventPipeline

    return EventPipeline(model)


def start(pacini: "Pacini", model: "dict[str, Any]", medium: "Medium | str") -> None:
    """Apply the model's settings, open its sensors, and load what else it needs from the start.

    The board can classify without its forest and its taught examples, so those are loaded last.
    """
    pipeline = pacini.pipeline
    pipeline.choose(pipeline.classifiers.name, None)
    if model["smooth"]:
        pacini.set_smoothing(model["smooth"])
    if model["stride"] > 1:
        pacini.set_stride(model["stride"])
    if model["regulate"]:
        pacini.set_regulation(True)
    if model["sensors"]:
        from .sensors.sampler import Sampler

        pacini.sampler = Sampler(model["sensors"], pipeline.take, pipeline.resume, pacini.report)
        pacini.listening = True
    if pipeline.classifiers.name != (wanted := model["classifier"]):
        try:
            pacini.set_classifier(wanted, is_starting=True)
        except (ValueError, MemoryError):
            pacini.report_shortage(f"the {wanted} does not fit, so nearest neighbours stand in")
    # Teaching and the commands load at first use, unless a sensor's buffer would overflow then.
    is_hurried = pacini.sampler is not None and pacini.sampler.buffer_ms < limits.LOADING_MS
    pacini.loads_ahead = is_hurried or sys.implementation.name == "circuitpython"
    if model["job"] == "alarm" or (model["watch"] and model["watch"]["velocity_limit"]):
        _start_watch(pacini)
    is_carrying = pacini.watch and pacini.watch.carried
    if isinstance(medium, str):  # A power cut may have left only the file's fresh copy.
        stored_bytes = max(file_size(medium), file_size(medium + ".new"))
    else:
        stored_bytes = medium.size()
    pacini.had_lessons = stored_bytes > 0
    if is_carrying or pacini.had_lessons or (pacini.loads_ahead and pacini.has_teaching):
        _recall_lessons(pacini)


def _start_watch(pacini: "Pacini") -> None:
    try:
        from .watching.watch import Watch

        pacini.watch = Watch(pacini.watch_tables, pacini.pipeline, pacini.report)
        pacini.watch_tables = None
    except MemoryError:
        pacini.report_shortage("there is no memory to watch a machine")


def _recall_lessons(pacini: "Pacini") -> None:
    """Load the taught examples, and the learner if any state is known to be healthy."""
    try:
        teacher = pacini.teacher
    except ValueError as error:
        pacini.report_shortage(str(error))
        return
    is_wanted = pacini.watch and (pacini.watch.carried or pacini.loads_ahead)
    has_begun = teacher.store.is_marked and (pacini.watch or pacini.watch_tables)
    if is_wanted or has_begun or teacher.state_lessons():
        from .controls.lessons import load_learner

        try:
            load_learner(pacini)
        except ValueError as error:
            pacini.report_shortage(str(error))
    if teacher.left_out() != 0:
        pacini.report_shortage("not all taught examples fit; they stay in the store, unused")
