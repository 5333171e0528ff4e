"""Teach a MicroPython or CircuitPython board to tell vibrations and sounds apart.

For example:

    trained = pacini.train(pacini.load_recordings("data"))
    pacini.export(trained.model, "for-board")
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pacini_fw import __version__

if TYPE_CHECKING:
    from .errors import PaciniError
    from .jobs.states.scoring import Evaluation
    from .library.compiling import compile_pipeline
    from .library.features import Features
    from .library.models import (
        Prediction,
        evaluate,
        evaluate_alarm,
        evaluate_events,
        export,
        load,
        predict,
        save,
    )
    from .library.recordings import from_array, load_recordings
    from .library.training import Trained, train
    from .library.windows import cut_windows
    from .model import Model
    from .recordings.recording import Take
    from .training.options import TrainOptions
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
        ),
        ".library.recordings": ("from_array", "load_recordings"),
        ".library.training": ("Trained", "train"),
        ".library.windows": ("cut_windows",),
        ".model": ("Model",),
        ".recordings.recording": ("Take",),
        ".training.options": ("TrainOptions",),
    }

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Evaluation",
    "Features",
    "Model",
    "PaciniError",
    "Prediction",
    "Take",
    "TrainOptions",
    "Trained",
    "__version__",
    "compile_pipeline",
    "cut_windows",
    "evaluate",
    "evaluate_alarm",
    "evaluate_events",
    "export",
    "from_array",
    "load",
    "load_recordings",
    "predict",
    "save",
    "train",
]
