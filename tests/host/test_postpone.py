"""Small programs must behave alike on the real interpreter, with and without postponed methods."""

import json
import textwrap
from pathlib import Path

import pytest

from pacini.compiler.link.postpone import postponed
from pacini_fw import memory
from support import micropython

MEMORY = Path(memory.__file__).read_text()
SHAPES = """
    import math
    def _twice(value):
        return 2 * value
    class Shape:
        def __init__(self, size):
            self.size = size
        def name(self):
            return 'shape'
        def area(self):
            return _twice(math.floor(self.size))
    class Square(Shape):
        def __init__(self, size):
            super().__init__(size + 1)
        def name(self):
            return 'square ' + super().name()
"""
BUILD = "from .core import Square\ndef build():\n    return Square(1)\n"
START = """
import json
from package.core import let_go
def start():
    from package.building import build
    built = build()
    let_go('package.building')
    return built
"""


@pytest.fixture
def both(tmp_path):
    """Runs a program either way. Gives the common answer, and what is left of the core."""

    def run(program, core=SHAPES, building=BUILD, later="", offered=()):
        files = {"core": MEMORY + textwrap.dedent(core), "building": building, "later": later}
        files["later"] += "\ndef unload():\n    from .core import let_go\n"
        moved = postponed(files, "core", ["building"], dict(offered))
        answers = []
        for number, sources in enumerate((files, moved)):
            (folder := tmp_path / str(number) / "package").mkdir(parents=True)
            for name, source in (sources | {"__init__": ""}).items():
                (folder / f"{name}.py").write_text(source)
            said = micropython.run(f"{START}\n{program}\nprint(json.dumps(answer))", folder.parent)
            answers.append(json.loads(said))
        assert answers[0] == answers[1]
        return answers[0], moved["core"]

    return run


def test_constructors_come_and_go_with_the_file_that_builds(both):
    answer, core = both("answer = [start().size, start().size]")
    assert answer == [2, 2] and "def __init__" not in core


def test_an_override_moves_with_its_base_and_a_function_with_its_caller(both):
    later = "def describe(shape):\n    return [shape.name(), getattr(shape, 'area')()]\n"
    program = "shape = start()\nfrom package.later import describe\nanswer = describe(shape)"
    answer, core = both(program, later=later)
    assert answer == ["square shape", 4]
    assert not any(f"def {name}" in core for name in ("name", "area", "_twice"))


def test_a_function_that_only_another_file_imports_goes_there(both):
    later = "from .core import Square, _twice\ndef four():\n    return _twice(2)\n"
    answer, core = both("from package.later import four\nanswer = four()", later=later)
    assert answer == 4 and "_twice" not in core


def test_what_programs_are_offered_stays_in_subclasses_too(both):
    answer, core = both("answer = start().name()", offered={"Shape": "name"})
    assert answer == "square shape" and "def area" not in core


@pytest.mark.parametrize("first", ["import package.later", ""])
def test_a_file_that_stays_keeps_what_a_passing_one_lent_too(both, first):
    building = BUILD.replace("    return", "    import package.later\n    return")
    later = "from .core import Square\ndef another():\n    return Square(5)\n"
    program = f"{first}\nstart()\nfrom package.later import another\nanswer = another().size"
    assert both(program, building=building, later=later)[0] == 6


@pytest.mark.parametrize("kept", ["self.area", "lambda: self.area()", "Square"])
def test_what_a_constructor_keeps_for_later_outlives_it(both, kept):
    core = f"{SHAPES}\n    class Keeper(Shape):\n        def __init__(self, size):\n"
    core += f"            self.size, self.kept = size, {kept}\n"
    call = "kept(2).size + 1" if kept == "Square" else "kept() + 2"
    assert both(f"answer = start().{call}", core, BUILD.replace("Square", "Keeper"))[0] == 4


def test_a_method_that_reads_a_changing_global_stays_beside_it(both):
    core = """
        count = 0
        class Square:
            def __init__(self, _):
                global count
                count += 1
            def counted(self):
                return count
    """
    later = "def ask(shape):\n    return shape.counted()\n"
    program = "from package.later import ask\nstart()\nanswer = ask(start())"
    assert both(program, core, later=later)[0] == 2
