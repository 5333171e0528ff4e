"""The example programs for events, on MicroPython with a sensor wired to it."""

import pytest

import pacini as library
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions
from pacini.device import checks
from pacini.device.flash import Request, flash
from pacini.device.ports import connect
from support.breadboard import breadboard
from support.happenings import MOTION_HZ, SOUND_HZ, gesture, sound, stream
from support.live import GRAVITY
from support.networks import amid_chatter
from support.own_program import example, levels, run_for

OUTPUT = "16"


@pytest.fixture
def wired(tmp_path, monkeypatch):
    # Timing a microphone reads it without a pause, in which the breadboard's clock stands still.
    monkeypatch.setattr(checks, "check_sensors", lambda *_: [])
    with breadboard(tmp_path) as wired:
        yield wired


def flash_model(wired, make, made_as, sensor):
    rate_hz = MOTION_HZ if make is gesture else SOUND_HZ
    named = {"channels": list("xyz"), "unit": "m/s2"} if make is gesture else {}
    takes = [
        library.from_array(stream(make, [name] * 8)[0], rate_hz, label, **named)
        for label, name in made_as.items()
    ]
    model = library.train(takes, library.TrainOptions(events=True)).model
    with connect(wired.port) as transport:
        flash(transport, Request(model, find_board(str(wired.board_file)), DeployOptions(sensor)))


def test_the_wand_switches_its_lamp(wired):
    flash_model(wired, gesture, {"circle": "right", "flick": "chop"}, "lis3dh")
    samples, _ = stream(gesture, ["right", "shake", "chop"], 1)
    wired.fit_lis3dh(samples / GRAVITY)
    seconds = len(samples) / MOTION_HZ
    with wired.repl() as repl:
        run = run_for(seconds, example("magic_wand"), wired, repl)
        assert run.said == ["circle", "a gesture that it does not know", "flick"]
        assert levels(run, OUTPUT) == [True, False, True]

        # The same model serves to show that each event is counted, however alike.
        repl.enter()
        samples, _ = stream(gesture, ["chop", "chop", "right"], 1)
        wired.fit_lis3dh(samples / GRAVITY)
        seconds = len(samples) / MOTION_HZ
        run_for(seconds, example("count_and_log", ("600_000", "200")), wired, repl)
        assert repl.value("names['logged_totals']()") == {"flick": 2, "circle": 1}


def test_a_command_counts_only_after_the_lamps_name(wired):
    flash_model(wired, sound, {"lamp": "hum", "on": "up", "off": "down"}, "i2s")
    samples, _ = stream(sound, ["hum", "up", "down"], 1, gap_s=1)
    wired.sound = samples[:, 0]
    with wired.repl() as repl:
        run = run_for(len(samples) / SOUND_HZ, example("spoken_commands"), wired, repl)
    assert (run.said, levels(run, OUTPUT)) == (["lamp on"], [True])


def test_a_wake_word_amid_talk_switches_the_lamp(wired, spotting):
    labels = tuple("wake" if label == "up" else label for label in spotting.model.labels)
    model = spotting.model.model_copy(update={"labels": labels})
    with connect(wired.port) as transport:
        flash(transport, Request(model, find_board(str(wired.board_file)), DeployOptions("i2s")))
    wired.sound = amid_chatter(["up", "down", "up"])[0][:, 0]
    with wired.repl() as repl:
        run = run_for(len(wired.sound) / SOUND_HZ, example("wake_word"), wired, repl)
    assert (run.said, levels(run, OUTPUT)) == (["Yes?"] * 2, [True, False])
