"""Small packages, joined and as they are, must behave alike on the real interpreter."""

import json
import textwrap

import pytest

from pacini.compiler.link.join import Joiner
from pacini.compiler.link.names import JoinError
from support import micropython

FILES = {"__init__": "__init__", "late": "extra", "helper": "extra", "chip": "chip", "twin": "twin"}
INIT = """
    def main():
        from .app import run
        return run()
"""
SHOW = """
import json, sys, package
answer = package.main()
print(json.dumps([answer, sorted(name[8:] for name in sys.modules if name[:8] == "package.")]))
"""


def package(**modules):
    """Two underscores in a name stand for a slash."""
    sources = {name.replace("__", "/"): text for name, text in modules.items()}
    folders = {name.rpartition("/")[0] for name in sources} - {""}
    sources |= {f"{folder}/__init__": "" for folder in folders} | {"__init__": INIT}
    return {name: textwrap.dedent(text) for name, text in sources.items()}


def joined(sources):
    """Each module that FILES does not name goes to the file `core`."""
    return Joiner(sources, ["__init__"]).files({name: FILES.get(name, "core") for name in sources})


def outcome(sources, folder):
    """What `run` in the module `app` returns, and the modules that were loaded by then."""
    for name, source in sources.items():
        (path := folder / "package" / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
    return json.loads(micropython.run(SHOW, folder))


@pytest.fixture
def both(tmp_path):
    """Runs a package either way. Gives the common answer, and the files that it loaded."""

    def run(**modules):
        sources = package(**modules)
        apart, _ = outcome(sources, tmp_path / "apart")
        together, loaded = outcome(joined(sources), tmp_path / "joined")
        assert together == apart
        return together, loaded

    return run


def test_namesakes_in_two_modules_stay_apart(both):
    twin = """
        _TABLE = [{0!r}]
        def _first(): return _TABLE[0]
        class Thing:
            def name(self): return _first()
    """
    app = """
        from . import left
        from .right import Thing
        from .left import Thing as Other
        def run(): return [left.Thing().name(), Thing().name(), Other().name()]
    """
    answer, loaded = both(app=app, left=twin.format("l"), right=twin.format("r"))
    assert (answer, loaded) == (["l", "r", "l"], ["core"])


def test_so_do_those_of_two_modules_with_one_name(both):
    app = """
        from .a import window
        from .b.window import slide
        def run(): return [window.slide(), slide()]
    """
    modules = {f"{folder}__window": f"def slide(): return {folder!r}" for folder in "ab"}
    assert both(app=app, **modules)[0] == ["a", "b"]


def test_a_new_name_takes_none_that_is_in_use(both):
    app = """
        from . import left, right
        def left_name(): return "app"
        def run():
            right_name = "variable"
            return [left.name(), right.name(), left_name(), right_name]
    """
    modules = {name: f"def name(): return {name!r}" for name in ("left", "right")}
    assert both(app=app, **modules)[0] == ["left", "right", "app", "variable"]


def test_a_definition_hides_no_builtin_or_import_of_another_module(both):
    app = """
        from math import floor
        from . import odd
        def run(): return [abs(-2), floor(2.5), odd.abs(-2), odd.floor(2.5)]
    """
    odd = """
        def abs(_): return "mine"
        def floor(_): return "mine too"
    """
    assert both(app=app, odd=odd)[0] == [2, 2, "mine", "mine too"]


def test_variables_and_members_hide_globals_as_before(both):
    app = """
        from . import tools
        from .tools import LIMIT, scale
        class Box:
            before = LIMIT
            LIMIT = LIMIT - 6
            doubled = 2 * LIMIT
            def scale(self): return scale(LIMIT)
        def argument(scale, LIMIT=LIMIT): return [scale, LIMIT, tools.scale(1)]
        def caught():
            try:
                raise ValueError("text")
            except ValueError as scale:
                return str(scale)
        def run():
            members = [Box.before, Box.doubled, Box().scale()]
            return members + [argument(5), caught(), (lambda LIMIT: LIMIT)(0)]
    """
    tools = """
        LIMIT = 7
        def scale(value): return 10 * value
    """
    assert both(app=app, tools=tools)[0] == [7, 2, 70, [5, 7, 10], "text", 0]


def test_a_comprehensions_variable_hides_a_global_only_there(both):
    app = """
        from .tools import size
        def run(): return [[size for size in (1, 2)], size(), [size() for _ in (1,)]]
    """
    assert both(app=app, tools="def size(): return 9")[0] == [[1, 2], 9, [9]]


def test_constants_are_written_out_but_not_one_that_changes(both):
    app = """
        from . import numbers
        from .numbers import MASK
        def run(): return [MASK, numbers.LOW ** 2, numbers.tick(), numbers.tick()]
    """
    numbers = """
        from micropython import const
        BITS = const(4)
        LOW, HIGH = -3, 3
        MASK = const((1 << BITS) - 1)
        count = 0
        def tick():
            global count
            count += 1
            return count
    """
    assert both(app=app, numbers=numbers)[0] == [15, 9, 1, 2]
    assert "MASK" not in joined(package(app=app, numbers=numbers))["core"]


def test_what_nothing_uses_is_left_out():
    app = "from .tools import used, spare\ndef run(): return used()"
    tools = "import heavy\ndef used(): pass\ndef spare(): return heavy.thing"
    core = joined(package(app=app, tools=tools))["core"]
    assert "def used" in core and "spare" not in core and "heavy" not in core


@pytest.mark.parametrize("is_wanted", [False, True])
def test_a_file_is_loaded_at_its_first_use_and_shares_the_cores_objects(both, is_wanted):
    app = f"""
        from .shared import notes
        def run():
            notes.append("app")
            if bool({is_wanted}):
                from .late import add
                add()
            return notes
    """
    late = """
        from .shared import notes
        from .helper import word
        def add(): notes.append(word())
    """
    modules = {"app": app, "late": late, "shared": "notes = []", "helper": "def word(): return 'x'"}
    assert both(**modules) == (
        (["app", "x"], ["core", "extra"]) if is_wanted else (["app"], ["core"])
    )
    assert "def word" in joined(package(**modules))["extra"]


def test_a_module_that_touches_hardware_runs_once_and_only_when_imported(both):
    app = """
        from .shared import notes
        def start():
            from . import chip
            return chip.DRIVER()
        def run():
            notes.append("before")
            return [start(), start(), notes]
    """
    chip = """
        import math
        from .shared import notes
        notes.append("loaded")
        if notes:
            def DRIVER(): return math.floor(1.5)
    """
    answer, _ = both(app=app, chip=chip, shared="notes = []")
    assert answer == [1, 1, ["before", "loaded"]]


def test_such_a_module_may_build_on_one_in_another_file(both):
    """As a driver that `record` asks for does on the model's own."""
    app = """
        def run():
            from .chip import Chip
            from .late import other
            return [other().name(), isinstance(other(), Chip)]
    """
    late = """
        def other():
            from . import twin
            return twin.Twin()
    """
    twin = """
        from .chip import Chip
        class Twin(Chip):
            def name(self): return "twin of a " + Chip.name(self)
    """
    chip = "class Chip:\n def name(self): return 'chip'"
    assert both(app=app, late=late, twin=twin, chip=chip)[0] == ["twin of a chip", True]


def test_an_import_of_a_module_that_was_left_out_fails_only_when_it_is_reached(both):
    app = """
        def run():
            try:
                from .absent import thing
            except ImportError:
                return "absent"
            return thing
    """
    assert both(app=app)[0] == "absent"


def test_an_override_runs_in_place_of_its_bases_method_even_from_another_file(both):
    app = """
        from .base import Base
        def run():
            from .late import Special
            return [Base().describe(), Special().describe()]
    """
    base = """
        class Base:
            def name(self): return "base"
            def describe(self): return self.name()
    """
    late = """
        from .base import Base
        class Special(Base):
            def name(self): return "special " + super().name()
    """
    assert both(app=app, base=base, late=late)[0] == ["base", "special base"]


def test_mixins_keep_their_own_private_attributes(both):
    app = """
        class Counting:
            def count(self): self._count = 1
        class Naming:
            def name(self): self._name = "one"
        class Both(Counting, Naming):
            pass
        def run():
            both = Both()
            both.count()
            both.name()
            return sorted(both.__dict__.items())
    """
    assert both(app=app)[0] == [["_count", 1], ["_name", "one"]]


def test_a_method_that_is_only_looked_up_by_name_is_there(both):
    app = """
        class Thing:
            def spare(self): return "found"
        def run(): return [hasattr(Thing(), "spare"), getattr(Thing(), "sp" + "are")()]
    """
    assert both(app=app)[0] == [True, "found"]


def test_a_statement_at_the_top_may_change_a_table(both):
    app = """
        from . import filling
        from .table import T
        def run(): return sorted(T.items())
    """
    filling = "from .table import T\nT['b'] = 2"
    assert both(app=app, filling=filling, table="T = {}\nT['a'] = 1")[0] == [["a", 1], ["b", 2]]


def test_a_try_at_the_top_runs_as_written(both):
    app = """
        from .other import speed as other_speed
        try:
            import no_such_module
            speed = 2
        except ImportError as error:
            speed = 1
            why = type(error).__name__
        def run(): return [speed, why, other_speed()]
    """
    other = "error = 'mine'\ndef speed(): return error"
    assert both(app=app, other=other)[0] == [1, "ImportError", "mine"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("def run(): return tools.count", "`tools.count` changes as the program runs"),
        ("def run(): tools.LIMIT = 2", "`tools.LIMIT` changes as the program runs"),
        ("def run(): return hasattr(tools, 'tick')", "`tools` is a module"),
        ("from .tools import *", "`import *` cannot be joined"),
        ("def run(): from .helper import word as tools", "`tools` also stands for something else"),
        ("from time import time", "`time` also stands for something else"),
    ],
)
def test_what_joining_would_change_is_refused_with_its_place(line, complaint):
    tools = """
        import time
        LIMIT = count = 0
        def tick():
            global count
            count += 1
    """
    app = f'"""A docstring."""\nfrom . import tools\n{line}'
    with pytest.raises(JoinError) as refusal:
        joined(package(tools=tools, helper="def word(): pass", app=app))
    assert str(refusal.value).startswith(f"app.py, line 3: {complaint}")


def test_a_definition_may_go_to_a_later_file_than_its_module(tmp_path):
    tools = """
        notes = []
        def often(): notes.append("often")
        def seldom(): notes.append("seldom")
    """
    app = """
        from .tools import notes, often
        def run():
            often()
            from .tools import seldom
            seldom()
            return notes
    """
    sources = package(app=app, tools=tools)
    homes = {name: FILES.get(name, "core") for name in sources} | {"tools:seldom": "extra"}
    files = Joiner(sources, ["__init__"]).files(homes)
    assert "def seldom" in files["extra"] and "def seldom" not in files["core"]
    assert outcome(files, tmp_path) == [["often", "seldom"], ["core", "extra"]]


@pytest.mark.parametrize(
    "state", ["count = 0\ndef add():\n global count\n count += 1", "def add(): pass\nadd = add"]
)
def test_a_module_whose_names_change_stays_in_one_piece(state):
    sources = package(app="from .state import add\ndef run(): add()", state=state)
    assert [part for part in Joiner(sources, ["__init__"]).parts if "state" in part] == ["state"]


def test_a_module_that_is_missing_is_named():
    with pytest.raises(JoinError, match=r"There is no acme\.py"):
        joined(package(app="") | {"__init__": "from . import acme"})
