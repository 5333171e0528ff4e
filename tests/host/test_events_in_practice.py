"""Events as people really record them, and rooms unlike the recordings."""

import numpy as np
import pytest
from scipy.signal import lfilter

import pacini as library
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.recordings.rests import with_rests
from support import build
from support.happenings import GRAVITY, SOUND_HZ, gesture, sound, stream, write, write_column

EVENTS = library.TrainOptions(events=True)
SOUNDS = ["up", "down", "hum"]


def labels(model, samples, rate_hz):
    return [r.label for r in library.predict(model, library.from_array(samples, rate_hz))]


def trained(pacini, data):
    return pacini("train", data, "--events", "-o", data.with_suffix(".pacini"), "--json").json


@pytest.mark.parametrize("clips", [1, 2, 3, 12])
def test_a_model_of_clean_clips_knows_its_sounds_in_a_murmur(clips):
    random = np.random.default_rng(0)
    takes = [library.from_array(sound(name, random), SOUND_HZ, name) for name in SOUNDS * clips]
    samples, _ = stream(sound, SOUNDS * 4, 1, noise=0)
    murmur = lfilter([1], [1, -1.3, 0.6], random.normal(size=len(samples)))[:, None]
    found = labels(
        library.train(takes, EVENTS).model, samples + 300 * murmur / murmur.std(), SOUND_HZ
    )
    assert sum(a == b for a, b in zip(found, SOUNDS * 4, strict=True)) >= 11


def test_most_knocks_keep_their_labels_at_a_third_of_the_force():
    def knocks(names, force, seed):
        def knocked(name, random, rate_hz):
            t, rings = np.arange(88) / rate_hz, []
            for _ in range(int(name)):
                ring = np.exp(-t / 0.02) * np.sin(2 * np.pi * 90 * t + random.uniform(0, 6))
                rings += [random.uniform(0.6, 1.4) * ring, np.zeros(random.integers(20))]
            return force * np.outer(np.concatenate(rings), (0.3, 0.2, 1))

        return stream(knocked, names, seed, noise=0.03, rate_hz=400)[0] + GRAVITY

    names = ["1", "2", "3"]
    takes = [library.from_array(knocks([n] * 15, 3, int(n)), 400, n) for n in names]
    found = labels(library.train(takes, EVENTS).model, knocks(names * 8, 1, 5), 400)
    assert sum(a == b for a, b in zip(found, names * 8, strict=True)) >= 18


def test_gentle_knocks_do_not_make_slight_handling_a_gesture(wand):
    take = library.from_array(stream(gesture, ["other"] * 150, 2)[0], 100, unit="m/s2")
    assert not any(r.label for r in library.predict(wand, take, classifier="knn"))


def test_takes_of_double_claps_are_not_cut_in_two():
    def claps(name, random, rate_hz):
        clap = 6000 * np.exp(-np.arange(800) / 160) * random.normal(size=800)
        pause = np.zeros(round(random.uniform(0.35, 0.45) * rate_hz))
        return np.concatenate([clap, pause, clap] if name == "two" else [clap])[:, None]

    names = ["one", "two"]
    takes = [library.from_array(stream(claps, [n] * 8)[0], SOUND_HZ, n) for n in names]
    model = library.train(takes, EVENTS).model
    assert labels(model, stream(claps, names * 2, 1)[0], SOUND_HZ) == names * 2


def test_a_take_of_words_that_come_fast_is_not_joined_up(pacini, tmp_path):
    write(tmp_path / "data" / "up" / "a.wav", stream(sound, ["up"] * 20, gap_s=0.66)[0])
    assert trained(pacini, tmp_path / "data")["cut"] == {"up": 20}


def test_the_filler_of_a_label_column_is_the_quiet_label_and_not_the_commonest(pacini, tmp_path):
    samples, spans = stream(gesture, ["chop"] * 10, gap_s=1)
    wide = [(start - 0.2, end + 0.2, name) for start, end, name in spans]
    log = write_column(tmp_path / "log.csv", samples, wide, "0")
    assert trained(pacini, log)["cut"] == {"chop": 10}


def test_a_label_column_in_blocks_has_no_filler(pacini, tmp_path):
    names = ["right", "chop"] * 2
    blocks = [stream(gesture, [name] * 4, seed)[0] for seed, name in enumerate(names)]
    ends = np.cumsum([0, *map(len, blocks)]) / 100
    spans = zip(ends, ends[1:], names, strict=False)
    log = write_column(tmp_path / "log.csv", np.vstack(blocks), spans)
    assert trained(pacini, log)["cut"] == {"right": 8, "chop": 8}


