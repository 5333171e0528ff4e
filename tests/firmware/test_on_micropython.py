"""The firmware on the real interpreter: as viper, as bytecode, as source, and stripped."""

import base64
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from pacini.compiler import bundle
from pacini.compiler.firmware import source_files
from pacini.compiler.model.source import Setup
from pacini.deploy.boards import find_board
from pacini_fw.features.stream import Stream
from support import micropython
from support.micropython import as_source
from support.scenarios import PLAY, scenario

BOARD_TESTS = Path(__file__).parent.parent / "board"


def running(module):
    """Code that runs the tests of one module in tests/board."""
    path = f"import sys; sys.path.insert(1, {str(BOARD_TESTS)!r})"
    return f"{path}; import {module}, run; run.run({module})"


@pytest.fixture(scope="module", params=["viper", "bytecode", "source", "stripped"])
def board(request, model, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "source":
        return as_source(model, folder)
    if request.param == "stripped":  # as CircuitPython gets it
        target = find_board("pico-circuitpython").target
        files = bundle.build(model, target, Setup(), False).files
        left_out = target.left_out | {"runtimes/courier", "runtimes/fast_line", "esp32_heap"}
        firmware = source_files(replace(target, runtime="micropython", left_out=left_out))
        return micropython.install(files | firmware, folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bundle, "USUAL_KINDS", set())  # The scenarios have every kind of feature.
        built = micropython.bundle(model, native=request.param == "viper")
    return micropython.install(built.files, folder)


def test_every_sum_equals_the_hosts(board):
    on_host = {"Stream": Stream, "scenarios": [scenario(seed) for seed in range(24)]}
    (board / "scenarios.txt").write_text(repr(on_host["scenarios"]))
    exec(PLAY, on_host)
    load = "import json, pacini_fw.service\n"
    load += "Stream = type(pacini_fw.load('none').pipeline.streams[0])\n"
    load += "try: import pacini_fw.building  # It has the constructors.\nexcept ImportError: pass\n"
    load += "scenarios = eval(open('scenarios.txt').read())"
    assert micropython.answer(load + PLAY + "print(json.dumps(seen))", board) == on_host["seen"]


def test_the_kernel_is_viper_wherever_it_can_be(board):
    kernel = micropython.run(
        "import pacini_fw; print(pacini_fw.load('none').status()['kernel'])", board
    )
    native = micropython.target().architecture and not board.name.startswith(
        ("bytecode", "stripped")
    )
    assert kernel.strip() == ("viper" if native else "portable")


def test_the_board_suite(board):
    assert micropython.run(running("library"), board) == "5 passed\n"


def test_the_loop_spares_the_heap(board):
    assert micropython.run(running("heap"), board) == "2 passed\n"


def test_the_board_suite_on_cpython(model, tmp_path):
    command = [sys.executable, "-c", running("library")]
    assert subprocess.check_output(command, cwd=as_source(model, tmp_path)) == b"5 passed\n"


def test_the_eco_loop_allocates_nothing(eco_model, tmp_path):
    micropython.install(micropython.bundle(eco_model).files, tmp_path)
    code = f"import sys; sys.path.append({str(BOARD_TESTS)!r}); import heap\n"
    code += "heap.test_the_sample_loop_allocates_nothing(); print('done')"
    assert micropython.run(code, tmp_path) == "done\n"


def converse(folder, *lines):
    code = "import pacini_fw\ntry: pacini_fw.load('none').run()\nexcept EOFError: pass"
    ready, *messages = map(json.loads, micropython.run(code, folder, "".join(lines)).splitlines())
    assert "ready" in ready
    return messages


def test_commands_as_people_type_them(board):
    *answers, status = converse(
        board, "  Classifier FOREST \r\n", "\n", "band 3  off y\r", "statz\x7fus\n"
    )
    assert answers == [{"ok": "classifier"}, {"ok": "band"}]
    assert status["classifier"] == "forest"
    assert [row[:5] for row in status["streams"][0]["bands"]] == ["01111", "01101", "01111"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("help", "stride NUMBER"),
        ("stride", "usage"),
        ("stride 5", "--features eco"),
        ("band 99 on", "no such band"),
        ("band 1 on w", "no such band"),
        ("band -1 maybe", "usage"),
        ("classifier svm", "forest, knn"),
        ("data 0 AAAA", "usage"),
        ("data 1 AAA=", "usage"),
        ("data 0 AAA=", "whole frames"),
        ("data 0 A", "padding"),
        ('teach "open', "usage"),
        ('teach "half \\ud83d"', "not valid Unicode"),
        ("undo", "nothing has been taught"),
        ("context street", "contexts are: none"),
        ("x" * 1000, "240 bytes"),
    ],
)
def test_a_bad_command_gets_an_error_and_the_loop_goes_on(board, line, words):
    _, error, status = converse(board, "replay on\n", line + "\n", "status\n")
    assert words in error["error"]
    assert status["ok"] == "status"


def test_an_emoji_in_jsons_escapes_is_stored_as_utf8(board):
    window = [f"data 0 {base64.b64encode(bytes(150)).decode()}\n"] * 16
    teach, forget = 'teach "\\ud83d\\udd27" 1\n', 'forget "\\ud83d\\udd27"\n'
    try:
        *_, status = converse(board, "replay on\n", teach, *window, "status\n")
        assert status["taught"] == {"🔧": 1} and "🔧".encode() in (board / "none").read_bytes()
    finally:
        assert converse(board, forget) == [{"ok": "forget"}]


def test_a_result_comes_before_the_answer_to_the_data_that_caused_it(board):
    data = f"data 0 {base64.b64encode(bytes(150)).decode()}\n"
    *_, result, answer = converse(board, "replay on\n", "features on\n", *[data] * 16)
    assert answer == {"ok": "data", "counts": 75}
    assert set(result) == {"t", "best", "label", "confidence", "anomaly", "bands_on", "features"}
