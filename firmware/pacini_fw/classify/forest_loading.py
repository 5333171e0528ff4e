"""Bringing a forest's generated code from flash, which many boards never need to do."""

import gc
import sys

from ..memory import let_go

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FOREST_MODULES = "pacini_fw.model_forest"


def vote_from(source: "Any") -> "Any":
    """Import the forest's function from the module named `source`, unless `source` is the function.

    May raise MemoryError.
    """
    if not isinstance(source, str):
        return source
    gc.collect()
    try:
        return __import__(source, None, None, ["forest"]).forest
    except MemoryError:
        # A forest may come in several modules, and those that did load would keep their memory.
        gc.collect()
        for name in [name for name in sys.modules if name.startswith(_FOREST_MODULES)]:
            let_go(name)
        gc.collect()
        raise
