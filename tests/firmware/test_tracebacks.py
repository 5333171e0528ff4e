"""A traceback from the real interpreter names functions and lines of the exported source."""

import ast
import re

import pytest

from pacini.compiler.export import export
from pacini.device import checks
from pacini.device.ports import connect
from pacini.device.repl import BoardError, borrowed
from support import micropython

PROGRAM = """
import sys
sys.path.insert(0, "lib")
import pacini_fw
pacini = pacini_fw.load("examples.bin")
try:
    pacini.{call}
except Exception as error:
    sys.print_exception(error)
"""
FRAME = re.compile(r'File "(\w+\.py)", line (\d+), in (\w+)')


def function_and_line(source, number):
    """The name of the innermost function that holds a line, and the line's text."""
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    holding = [one.name for one in functions if one.lineno <= number <= one.end_lineno]
    return holding[-1], source.splitlines()[number - 1].strip()


@pytest.mark.parametrize(
    ("call", "function", "text"),
    [
        ("feed([1, 2])", "_take", "raise ValueError(f'give whole frames of {len(self._scales["),
        ("set_classifier('x')", "set_classifier", "raise ValueError('the classifiers are '"),
        ("teach('a', 999)", "_checked", "raise ValueError(f'one teaching takes 1 to"),
    ],
)
def test_each_frame_is_found_in_the_exported_source(model, tmp_path, call, function, text):
    export(micropython.bundle(model), tmp_path)
    frames = FRAME.findall(micropython.run(PROGRAM.format(call=call), tmp_path))
    found = [
        function_and_line((tmp_path / "pacini_source" / file).read_text(), int(number))
        for file, number, _ in frames
    ]
    assert [name for name, _ in found] == [name for _, _, name in frames]
    assert found[0][0] == call.partition("(")[0]
    assert found[-1][0] == function and found[-1][1].startswith(text)
    assert [path.name for path in (tmp_path / "lib").rglob("*.py")] == ["__init__.py"]


@pytest.mark.parametrize("is_blank", [False, True])
def test_flash_writes_the_source_of_what_it_installed(pacini, model_file, tmp_path, is_blank):
    port, given = f"virtual:{tmp_path}/board", () if is_blank else (model_file,)
    flashed = pacini("flash", *given, "--port", port, "--source", tmp_path)
    assert flashed.status == 0, flashed.err
    with connect(port) as transport, borrowed(transport) as repl:
        frames = FRAME.findall(repl.run(PROGRAM.format(call="set_classifier('x')")))
    found = [
        function_and_line((tmp_path / "pacini_source" / file).read_text(), int(number))[0]
        for file, number, _ in frames
    ]
    assert found == [name for _, _, name in frames] and found[-1] == "set_classifier"


def test_a_fault_in_the_code_is_placed_and_not_blamed_on_the_pins():
    traceback = '  File "engine.py", line 7, in classify\r\n'
    traceback += "AttributeError: 'array' object has no attribute 'index'"
    with pytest.raises(checks.CodeError) as caught, checks._blaming_the_code():
        raise BoardError(traceback)
    assert "in classify" in str(caught.value) and "pins" not in str(caught.value)


def test_the_virtual_board_says_that_it_has_no_pins(pacini, model_file):
    done = pacini("flash", model_file, "--port", "virtual", "--board", "pico")
    assert done.refused("virtual board has no pins")
