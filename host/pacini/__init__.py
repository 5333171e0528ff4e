"""Teach a MicroPython or CircuitPython board to tell vibrations and sounds apart.

For example:

    trained = pacini.train(pacini.load_recordings("data"))
    pacini.export(trained.model, "for-board")
"""

from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING

from pacini_fw import __version__ as __version__

if TYPE_CHECKING:
    from .errors import PaciniError as PaciniError
    from .jobs.states.scoring import Evaluation as Evaluation
    from .library.compiling import compile_pipeline as compile_pipeline
    from .library.features import Features as Features
    from .library.models import Prediction as Prediction
    from .library.models import evaluate as evaluate
    from .library.models import evaluate_alarm as evaluate_alarm
    from .library.models import evaluate_events as evaluate_events
    from .library.models import export as export
    from .library.models import load as load
    from .library.models import predict as predict
    from .library.models import save as save
    from .library.models import trend as trend
    from .library.recordings import from_array as from_array
    from .library.recordings import load_recordings as load_recordings
    from .library.training import Trained as Trained
    from .library.training import train as train
    from .library.windows import cut_windows as cut_windows
    from .model import Model as Model
    from .recordings.recording import Take as Take
    from .training.options import TrainOptions as TrainOptions
else:
    # The command line imports this package too, and must not wait for scikit-learn.
    _HOMES = {
        ".errors": ("PaciniError",),
        ".jobs.states.scoring": ("Evaluation",),
        ".library.compiling": ("compile_pipeline",),
        ".library.features": ("Features",),
        ".library.models": (
            "Prediction",
            "evaluate",
            "evaluate_alarm",
            "evaluate_events",
            "export",
            "load",
            "predict",
            "save",
            "trend",
        ),
        ".library.recordings": ("from_array", "load_recordings"),
        ".library.training": ("Trained", "train"),
        ".library.windows": ("cut_windows",),
        ".model": ("Model",),
        ".recordings.recording": ("Take",),
        ".training.options": ("TrainOptions",),
    }
    __all__ = sorted(["__version__", *chain.from_iterable(_HOMES.values())])

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
