"""From a window's features to a verdict. Start at `classifiers`.

The classifier `NAME` is the class that `NAME.py` calls `CLASSIFIER`: see `trained.py`.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def classifier_named(name: str) -> "Any":
    """Import a classifier's class on demand, so that unused classifiers take no heap."""
    module = __name__ + "." + name
    __import__(module)
    return sys.modules[module].CLASSIFIER
