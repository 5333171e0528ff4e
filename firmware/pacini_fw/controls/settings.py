"""Changing how a running pipeline classifies. A refused change raises ValueError."""

from .. import headroom, limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..pipeline import Pipeline


def set_classifier(pipeline: "Pipeline", name: str, is_starting: bool = False) -> None:
    """Use the classifier of that name. If it must be loaded, it has to leave room to work in."""
    spare_bytes = headroom.WORKING_BYTES
    if is_starting:
        spare_bytes = headroom.BOOT_BYTES + headroom.TEACHING_BYTES
    try:
        with headroom.Headroom(0 if pipeline.classifiers.is_loaded(name) else spare_bytes):
            pipeline.choose(name, None if pipeline.detecting else pipeline.context)
    except MemoryError:
        raise ValueError(f"no memory for the {name}; train with --classifier {name}")
    pipeline.flags.release()


def set_context(pipeline: "Pipeline", name: "str | None") -> None:
    """Use the tree of the context of that name; or, for None, recognise the context."""
    if name is not None and name not in pipeline.contexts:
        raise ValueError("the contexts are: " + (", ".join(pipeline.contexts) or "none"))
    context = None if name is None else pipeline.contexts.index(name)
    pipeline.choose(pipeline.classifiers.name, context)


def set_sensitivity(pipeline: "Pipeline", factor: float) -> None:
    """Multiply each result's `anomaly` by the factor."""
    if not limits.LEAST_SENSITIVITY <= factor <= limits.MOST_SENSITIVITY:
        raise ValueError(
            f"the sensitivity must be from {limits.LEAST_SENSITIVITY} to {limits.MOST_SENSITIVITY}"
        )
    pipeline.classifiers.set_sensitivity(round(100 * factor))


def set_band(pipeline: "Pipeline", band: int, on: bool, channel: "str | None") -> None:
    """Hold a band on or off, on the named channel or on all."""
    if pipeline.gives_events:
        raise ValueError("the gate switches the bands of a model of events")
    places, first = [], 0
    for stream in pipeline.streams:
        for name in stream.channels:
            if channel in (None, name) and 0 <= band < stream.bank.width:
                places.append(first + band)
            first += stream.bank.width
    if not places:
        raise ValueError("no such band or channel; status lists them")
    pipeline.flags.hold(places, on)


def set_stride(pipeline: "Pipeline", stride: int) -> None:
    """Keep only every `stride`th band on, and end any regulation."""
    _check_stride(pipeline, stride)
    pipeline.flags.set_stride(stride)
    pipeline.regulator = None


def set_regulation(pipeline: "Pipeline", on: bool) -> None:
    """Start or stop regulating the stride. Either way it goes back to the model's own stride."""
    pipeline.regulator = None
    if on:
        from ..features.regulation import Regulator

        _check_stride(pipeline, 2)
        most_stride = min(stream.pooled for stream in pipeline.streams) // 10
        pipeline.regulator = Regulator(pipeline.least_stride, most_stride, pipeline.window_hops)
    pipeline.flags.set_stride(pipeline.least_stride)


def set_smoothing(pipeline: "Pipeline", windows: int) -> None:
    """Queue only the changes that last for that many windows; or, for 0, every verdict."""
    if windows and pipeline.gives_events:
        raise ValueError("events are not smoothed: each is reported once")
    pipeline.smoother = None
    if windows > 0:
        from ..classify.smoothing import Smoother

        pipeline.smoother = Smoother(windows)


def _check_stride(pipeline: "Pipeline", stride: int) -> None:
    most_stride = min(stream.pooled for stream in pipeline.streams) + 1
    if most_stride == 1 and stride != 1:
        raise ValueError("a stride needs a model trained with --features eco")
    if not 1 <= stride <= most_stride:
        raise ValueError(f"the stride must be from 1 to {most_stride}")
