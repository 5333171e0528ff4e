"""From a window's features to a verdict. Start at `classifiers`.

The classifier `NAME` is the class that `NAME.py` calls `CLASSIFIER`: see `trained.py`.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def classifier_named(name: str) -> "Any":
    """Only the classifiers that a model has get imported, to spare the heap."""
    __import__("pacini_fw.classify." + name)
    return sys.modules["pacini_fw.classify." + name].CLASSIFIER
