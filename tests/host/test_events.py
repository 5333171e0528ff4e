"""Training on one-off events, and meeting them in a stream."""

from pathlib import Path

import numpy as np
import pytest

import pacini as library
from pacini.hosted.openings import Occurrence
from pacini.jobs.events.scoring import EventScores, Report
from pacini.recordings.clips import Clip
from support import build
from support.happenings import GRAVITY, gesture, sound, stream, write, write_column

GESTURES = ["right", "left", "chop", "knock", "knocks"]


def said(pacini, model, path, *options):
    return [line["label"] for line in pacini("predict", model, path, "--json", *options).lines]


def trained(pacini, data, *options):
    done = pacini("train", data, "--events", "-o", data.with_suffix(".pacini"), "--json", *options)
    return data.with_suffix(".pacini"), done.json, done.err


@pytest.mark.parametrize("classifier", ["knn", "forest"])
def test_each_gesture_is_reported_once_in_time_and_other_never(
    pacini, wand_file, tmp_path, classifier
):
    samples, spans = stream(gesture, [*GESTURES, "other"] * 3, seed=1)
    lines = pacini(
        "predict",
        wand_file,
        write(tmp_path / "a.csv", samples),
        "--json",
        "--classifier",
        classifier,
    ).lines
    wanted = [span for span in spans if span[2] != "other"]
    assert [line["label"] for line in lines] == [name for *_, name in wanted]
    for line, (start, end, name) in zip(lines, wanted, strict=True):
        assert (
            line["start"] == pytest.approx(start, abs=0.15) and line["end"] < line["t"] <= end + 1
        )
        assert name.startswith("knock") or line["end"] == pytest.approx(end, abs=0.2)


def test_sounds_are_told_by_their_order_and_a_strange_one_is_unknown(pacini, sounds_file, tmp_path):
    samples, _ = stream(sound, ["up", "down", "hiss", "hum", "down"], seed=1)
    assert said(pacini, sounds_file, write(tmp_path / "a.wav", samples)) == [
        "up",
        "down",
        None,
        "hum",
        "down",
    ]
    assert said(pacini, sounds_file, write(tmp_path / "faint.wav", samples / 20)) == [
        "up",
        "down",
        None,
        "hum",
        "down",
    ]


def test_a_strange_gesture_is_unknown(pacini, wand_file, tmp_path):
    assert (
        said(pacini, wand_file, write(tmp_path / "a.csv", stream(gesture, ["shake"] * 3)[0]))
        == [None] * 3
    )


@pytest.mark.parametrize("louder", ["at once", "slowly", "and back"])
def test_the_gate_follows_the_noise_and_never_sticks(pacini, sounds_file, tmp_path, louder):
    samples, _ = stream(sound, ["up", "down", "hum"] * 2, noise=0, gap_s=4)
    t = np.arange(len(samples))[:, None] / 8000
    noise = {
        "at once": 5 + 150 * (t > 6),
        "slowly": 5 * 30 ** (t / t.max()),
        "and back": 5 + 150 * (t % 10 < 5),
    }[louder]
    samples += noise * np.random.default_rng(0).normal(size=samples.shape)
    found = said(pacini, sounds_file, write(tmp_path / "a.wav", samples))
    assert found == ["up", "down", "hum"] * 2 or (
        louder == "and back" and len(found) >= 4 and None not in found
    )


def test_something_that_goes_on_and_on_is_no_event(pacini, sounds_file, tmp_path):
    random = np.random.default_rng(0)
    babble = np.vstack([sound(name, random) for name in ["up", "hum", "down"] * 5])
    samples, _ = stream(sound, ["up", "down"], gap_s=8)
    samples[8000 : 8000 + len(babble)] += babble
    assert said(pacini, sounds_file, write(tmp_path / "a.wav", samples)) == ["up", "down"]


def test_clips_of_any_length_with_no_pause_in_them(pacini, tmp_path):
    random = np.random.default_rng(0)
    for name in ("up", "down", "hum"):
        for number in range(6):
            pause = np.zeros((number % 3 * 16_000, 1))
            write(
                tmp_path / "data" / name / f"{number}.wav",
                np.vstack([pause, sound(name, random), pause]),
            )
    model, facts, _ = trained(pacini, tmp_path / "data")
    assert facts["cut"] == {"up": 6, "down": 6, "hum": 6}
    names = ["hum", "up", "down"]
    assert said(pacini, model, write(tmp_path / "room.wav", stream(sound, names)[0])) == names
    (line,) = pacini("predict", model, tmp_path / "data" / "up" / "0.wav", "--json").lines
    assert line["label"] == "up" and line["start"] < 0.05


def test_a_take_of_repetitions_is_cut_up_and_shown(pacini, tmp_path):
    spans = {}
    for seed, name in enumerate(("right", "left")):
        samples, spans[name] = stream(gesture, [name] * 8, seed)
        write(tmp_path / "data" / name / "take001.csv", samples)
    model, facts, _ = trained(pacini, tmp_path / "data")
    cuts = facts["repetitions"][str(tmp_path / "data" / "left" / "take001.csv")]
    assert np.array(cuts) == pytest.approx(np.array([span[:2] for span in spans["left"]]), abs=0.2)
    assert facts["validation"]["knn"]["right"] >= 15
    page = model.with_suffix(".html").read_text()
    assert "left/take001.csv: 8 repetitions" in page and "over one another" in page
    assert "8 repetitions, at 1." in pacini("train", tmp_path / "data", "--events", "-o", model).out
    assert "--events" in pacini("train", tmp_path / "data", "-o", model, "--no-report").err


