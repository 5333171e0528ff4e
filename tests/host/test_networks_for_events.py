"""A network finds events in a running signal, and `train` says how often it will be wrong."""

from dataclasses import replace

import numpy as np
import pytest

from pacini import evaluate_events, from_array, load_recordings, predict
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.deploy.footprint import MisfitError
from pacini.jobs.events import network
from pacini.jobs.train import shrink
from pacini.recordings.recording import Span
from pacini.report.page import render
from support import networks
from support.happenings import GRAVITY, MOTION_HZ, SOUND_HZ, gesture, sound, stream, write

WORDS = ["up", "down"] * 6


def reported(model, samples):
    return [one for one in predict(model, from_array(samples, SOUND_HZ, "x")) if one.label]


def test_the_network_wins_where_words_come_amid_talk(spotting):
    assert spotting.model.classifier == "network" and spotting.contest.is_won
    assert spotting.facts()["contest"]["network"] > 0.7


def test_each_word_is_reported_once_within_half_a_second_of_its_end(spotting):
    samples, ends = networks.amid_chatter(WORDS, seed=7)
    found = reported(spotting.model, samples)
    assert [one.label for one in found] == WORDS
    assert max(one.t - end for one, end in zip(found, ends, strict=True)) < 0.5


def test_other_talk_and_strange_sounds_do_not_set_it_off(spotting):
    assert not reported(spotting.model, networks.chatter(30, np.random.default_rng(5)))
    assert not reported(spotting.model, stream(sound, ["hum", "hiss"] * 3)[0])
    assert not reported(spotting.model, np.zeros((5 * SOUND_HZ, 1)))


def test_a_higher_sensitivity_doubts_more_words(spotting):
    samples, spans = stream(sound, WORDS, seed=3, noise=900)
    take = replace(from_array(samples, SOUND_HZ, "x"), spans=tuple(Span(*one) for one in spans))
    low, high = (evaluate_events(spotting.model, [take], sensitivity=x).right for x in (0.5, 10))
    assert low > high


def test_with_little_talk_it_says_how_much_it_needs(spotting):
    assert "it needs 10 minutes of talk" in spotting.spotting.in_words()
    assert "expected_false_events_an_hour" not in spotting.facts()


def test_with_enough_talk_it_gives_the_rate_and_plots_the_trade(spotting, monkeypatch):

    monkeypatch.setattr(network, "ENOUGH_OTHER_S", 50)
    assert "In an hour of talk like that" in spotting.spotting.in_words()
    facts = spotting.facts()
    for key in ("heard", "false_events_an_hour"):
        values = [row[key] for row in facts["sensitivities"]]
        assert values == sorted(values, reverse=True)
    own = next(row for row in facts["sensitivities"] if row["sensitivity"] == 1)
    assert own["false_events_an_hour"] == facts["expected_false_events_an_hour"]
    footprint = deploy(spotting.model, find_board("pico"), DeployOptions("i2s")).footprint
    assert render(spotting, footprint).count("<title>--sensitivity") == len(values)


def test_with_no_other_it_says_that_talk_will_set_it_off(tmp_path):
    random = np.random.default_rng(0)
    for number, name in enumerate(WORDS):
        write(tmp_path / name / f"{number}.wav", sound(name, random))
    for classifier in (None, "network"):
        done = networks.trained(tmp_path, events=True, classifier=classifier)
        assert any("talk will set it off" in line for line in done.advice)
        assert bool(done.model.network) == bool(done.contest) == bool(classifier)


def test_a_small_board_gets_fewer_examples_before_it_loses_the_network(spotting):
    most = len(spotting.model.neighbours.examples) - 1
    misfit = MisfitError("No.", False)
    done = shrink(spotting, lambda model: misfit if model.neighbours.examples[most:] else None)
    assert done.model.network == spotting.model.network and not done.model.forest
    assert len(done.model.neighbours.examples) <= most


def test_a_board_with_no_room_for_the_network_gets_the_gate_and_examples(spotting):
    done = shrink(spotting, lambda model: MisfitError("No.", False) if model.network else None)
    assert (done.model.classifier, done.spotting) == ("knn", None)
    assert any("burst of talk can set it off" in line for line in done.advice)
    assert [one.label for one in reported(done.model, stream(sound, WORDS, 9)[0])] == WORDS


def with_fidgets(name, random):
    """Eight seconds with one gesture, and a smaller movement well before and after it."""
    rest = np.zeros((round(1.3 * MOTION_HZ), 3))
    before, after = (gesture("other", random) for _ in range(2))
    samples = np.vstack([rest, before, rest, gesture(name, random), rest, after, rest])
    return GRAVITY + samples + random.normal(0, 0.04, samples.shape)


@pytest.mark.parametrize("classifier", [None, "network"])
def test_a_long_file_with_fidgets_holds_one_event(tmp_path, classifier):
    random = np.random.default_rng(0)
    for side, count in (("train", 12), ("test", 5)):
        for number, name in enumerate(["right", "chop"] * count):
            write(tmp_path / side / name / f"{number}.csv", with_fidgets(name, random))
    done = networks.trained(tmp_path / "train", events=True, classifier=classifier)
    assert done.cuts.labelled() == {"right": 12, "chop": 12}
    scores = evaluate_events(done.model, load_recordings(tmp_path / "test"))
    assert (scores.count("right"), scores.false_events) == (10, 0)
