"""Changing how a running pipeline classifies."""

from .. import headroom, limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..pipeline import Pipeline


class Settings:
    """The methods of `Pacini` that change a setting. A refused change raises ValueError."""

    def __init__(self, pipeline: "Pipeline") -> None:
        self._pipeline: Pipeline = pipeline

    def set_classifier(self, name: str, is_starting: bool = False) -> None:
        """Use the classifier of that name. Loading it must leave room to work in."""
        pipeline, spare_bytes = self._pipeline, headroom.WORKING_BYTES
        if name != pipeline.classifiers.name and name not in (held := pipeline.classifiers.by_name):
            raise ValueError("the classifiers are " + (", ".join(sorted(held)) or "none"))
        if is_starting:
            spare_bytes = headroom.BOOT_BYTES + headroom.TEACHING_BYTES
        try:
            with headroom.Headroom(0 if pipeline.classifiers.is_loaded(name) else spare_bytes):
                pipeline.choose(name, None if pipeline.detecting else pipeline.context)
        except MemoryError:
            raise ValueError(f"no memory for the {name}; train with --classifier {name}")
        pipeline.flags.release()

    def set_context(self, name: "str | None") -> None:
        """Use the tree of the context of that name; or, for None, recognise the context."""
        if name is not None and name not in self._pipeline.contexts:
            raise ValueError("the contexts are: " + (", ".join(self._pipeline.contexts) or "none"))
        context = None if name is None else self._pipeline.contexts.index(name)
        self._pipeline.choose(self._pipeline.classifiers.name, context)

    def set_sensitivity(self, factor: float) -> None:
        """Multiply each result's `anomaly` by 0.1 to 10: the higher, the sooner it is unknown."""
        least, most = limits.LEAST_SENSITIVITY, limits.MOST_SENSITIVITY
        if not least <= factor <= most:
            raise ValueError(f"the sensitivity must be from {least} to {most}")
        self._pipeline.classifiers.scale_anomaly(round(100 * factor))
        self._pipeline.set_flags()

    def set_band(self, n: int, on: bool, channel: "str | None" = None) -> None:
        """Hold band `n` on or off, on the named channel or on all."""
        if self._pipeline.gives_events:
            raise ValueError("the gate switches the bands of a model of events")
        places, first = [], 0
        for stream in self._pipeline.streams:
            for name in stream.channels:
                if channel in (None, name) and 0 <= n < stream.bank.width:
                    places.append(first + n)
                first += stream.bank.width
        if not places:
            raise ValueError("no such band or channel; status lists them")
        self._pipeline.flags.hold(places, on)

    def set_stride(self, n: int) -> None:
        """Keep only every `n`th band on, and end any regulation."""
        self._check_stride(n)
        self._pipeline.flags.use_stride(n)
        self._pipeline.regulator = None

    def set_regulation(self, on: bool) -> None:
        """Let the stride follow how stable the results are, from the model's own stride up."""
        pipeline = self._pipeline
        pipeline.regulator = None
        if on:
            self._check_stride(2)
            from ..features.regulation import Regulator

            most_stride = min(stream.pooled for stream in pipeline.streams) // 10
            pipeline.regulator = Regulator(pipeline.least_stride, most_stride, pipeline.window_hops)
        pipeline.flags.use_stride(pipeline.least_stride)

    def set_smoothing(self, windows: int) -> None:
        """Give a result only when a new label has lasted for `windows`. 0 gives every result."""
        if windows and self._pipeline.gives_events:
            raise ValueError("events are not smoothed: each is reported once")
        self._pipeline.smoother = None
        if windows > 0:
            from ..classify.smoothing import Smoother

            self._pipeline.smoother = Smoother(windows)

    def _check_stride(self, stride: int) -> None:
        most_stride = min(stream.pooled for stream in self._pipeline.streams) + 1
        if most_stride == 1 and stride != 1:
            raise ValueError("a stride needs a model trained with --features eco")
        if not 1 <= stride <= most_stride:
            raise ValueError(f"the stride must be from 1 to {most_stride}")