@pytest.mark.parametrize("between", ["0", "idle"])
def test_a_label_column_whose_filler_must_not_fire(pacini, tmp_path, between):
    samples, spans = stream(gesture, ["right", "chop"] * 8)
    write_column(tmp_path / "log.csv", samples, spans, between)
    model, facts, notes = trained(pacini, tmp_path / "log.csv")
    assert facts["labels"] == ["chop", "right"] and f"{between}: taken as 'other'" in notes
    assert pacini("evaluate", model, tmp_path / "log.csv", "--json").json["right"] == 16
    assert "--events" in pacini("train", tmp_path / "log.csv", "-o", model).err


def test_one_class_is_enough(pacini, tmp_path):
    write(tmp_path / "data" / "chop" / "a.csv", stream(gesture, ["chop"] * 10)[0])
    model, _, notes = trained(pacini, tmp_path / "data")
    assert "little that must not fire" in notes
    assert said(
        pacini, model, write(tmp_path / "a.csv", stream(gesture, ["chop", "left"], 1)[0])
    ) == ["chop", None]


def test_a_gyroscope_with_no_unit_does_not_drown_the_accelerometer():
    def take(names, seed):
        samples, _ = stream(gesture, names, seed)
        turning = 30 * np.abs(samples - GRAVITY).sum(axis=1, keepdims=True) * (1, 0.5, -1)
        return library.from_array(np.hstack([samples / 9.81, turning]), 100, names[0])

    model = library.train(
        [take(["right"] * 8, 0), take(["left"] * 8, 1)], library.TrainOptions(events=True)
    ).model
    assert model.frontend.gate.shifts[3] > model.frontend.gate.shifts[0] + 3
    assert [r.label for r in library.predict(model, take(["left", "right"], 2))] == [
        "left",
        "right",
    ]


def test_an_event_with_a_pause_in_it_gets_a_gate_that_waits(pacini, tmp_path):
    random = np.random.default_rng(0)
    for name, (first, second) in {"yes": ("up", "up"), "no": ("up", "down")}.items():
        for number in range(6):
            parts = sound(first, random), np.zeros((3600, 1)), sound(second, random)
            write(tmp_path / "data" / name / f"{number}.wav", np.vstack(parts))
    _, facts, _ = trained(pacini, tmp_path / "data")
    assert facts["cut"] == {"yes": 6, "no": 6} and facts["validation"]["knn"]["right"] >= 10


def test_the_five_ways_that_a_stream_is_scored():
    clip = Clip(Path("a"), (np.zeros((1800, 1, 1), np.int16),), 1, (), 0, False)
    events = [Occurrence(10 * n, 10 * n + 1, "a") for n in range(6)] + [Occurrence(70, 71, "other")]
    reports = [
        Report(0, 1, 1.5, "a"),
        Report(10, 11, 11.5, "b"),
        *(Report(20, 20.2, 20.5, "a"), Report(20.8, 21, 21.5, "a")),
        Report(30, 31, 31.5, None),
        Report(40, 42, 42.5, "a"),  # too late
        *(Report(70, 71, 71.5, "a"), Report(90, 91, 91.5, "b"), Report(95, 96, 96.5, None)),
    ]
    scores = EventScores()
    scores.add(clip, events, reports, {"a", "b"})
    wanted = {"right": 1, "wrong": 1, "doubled": 1, "missed": 3, "unknown": 1, "others_fired": 1}
    assert (
        scores.facts().items() >= (wanted | {"false_events": 2, "false_events_an_hour": 4}).items()
    )


def test_evaluate_prints_the_scores_of_a_stream(pacini, wand_file, tmp_path):
    samples, spans = stream(gesture, ["right", "left", "chop", "other"], seed=1)
    write(tmp_path / "a.csv", samples, [(*spans[0][:2], "Left"), spans[1], spans[3]])
    out = pacini("evaluate", wand_file, tmp_path).out
    assert "50.0% of 2 events" in out and "right (1)" in out and "1 false event in" in out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--window", 1], "no window"),
        (["--alarm"], "Leave --alarm out"),
        (["--classifier", "tree"], "tree"),
        (["--hop", 0.5], "--hop is up to"),
        (["--model-rate", 5], "12 Hz or more"),
    ],
)
def test_options_that_do_not_suit_events_are_refused(pacini, tmp_path, options, words):
    write(tmp_path / "data" / "chop" / "a.csv", stream(gesture, ["chop"] * 3)[0])
    assert pacini(
        "train", tmp_path / "data", "--events", "-o", tmp_path / "m.pacini", *options
    ).refused(words)


def test_data_with_no_events_is_refused(pacini, wand_file, tmp_path):
    build.write_table(tmp_path / "data" / "other" / "a.csv", build.hum(20))
    train = ("train", tmp_path / "data", "--events", "-o", tmp_path / "m.pacini")
    assert pacini(*train).refused("no class but 'other'")
    build.write_table(tmp_path / "data" / "running" / "a.csv", build.hum(30))
    assert pacini(*train).refused("No event of 'running'", "without --events")
    assert pacini("export", wand_file, "-o", tmp_path / "x", "--verilog").refused("no gate")
    assert pacini("export", wand_file, "-o", tmp_path / "x", "--smooth", 2).refused("--smooth")
