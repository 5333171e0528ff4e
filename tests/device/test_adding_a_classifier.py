"""A copy of Pacini gains a classifier from two new files and one new name."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pacini
import pacini_fw

ON_THE_HOST = """
from typing import TYPE_CHECKING

from ..model import Model, Weights
from .base import ClassifierKind

if TYPE_CHECKING:
    from ..training.task import Task
    from ..training.windows import Windows


class Lookup(ClassifierKind):
    name = "lookup"
    title = "lookup by one feature"

    def fit(self, model: Model, task: "Task", windows: "Windows", settings: None) -> Model:
        feature = model.neighbours.whitening.inputs[0]
        values, classes = windows.values[:, feature], range(len(model.labels))
        means = tuple(round(values[windows.classes == label].mean()) for label in classes)
        return self.with_weights(model, Weights(inputs=(feature,), tables={"means": means}))


CLASSIFIER = Lookup()
"""

ON_THE_BOARD = """
from ..arrays import Words
from .trained import Classifier, Examples

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Lookup(Classifier):
    def __init__(self, tables: "dict[str, Any]", examples: Examples) -> None:
        super().__init__(tables, examples)
        self._feature, self._means = tables["inputs"][0], tables["means"]

    def classify(self, features: Words) -> int:
        value, means, best = features[self._feature], self._means, 0
        for label in range(len(means)):
            if abs(value - means[label]) < abs(value - means[best]):
                best = label
        self.percent = 77
        return best


CLASSIFIER = Lookup
"""

NAMES = "ClassifierName = Literal["
COMMANDS = """
import sys, pacini.cli
for line in sys.argv[1:]:
    pacini.cli.app([*line.split(), "--json"], standalone_mode=False)
"""


@pytest.mark.slow
def test_it_is_trained_validated_stored_and_run_on_a_board(fan, tmp_path):
    for package in (pacini, pacini_fw):
        copy = shutil.copytree(Path(package.__file__).parent, tmp_path / package.__name__)
    # The kernels stay where they are, so that numba finds what it has compiled of them.
    (copy / "kernels/__init__.py").write_text(
        f"__path__ = [{str(Path(pacini_fw.__file__).with_name('kernels'))!r}]\n"
    )
    shutil.copytree(Path(__file__).parents[2] / "boards", tmp_path / "pacini_boards")
    (tmp_path / "pacini/classifiers/lookup.py").write_text(ON_THE_HOST)
    (tmp_path / "pacini_fw/classify/lookup.py").write_text(ON_THE_BOARD)
    names = tmp_path / "pacini/model/definition.py"
    names.write_text(names.read_text().replace(NAMES, NAMES + '"lookup", '))
    for state in ("off", "fast"):
        shutil.copytree(fan / "test" / state, tmp_path / "data" / state)

    commands = (
        "train data -o m.pacini --classifier lookup --tree-features energy",
        "flash m.pacini --port virtual:board",
        "verify m.pacini data --port virtual:board",
        "export m.pacini -o out --board pico-circuitpython",
        "predict m.pacini data/fast/take1.csv",
    )
    out = subprocess.check_output([sys.executable, "-c", COMMANDS, *commands], cwd=tmp_path)
    trained, _, verified, _, *results = map(json.loads, out.splitlines())
    assert trained["validation"]["lookup"]["balanced_accuracy"] == 1
    assert verified["windows"] and not verified["mismatches"]
    assert {(result["best"], result["confidence"]) for result in results} == {("fast", 0.77)}
    assert any(b"Lookup" in path.read_bytes() for path in (tmp_path / "out").rglob("*.py"))
    assert "Lookup by one feature" in (tmp_path / "m.html").read_text()
