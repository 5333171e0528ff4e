"""Dozing and looking on the unix port, whose pins are polled as an ESP32's are."""

import pytest

import pacini as library
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions
from pacini.device.flash import Request, flash
from pacini.device.ports import connect
from support.breadboard import breadboard
from support.happenings import gesture, stream
from support.live import GRAVITY
from support.machines import pump

RUN = """
import pacini_fw
pacini, news = pacini_fw.load(), []

def note(one):
    if one == {"event": "watching"}:
        return
    news.append(one)
    if len(news) == %d:
        raise SystemExit

try:
    pacini.run(%s, note)
except SystemExit:
    pass
"""


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    with breadboard(tmp_path_factory.mktemp("battery")) as wired:
        yield wired


def put(wired, model, **options):
    wired.clear()
    options = DeployOptions("lis3dh", **options)
    request = Request(model, find_board(str(wired.board_file)), options, pins="interrupt=6")
    with connect(wired.port) as transport:
        flash(transport, request)


def news_of(wired, frames, count, on_result="None"):
    with wired.repl() as repl:
        wired.fit_lis3dh(frames)
        repl.run(RUN % (count, on_result))
        return repl.value("news")


@pytest.mark.slow
def test_gestures_are_named_from_a_few_of_the_samples(board, wand):
    put(board, wand, battery=True)
    board.interrupt = "6"
    names = ["left", "knocks", "right"]
    samples, _ = stream(gesture, names, 1, noise=0.02, gap_s=30)
    assert news_of(board, samples / GRAVITY, 3, "lambda result: note(result.label)") == names
    assert len(board.chip.delivered) < len(samples) / 4


def test_a_pin_that_is_not_wired_is_reported_and_not_awaited(board, wand):
    put(board, wand, battery=True)
    samples, _ = stream(gesture, ["left"], 1, noise=0.02, gap_s=15)
    event, label = news_of(board, samples / GRAVITY, 2, "lambda result: note(result.label)")
    assert (event["event"], label) == ("cannot sleep", "left")


@pytest.mark.slow
def test_an_alarm_is_raised_at_the_first_look_after_a_fault(board):
    healthy = library.from_array(pump(60), 200, "healthy", channels="xyz", unit="m/s2")
    put(board, library.train([healthy], library.TrainOptions(alarm=True)).model, look_s=60)
    # The chip takes frames only while it samples: 10 s after the start, and then 3 s a look.
    frames = [*pump(13.5) / GRAVITY, *pump(20, wobble=2) / GRAVITY]
    (raised,) = news_of(board, frames, 1)
    assert " rose by 6 dB" in raised["why"] and 124_000 < raised["t_ms"] < 129_000
