"""Teaching the virtual board from the host."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pacini.cli import demo_data
from pacini.device.ports import connect
from pacini.device.repl import borrowed
from pacini.device.virtual import virtual_board
from pacini.model import examples, modelfile

LABEL = 'a "new" one\n\\ é 🔧'


@pytest.fixture
def grinding(tmp_path):
    samples = demo_data.vibration(demo_data.State(60, 3, 0), 10, np.random.default_rng(0))
    demo_data.write_csv(tmp_path / "grinding.csv", samples)
    return tmp_path / "grinding.csv"


@pytest.fixture
def taught(pacini, model_file, grinding, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    port = ("--port", f"virtual:{tmp_path / 'board'}")
    pacini("flash", model_file, *port)
    assert pacini("teach", LABEL, "--replay", grinding, *port, "--json").json["examples"] == 4
    return port


def seen(pacini, port, recording):
    return {
        line["label"] for line in pacini("monitor", *port, "--replay", recording, "--json").lines
    }


def listed(pacini, port):
    return pacini("examples", "list", *port, "--json").json["examples"]


def test_what_was_taught_survives_power_and_flashing(pacini, taught, eco_file, grinding):
    assert seen(pacini, taught, grinding) == {LABEL}
    pacini("flash", eco_file, *taught)
    assert seen(pacini, taught, grinding) == {LABEL}
    pacini("examples", "pull", *taught)
    pacini("examples", "rename", LABEL, "grinding", *taught)
    assert listed(pacini, taught) == {"grinding": 4}
    pacini("examples", "pull", *taught)
    assert [lesson.label for lesson in examples.load(Path("examples.json"))] == ["grinding"]
    assert pacini("examples", "forget", "other", *taught).refused("no class of that name")
    assert pacini("teach", "x", "--examples", 6, "--replay", grinding, *taught).refused("holds 5")
    pacini("examples", "forget", "grinding", *taught)
    assert seen(pacini, taught, grinding) == {None}


@pytest.mark.slow
def test_what_one_board_learned_reaches_others(pacini, taught, fan, grinding, tmp_path):
    assert pacini("examples", "pull", "e.json", *taught, "--json").json == {"examples": 4}
    other = ("--port", f"virtual:{tmp_path / 'other'}")
    pacini("flash", *other)
    added = [pacini("examples", "push", "e.json", *other, "--json").json for _ in range(2)]
    assert added == [{"examples": 4}, {"examples": 0}]
    assert LABEL in seen(pacini, other, grinding)

    pacini("train", fan / "train", "-o", "next.pacini", "--examples", "e.json")
    assert LABEL in modelfile.load(Path("next.pacini")).labels
    results = pacini("predict", "next.pacini", grinding, "--classifier", "forest", "--json").lines
    assert {result["best"] for result in results} == {LABEL}
    longer = pacini("train", fan / "train", "-o", "m", "--examples", "e.json", "--window", 3)
    assert longer.refused("2 s windows")
    (whole,) = examples.load(Path("e.json"))
    examples.add_to(Path("cut.json"), [whole.model_copy(update={"examples": [[1, 2]]})])
    assert pacini("examples", "push", "cut.json", *other).refused("has 2 values", "have 33")


def test_push_keeps_another_boards_numbered_class_apart(pacini, taught, fan, tmp_path):
    pacini("examples", "rename", LABEL, "class 1", *taught)
    pacini("examples", "pull", "first.json", *taught)
    pacini("examples", "forget", "--all", *taught)
    pacini("teach", "class 1", "--replay", fan / "test" / "fast" / "take1.csv", *taught)
    for added in (4, 0):
        pushed = pacini("examples", "push", "first.json", *taught, "--json").json
        assert pushed == {"examples": added, "renamed": {"class 1": "class 2"}}
    assert listed(pacini, taught) == {"class 1": 4, "class 2": 4}

    # A model's own class 1 takes the examples that it was trained on, and no others.
    pacini("examples", "forget", "class 2", *taught)
    pacini("examples", "pull", "second.json", *taught)
    pacini("examples", "forget", "--all", *taught)
    pacini("train", fan / "train", "-o", "next.pacini", "--examples", "first.json", "--no-report")
    pacini("flash", "next.pacini", *taught)
    assert "class 2 on the board" in pacini("examples", "push", "second.json", *taught).err
    assert pacini("examples", "push", "first.json", *taught, "--json").json == {"examples": 4}


def test_flash_saves_examples_that_it_cannot_keep_and_asks(pacini, taught, tmp_path):
    assert pacini("flash", "--rate", 400, *taught).refused("saved in", "--move-examples")
    assert listed(pacini, taught) == {LABEL: 4}
    assert (
        json.loads(next(tmp_path.glob("pacini-examples-*")).read_text())["lessons"][0]["label"]
        == LABEL
    )
    assert pacini("flash", "--rate", 400, *taught, "--move-examples").status == 0
    assert listed(pacini, taught) == {}


def test_pull_does_not_write_over_another_file(pacini, taught, grinding):
    assert pacini("examples", "pull", grinding, *taught).refused("Name another file")


def test_mip_installs_the_firmware_alone(tmp_path):
    package = Path(__file__).parents[2] / "package.json"
    with virtual_board(tmp_path) as device:
        command = [sys.executable, "-m", "mpremote", "connect", device, "mip", "install", package]
        subprocess.run(command, check=True, timeout=120, capture_output=True)
    with connect(f"virtual:{tmp_path}") as transport, borrowed(transport) as repl:
        repl.run("import pacini_fw.ui.board, pacini_fw.ui.console, pacini_fw.service")
        repl.run("from pacini_fw.kernels import filters")
        assert repl.value("filters.KERNEL") in ("viper", "portable")