def test_one_marked_row_stands_for_its_whole_event(pacini, tmp_path):
    samples, spans = stream(gesture, ["right", "chop"] * 8)
    marks = [(start - 0.1, start - 0.09, name) for start, _, name in spans]
    facts = trained(pacini, write_column(tmp_path / "log.csv", samples, marks))
    assert facts["validation"]["knn"]["right"] >= 15


def test_the_rest_around_a_clip_is_quiet_on_each_channel():
    t = np.arange(120)[:, None]
    counts = build.as_counts(np.sin(t) * np.exp(-t / 60) * (100, 20_000))
    rest = with_rests(counts, 100, 4, 25)[:40]
    assert (rest.std(axis=0) < counts.std(axis=0) / 10).all()


def test_steady_clips_and_running_speech_are_not_taken_for_events(pacini, tmp_path):
    for hz in (12, 30):
        for number, clip in enumerate(np.split(build.hum(hz)[:800], 4)):
            build.write_table(tmp_path / "clips" / str(hz) / f"{number}.csv", clip)
    samples, spans = stream(sound, ["hum"] * 12, gap_s=0.1)
    quiet = np.random.default_rng(0).normal(0, 60, (3 * SOUND_HZ, 1))
    end = len(samples) / SOUND_HZ
    track = [*spans, (end, end + 3, "noise"), (end + 3, end + 6, "hum")]
    write(tmp_path / "talk" / "a.wav", np.vstack([samples, quiet, samples[: len(quiet)]]), track)
    for data in ("clips", "talk"):
        done = pacini("train", tmp_path / data, "-o", tmp_path / "m.pacini", "--no-report")
        assert done.status == 0 and "--events" not in done.err


def test_what_must_not_fire_is_counted_as_it_was_labelled(pacini, wand_file, tmp_path):
    write(tmp_path / "take" / "other" / "a.csv", stream(gesture, ["chop"] * 4)[0])
    out = pacini("evaluate", wand_file, tmp_path / "take").out
    assert "4 false events" in out and "an hour" in out and "not fire: 1, of which 1 did" in out
    write(tmp_path / "clip" / "other" / "a.csv", stream(gesture, ["chop"], gap_s=0.5)[0])
    out = pacini("evaluate", wand_file, tmp_path / "clip").out
    assert "1 false event" in out and "an hour" not in out


def test_the_library_has_no_windows_of_events_and_scores_nothing_as_nothing(wand):
    take = library.from_array(stream(gesture, ["chop"] * 2)[0], 100, "chop")
    with pytest.raises(library.PaciniError, match="no windows"):
        library.cut_windows([take], EVENTS)
    assert library.evaluate_events(wand, []).facts()["false_events_an_hour"] == 0


def test_a_board_that_is_too_slow_is_told_of_the_option_that_makes_it_fit(wand):
    slow = find_board("pico").model_copy(update={"clock_mhz": 0.01})
    with pytest.raises(library.PaciniError, match=r"cannot keep up.*train --board"):
        deploy(wand, slow, DeployOptions())


def test_every_take_is_listed_with_its_repetitions(pacini, tmp_path):
    for number in range(23):
        write(
            tmp_path / "data" / "chop" / f"{number}.csv", stream(gesture, ["chop"] * 2, number)[0]
        )
    out = pacini("train", tmp_path / "data", "--events", "-o", tmp_path / "m.pacini").out
    assert out.count(": 2 repetitions") == 23
    page = (tmp_path / "m.html").read_text()
    assert all(f"chop/{number}.csv: 2 repetitions" in page for number in range(23))


@pytest.mark.parametrize(
    ("files", "seconds", "asks"), [(1, 180, False), (90, 2, False), (1, 20, True)]
)
def test_other_is_not_asked_for_when_minutes_of_it_were_given(files, seconds, asks):
    hums = np.random.default_rng(0).normal(GRAVITY, 0.3, (files, 100 * seconds, 3))
    takes = [library.from_array(hum, 100, "other") for hum in hums]
    takes.append(library.from_array(stream(gesture, ["chop"] * 10)[0], 100, "chop"))
    advice = " ".join(library.train(takes, EVENTS).advice)
    assert ("Record a few minutes" in advice) == asks


@pytest.mark.slow
def test_the_pauses_of_a_label_column_do_not_stand_for_minutes_of_other(pacini, tmp_path):
    log = write_column(tmp_path / "log.csv", *stream(gesture, ["chop"] * 40, gap_s=3), "idle")
    done = pacini("train", log, "--events", "-o", tmp_path / "m.pacini", "--no-report")
    assert "Record a few minutes" in done.err
