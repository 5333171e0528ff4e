"""The gate and an event's features, in the firmware."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacini.deploy.blank import blank_for
from pacini.hosted import runner
from support import build
from support.happenings import gesture, sound, stream

BLANKS = {
    gesture: blank_for(["lis3dh"], 100, events=True),
    sound: blank_for(["i2s"], None, events=True),
}


def counts_of(make, names, seed=0, **how):
    channel = BLANKS[make].frontend.streams[0].channels[0]
    scale = 1000 / 9.81 * 2**channel.scale_bits if make is gesture else 1
    return build.as_counts(stream(make, names, seed, **how)[0] * scale)


def heard(board, counts, frames=64):
    found = []
    for at in range(0, len(counts), frames):
        board.feed_counts(build.shorts(counts[at : at + frames]))
        while result := board.poll():
            found.append(result)
    return found


@given(st.sampled_from([(gesture, "chop"), (sound, "up")]), st.integers(1, 700))
def test_no_result_depends_on_how_samples_arrive(event, frames):
    make, name = event
    counts, boards = counts_of(make, [name], gap_s=0.8), [runner.start(BLANKS[make]) for _ in "ab"]
    whole, pieces = heard(boards[0], counts, len(counts)), heard(boards[1], counts, frames)
    assert len(whole) == 1 and [r.json() for r in whole] == [r.json() for r in pieces]
    assert boards[0].pipeline.features == boards[1].pipeline.features


def test_only_the_gates_band_is_on_while_it_is_shut():
    board, counts, on = runner.start(BLANKS[sound]), counts_of(sound, ["up"]), []
    for at in range(0, len(counts), 128):
        heard(board, counts[at : at + 128])
        on.append(board.status()["streams"][0]["bands"][0])
    assert list(dict.fromkeys(on)) == ["01" + "0" * 16, "0" + "1" * 17] and on[-1] == on[0]
    assert on.count(on[0]) > 0.8 * len(on) and board.last.bands_on == 17
    with pytest.raises(ValueError, match="gate"):
        board.set_band(3, True)


def test_a_click_within_one_hop_has_its_spectrum():
    def loudest_band(hz):
        board, counts = runner.start(BLANKS[sound]), np.zeros((8000, 1))
        counts[1290:1390, 0] = (
            9000 * np.hanning(100) * np.sin(2 * np.pi * hz * np.arange(100) / 8000)
        )
        assert len(heard(board, counts)) == 1
        return np.reshape(board.pipeline.features, (16, 10)).max(axis=1).argmax()

    assert [loudest_band(hz) for hz in (780, 2700)] == [8, 14]


@pytest.mark.parametrize(
    ("make", "first", "second", "strange"),
    [(gesture, "right", "left", "shake"), (sound, "up", "down", "hiss")],
)
def test_a_blank_board_learns_from_three_repetitions(make, first, second, strange):
    board = runner.start(BLANKS[make])
    for seed, name in enumerate((first, second)):
        board.teach(name)
        heard(board, counts_of(make, [name] * 3, seed))
        assert board.events[-1] == {"event": "taught", "class": name, "examples": 3}
    found = heard(board, counts_of(make, [second, first, strange, second], 5))
    assert [result.label for result in found] == [second, first, None, second]


def test_a_trained_model_learns_a_new_gesture_and_what_not_to_report(wand):
    board, counts = runner.start(wand), 2 ** wand.frontend.streams[0].channels[0].scale_bits

    def labels(names, seed):
        return [r.label for r in heard(board, stream(gesture, names, seed)[0] * counts)]

    board.teach("shake")
    labels(["shake"] * 3, 0)
    assert labels(["shake", "left", "shake", "chop"], 7) == ["shake", "left", "shake", "chop"]
    board.rename("shake", "other")
    assert labels(["shake", "left", "shake", "chop"], 7) == ["left", "chop"]


def test_a_teaching_does_not_wait_for_ever():
    board = runner.start(BLANKS[gesture])
    board.teach("chop")
    heard(board, counts_of(gesture, ["chop"] * 2, gap_s=20))
    assert board.teacher.label == "chop"
    heard(board, counts_of(gesture, ["chop"])[:100].repeat(10, axis=0))
    assert board.events[-1]["problem"] == "only 2 of 3 repetitions came" and not board.labels


@pytest.mark.parametrize("rise_db", [7, 14])
@pytest.mark.parametrize("after_s", [0.5, 1.0, 1.5, 1.8, 1.95, 2.1])
def test_noise_that_opens_the_gate_does_not_hide_a_sound_that_follows(rise_db, after_s):
    random = np.random.default_rng(0)
    counts, word = random.normal(0, 20, (44_000, 1)), sound("up", random)
    counts[8000:] *= 10 ** (rise_db / 20)
    counts[round(8000 * (1 + after_s)) :][: len(word)] += word
    (result,) = heard(runner.start(BLANKS[sound]), build.as_counts(counts))
    assert result.start == pytest.approx(1 + after_s, abs=0.1) and result.t < result.start + 0.9


@pytest.mark.parametrize("order", ["hiss up up up", "up hiss up up", "hiss hiss up hiss up up"])
def test_teaching_passes_over_what_is_far_weaker_than_the_repetitions(order):
    def faint_hiss(name, *arguments):
        return sound(name, *arguments) / (10 if name == "hiss" else 1)

    board = runner.start(BLANKS[sound])
    board.teach("up")
    found = heard(board, build.as_counts(stream(faint_hiss, order.split(), noise=20)[0]))
    assert [result.best for result in found] == [None] * len(order.split())
    assert board.events[-1] == {"event": "taught", "class": "up", "examples": 3}
    assert [r.label for r in heard(board, counts_of(sound, ["hiss", "up"], noise=20))] == [
        None,
        "up",
    ]
