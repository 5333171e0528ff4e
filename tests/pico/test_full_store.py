"""A Pico holds as many examples as it says, beside a large forest."""

import numpy as np
import pytest

from emulator import Accelerometer, Pico
from pacini.cli import demo_data
from pacini.hosted import runner
from pacini.jobs.train import train
from pacini.training.options import TrainOptions
from pacini_fw.engine import Pacini
from pacini_fw.teaching.files import FileMedium
from support import build, live


@pytest.fixture(scope="module")
def twelve_classes():
    random = np.random.default_rng(0)
    states = [demo_data.State(9 + n / 2, 0.3, n % 3 / 4) for n in range(12)]
    takes = [
        build.take(demo_data.vibration(state, 10, random), f"texture {n}", units=("m/s2",) * 3)
        for n, state in enumerate(states)
    ]
    return train(takes, TrainOptions(window_s=2, hop_s=0.4, classifier="forest")).model


@pytest.mark.parametrize("at_once", [4, 1])
def test_it_takes_its_last_examples_and_then_says_that_it_is_full(
    micropython, twelve_classes, tmp_path, at_once
):
    on_host = Pacini(runner.tables_of(twelve_classes), FileMedium(str(tmp_path / "store")))
    for number in range(300 // at_once - 1):
        on_host.teacher.add(f"class {number % 40}", at_once, bytes([number % 200]) * at_once * 66)
    files = live.files_for(twelve_classes, "pico") | {
        "pacini-examples.bin": (tmp_path / "store").read_bytes()
    }
    board = live.Board(Pico(micropython, Accelerometer(live.shaking("fast")), files=files))
    board.until("ready")
    board.ask(f'teach "last" {at_once}')
    while (event := board.until("event")["event"]) != "taught":
        assert event in ("teaching", "lost")
    status = board.ask("status")
    assert (status["classifier"], status["left_out"], status["memory_errors"]) == ("forest", 0, 0)
    assert sum(status["taught"].values()) == status["capacity"] == 300
    board.pico.usb.write(b"teach more\r")
    assert "full at 300" in board.until("error")["error"]
    board.ask("undo")
    assert sum(board.ask("status")["taught"].values()) == 300 - at_once
    assert board.until("t")["best"]
