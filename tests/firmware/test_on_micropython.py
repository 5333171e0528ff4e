"""The firmware on the real interpreter: as viper, as bytecode and as source."""

import base64
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pacini_fw
from pacini.compiler import bundle
from pacini.compiler.source import model_source
from pacini.compiler.trees import trees_source
from support import build, micropython
from support.extremes import extreme_signal

BOARD_TESTS = Path(__file__).parent.parent / "board"
RUN_BOARD_TESTS = f"""
import sys
sys.path.insert(1, {str(BOARD_TESTS)!r})
import library, run
run.run(library)
"""

# Any Python runs this alike: every sum and feature, after each piece of a scenario.
PLAY = """
import json
from array import array
from pacini_fw.stream import Stream
seen = []
for arguments, pieces in scenarios:
    stream = Stream(**arguments)
    for switch, samples in pieces:
        stream.switch(*switch)
        counts, at = array("h", samples), 0
        while at < len(counts):
            at = stream.feed(counts, at, len(counts))
        seen.append([list(stream.window.hop), list(stream.window.total), list(stream.features)])
"""


def as_source(model, folder):
    package = shutil.copytree(Path(pacini_fw.__file__).parent, folder / "pacini_fw")
    (package / "model.py").write_text(model_source(model))
    names = model.frontend.feature_names()
    (package / "trees.py").write_text(trees_source(model.forest, model.labels, names))
    return folder


@pytest.fixture(scope="module", params=["viper", "bytecode", "source"])
def board(request, model, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "source":
        return as_source(model, folder)
    built = bundle.build(model, micropython.target(native=request.param == "viper"))
    return micropython.install(built.files, folder)


def scenario(seed):
    random = np.random.default_rng(seed)
    channels, bands = int(random.integers(1, 5)), int(random.choice([2, 5, 100]))
    features = str(random.choice(["default", "eco", "f"]))
    arguments = build.arguments(
        channels,
        rate_hz=int(random.choice([200, 8000])),
        hop=int(random.integers(4, 200)),
        hops=int(random.integers(1, 4)),
        features=features,
        bands=bands,
        offset=features != "eco",
        averaging=str(random.choice(["sum", "exponential"])),
    )
    if features == "eco" and seed % 2:
        arguments["edges"] = (-12000, -9000, 0) * channels
    pieces = np.split(extreme_signal(seed, 800, channels), np.sort(random.integers(0, 800, 7)))
    switches = random.integers(0, [channels, bands + 1, 4], (8, 3)).tolist()
    return arguments, [
        ((channel, band, on > 0), piece.ravel().tolist())
        for (channel, band, on), piece in zip(switches, pieces, strict=True)
    ]


def test_every_sum_equals_the_hosts(board):
    on_host = {"scenarios": [scenario(seed) for seed in range(24)]}
    (board / "scenarios.json").write_text(json.dumps(on_host["scenarios"]))
    exec(PLAY, on_host)
    load = "import json; scenarios = json.load(open('scenarios.json'))"
    assert micropython.answer(load + PLAY + "print(json.dumps(seen))", board) == on_host["seen"]


def test_the_kernel_is_viper_wherever_it_can_be(board):
    kernel = micropython.run("import pacini_fw; print(pacini_fw.load().status()['kernel'])", board)
    native = micropython.target().architecture and not board.name.startswith("bytecode")
    assert kernel.strip() == ("viper" if native else "portable")


def test_the_board_suite(board):
    assert micropython.run(RUN_BOARD_TESTS, board) == "6 passed\n"


def test_the_board_suite_on_cpython(model, tmp_path):
    command = [sys.executable, "-c", RUN_BOARD_TESTS]
    assert subprocess.check_output(command, cwd=as_source(model, tmp_path)) == b"6 passed\n"


def test_the_eco_loop_allocates_nothing(eco_model, tmp_path):
    micropython.install(bundle.build(eco_model, micropython.target()).files, tmp_path)
    code = f"import sys; sys.path.append({str(BOARD_TESTS)!r}); import library\n"
    code += "library.test_the_sample_loop_allocates_nothing(); print('done')"
    assert micropython.run(code, tmp_path) == "done\n"


def converse(folder, *lines):
    code = "import pacini_fw\ntry: pacini_fw.load().run()\nexcept EOFError: pass"
    ready, *messages = map(json.loads, micropython.run(code, folder, "".join(lines)).splitlines())
    assert "ready" in ready
    return messages


def test_commands_as_people_type_them(board):
    *answers, status = converse(
        board, "  Classifier FOREST \r\n", "\n", "band 3  off y\r", "statz\x7fus\n"
    )
    assert answers == [{"ok": "classifier"}, {"ok": "band"}]
    assert status["classifier"] == "forest"
    assert status["streams"][0]["bands"] == ["01111", "01101", "01111"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("help", "stride NUMBER"),
        ("stride", "usage"),
        ("stride 5", "--features eco"),
        ("band 9 on", "no such band"),
        ("band 1 on w", "no such band"),
        ("band -1 maybe", "usage"),
        ("classifier svm", "forest, knn"),
        ("data 0 AAAA", "usage"),
        ("data 1 AAA=", "usage"),
        ("data 0 AAA=", "whole frames"),
        ("data 0 A", "padding"),
        ("x" * 1000, "240 bytes"),
    ],
)
def test_a_bad_command_gets_an_error_and_the_loop_goes_on(board, line, words):
    _, error, status = converse(board, "replay on\n", line + "\n", "status\n")
    assert words in error["error"]
    assert status["ok"] == "status"


def test_a_result_comes_before_the_answer_to_the_data_that_caused_it(board):
    data = f"data 0 {base64.b64encode(bytes(150)).decode()}\n"
    *_, result, answer = converse(board, "replay on\n", "features on\n", *[data] * 16)
    assert answer == {"ok": "data", "counts": 75}
    assert set(result) == {"t", "best", "label", "confidence", "features"}
