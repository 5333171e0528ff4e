"""A forest that finds no memory, on the real interpreter."""

import pytest

from pacini.compiler import bundle
from pacini.compiler.model.source import Setup
from pacini.compiler.target import Target
from support import micropython

BOOT = """
import json, sys, pacini_fw
pacini = pacini_fw.load("none")
try:
    pacini.set_classifier("forest")
except ValueError as error:
    refusal = str(error)
pacini.feed([0] * 1200)
left = [name for name in list(sys.modules) + dir(pacini_fw) if "model_forest" in name]
print(json.dumps([pacini.status()["classifier"], pacini.poll().best, refusal, left]))
"""


@pytest.mark.parametrize("runtime", ["micropython", "circuitpython"])
def test_a_forest_that_runs_out_changes_nothing_and_leaves_no_module(model, tmp_path, runtime):
    """CircuitPython's forest comes in several modules, of which the last runs out here."""
    model = model.model_copy(update={"classifier": "knn"})
    # MicroPython prefers the source that is installed below to these files.
    micropython.install(micropython.bundle(model, native=False).files, tmp_path)
    sources = bundle.build(model, Target(None, 0, runtime=runtime), Setup(), False).sources
    last = [name for name in sources if name.startswith("model_forest")][-1]
    sources[last] += "\nbytearray(1 << 28)\n"
    micropython.install({name: text.encode() for name, text in sources.items()}, tmp_path)
    name, best, refusal, left = micropython.answer(BOOT, tmp_path)
    assert (name, left) == ("knn", [])
    assert best in model.labels
    assert "no memory for the forest" in refusal
