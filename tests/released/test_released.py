"""What commit 03dabcb stored, from generated signals, still opens whole."""

import json
import shutil
from collections import Counter

import pytest

from pacini.device.ports import connect
from pacini.device.repl import borrowed
from pacini.model import examples

FOLDER = "stored"


@pytest.mark.parametrize("name", ["default", "eco", "forest", "own", "tree"])
def test_a_model_guesses_as_it_did(pacini, stored, name):
    now = pacini("predict", stored / f"{name}.pacini", stored / "tour.csv", "--json").lines
    then = json.loads((stored / "guesses.json").read_text())[name]
    assert [[result["t"], result["best"]] for result in now] == then


def package_on(port):
    with connect(port) as transport, borrowed(transport) as repl:
        return sorted(repl.value("__import__('os').listdir('/lib/pacini_fw')"))


def test_a_board_keeps_its_examples_through_the_upgrade(pacini, stored, tmp_path):
    shutil.copy(stored / "flash.img", tmp_path)
    port = ("--port", f"virtual:{tmp_path}")
    assert pacini("examples", "list", *port, "--json").json["examples"] == {"knocking": 4}
    replay = "--replay", stored / "knocking.csv"
    for command in (
        ("examples", "forget", "knocking"),
        ("monitor", *replay),
        ("teach", "more", *replay),
        ("learn", *replay),
        ("verify", stored / "default.pacini", stored / "knocking.csv"),
    ):
        assert pacini(*command, *port).refused("Flash its model again"), command
    assert "kernels" in package_on(port[1])  # it had a file for each module
    flashed = pacini("flash", stored / "default.pacini", *port, "--json").json
    assert set(package_on(port[1])) <= {*flashed["sent"], "model_forest.mpy", "model_trees.mpy"}
    results = pacini("monitor", *port, "--replay", stored / "knocking.csv", "--json").lines
    assert {result["label"] for result in results} == {"knocking"}
    # The file was pulled from this board, so the two agree only if both were read whole.
    pushed = pacini("examples", "push", stored / "examples.json", *port, "--json")
    assert pushed.json == {"examples": 0}
    assert [len(one.examples) for one in examples.load(stored / "examples.json")] == [4]


def test_record_refuses_that_board_and_check_lends_it_firmware(pacini, stored, tmp_path):
    shutil.copy(stored / "flash.img", tmp_path)
    port = ("--port", f"virtual:{tmp_path}")
    before = package_on(port[1])
    options = ("--label", "a", "--board", "pico", "--sensor", "lis3dh")
    assert pacini("record", tmp_path / "data", *options, *port).refused("Flash its model again")
    checked = pacini("check", *port, "--sensor", "none").out
    assert "Pacini 0.1.0" in checked and "computes what the host does" in checked
    assert package_on(port[1]) == before


def test_nvm_over_two_pages_opens_with_its_labels_mended(stored):
    lessons = examples.lessons_in((stored / "nvm.bin").read_bytes())
    counts = Counter(one.label for one in lessons for _ in one.examples)
    assert counts == {"class 1": 16, "class 2": 16, "half \ufffd": 16, "tool 🔧": 12}
