"""Whichever classifier is active, a window that is far from all training has no label."""

from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np
import pytest

from pacini.hosted import runner
from pacini.hosted.runner import RunOptions
from pacini.jobs.train import train
from pacini.model import FULL_VOTE, ContextTree, Leaf, basis, modelfile
from pacini.model.examples import Lesson
from pacini.training.featuresets import build_catalogue
from pacini.training.options import TrainOptions
from pacini.training.taught import taught_windows
from pacini_fw.engine import Pacini
from pacini_fw.teaching.files import FileMedium
from support import build, micropython
from support.format1 import as_format_1

TONES_HZ = {"ok": 20, "worn": 45}
quick = partial(TrainOptions, band_pass=6, lean=True)
KINDS = {
    "default": quick(tree_features="energy"),
    "eco": quick(features="eco", tree_features="difference"),
    "r": quick(features="r", bands=8, tree_features="shifted"),
    "f": quick(features="f", bands=8, tree_features="floor"),
    "budget": quick(features="r", bands=8, budget=6000, tree_features="energy"),
}
CLASSIFIERS = ("knn", "forest", "tree")


def tone(label, seed=9, level=1.0, seconds=16):
    return build.hum(TONES_HZ[label], seconds, level, seed)


def dead(frames=1600, channels=3):
    return np.zeros((frames, channels))


def wild(frames=1600, channels=3):
    return np.random.default_rng(0).normal(0, 12, (frames, channels))


def takes():
    return [build.take(tone(name, seed, seconds=30), name) for name in TONES_HZ for seed in (0, 1)]


@cache
def trained(kind):
    return train(takes(), KINDS[kind]).model


def results(pacini, samples):
    pacini.reset()
    found = []
    for part in np.array_split(samples, 8):
        pacini.feed(part.ravel())
        found += iter(pacini.poll, None)
    assert found
    return found


def labelled(pacini, samples):
    return np.mean([result.label is not None for result in results(pacini, samples)])


def assert_only_strangers_are_unknown(pacini):
    for stranger in (dead(), dead() + 1, wild()):
        assert all(r.label is None and r.best in TONES_HZ for r in results(pacini, stranger))
    assert np.mean([labelled(pacini, tone(name)) for name in TONES_HZ]) >= 0.85


@pytest.mark.parametrize(("kind", "classifier"), list(product(KINDS, CLASSIFIERS)))
def test_a_dead_or_wild_sensor(kind, classifier):
    assert_only_strangers_are_unknown(runner.start(trained(kind), RunOptions(classifier)))


@pytest.mark.parametrize(("kind", "classifier"), list(product(KINDS, CLASSIFIERS)))
def test_and_with_a_model_of_format_1(kind, classifier, tmp_path):
    model = modelfile.load(as_format_1(trained(kind), tmp_path / "m"))
    old, new = (runner.start(one, RunOptions(classifier)) for one in (model, trained(kind)))
    assert_only_strangers_are_unknown(old)
    mixed = np.vstack([tone("ok"), wild(), tone("worn")])
    assert [r.best for r in results(old, mixed)] == [r.best for r in results(new, mixed)]


@pytest.mark.parametrize("stride", [2, 5, 10, 11, 53, 100])
def test_eco_cmb_at_every_stride(stride):
    pacini = runner.start(trained("eco"), RunOptions("knn", stride))
    assert_only_strangers_are_unknown(pacini)
    assert not labelled(pacini, tone("ok", level=2))


def test_eco_cmb_under_regulation():
    pacini = runner.start(trained("eco"), RunOptions("knn", regulate=True))
    found = results(pacini, np.vstack([tone("ok", seconds=12), wild(2400)]))
    assert min(r.bands_on for r in found) < 20
    assert {r.label for r in found if r.t <= 12} == {"ok"}
    assert {r.label for r in found if r.t >= 14} == {None}


def test_eco_cmb_while_woken_bands_settle():
    pacini = runner.start(trained("eco"), RunOptions("knn", 8))
    before, after = np.split(tone("ok", seconds=8), 2)
    pacini.feed(before.ravel())
    pacini.set_stride(1)
    pacini.feed(after.ravel())
    assert None not in {result.label for result in iter(pacini.poll, None)}


@pytest.mark.parametrize("kind", KINDS)
def test_the_ranges_read_only_bands_that_are_on(kind):
    model = trained(kind)
    pacini = runner.start(model, RunOptions("tree"))
    for ranges, stride in ((model.trees[0].ranges, 1), (model.ranges, 100 if kind == "eco" else 1)):
        pacini.set_stride(stride)
        flags = zip(model.frontend.lanes(), pacini.pipeline.streams[0].bank.on, strict=True)
        assert model.frontend.lanes_for(ranges.levels) <= {lane for lane, on in flags if on}
        pacini.set_classifier("knn")


@pytest.mark.parametrize(("kind", "classifier"), [("eco", "tree"), ("f", "tree"), ("r", "knn")])
@pytest.mark.parametrize("level", [1 / 4, 3])
def test_features_that_ignore_the_level_bear_another_gain(kind, classifier, level):
    pacini = runner.start(trained(kind), RunOptions(classifier))
    assert labelled(pacini, tone("ok", level=level)) >= 0.85


def test_a_tree_that_reads_no_band_vouches_for_nothing():
    stump = ContextTree(feature_set="energy", tree=Leaf(votes={1: FULL_VOTE}))
    pacini = runner.start(
        trained("default").model_copy(update={"trees": (stump,)}), RunOptions("tree")
    )
    assert {(r.best, r.label, r.bands_on) for r in results(pacini, dead())} == {("worn", None, 0)}


def test_each_context_has_its_own_ranges():
    loud = [build.take(tone(name, 2, level=8, seconds=30), name) for name in TONES_HZ]
    both = [replace(t, context="far") for t in takes()] + [replace(t, context="near") for t in loud]
    model = train(both, KINDS["default"]).model
    for context, level, other in (("far", 1, 8), ("near", 8, 1)):
        pacini = runner.start(model, RunOptions("tree", context=context))
        assert labelled(pacini, tone("worn", level=level)) >= 0.85
        assert not labelled(pacini, tone("worn", level=other)) + labelled(pacini, dead())


def test_a_microphone_may_be_12_db_quieter_but_not_dead():
    def sound(hz, seed, level=1.0):
        return build.hum(hz, 3, level, seed, rate_hz=8000, channels=1)

    heard = [build.take(sound(hz, seed), str(hz), 8000) for hz in (300, 900) for seed in (0, 1)]
    options = quick(window_s=0.1, hop_s=0.1, tree_features="energy")
    pacini = runner.start(train(heard, options).model, RunOptions("tree"))
    assert labelled(pacini, sound(300, 5, level=1 / 4)) >= 0.85
    assert not labelled(pacini, dead(8000, 1))


def teaching(tmp_path, model, label, samples):
    pacini = Pacini(runner.tables_of(model), FileMedium(str(tmp_path / "examples")))
    pacini.set_classifier("tree")
    pacini.teach(label, 4)
    results(pacini, samples)
    assert pacini.teacher.counts() == {label: 4}
    return pacini


def test_a_stranger_can_be_taught_and_the_others_stay_unknown(tmp_path):
    pacini = teaching(tmp_path, trained("default"), "unplugged", dead(2400))
    assert {result.label for result in results(pacini, dead())} == {"unplugged"}
    assert not labelled(pacini, wild())
    assert {result.label for result in results(pacini, tone("ok"))} == {"ok"}


def test_a_taught_example_widens_the_ranges_though_a_trained_one_is_nearer(tmp_path):
    model = trained("default")
    doubter = model.trees[0].model_copy(update={"ranges": None})
    pacini = teaching(tmp_path, model.model_copy(update={"trees": (doubter,)}), "ok", tone("ok", 3))
    assert labelled(pacini, tone("ok")) >= 0.85
    assert not labelled(pacini, tone("worn"))


def test_pulled_examples_give_the_ranges_the_power_of_every_band():
    catalogue = build_catalogue(runner.inputs_of(trained("default").frontend), 4, TrainOptions())
    frontend, inputs = catalogue.frontend, catalogue.groups["taught"]
    measured = build.extract(frontend, 500 * tone("ok", seconds=3))
    stored = (measured[:, inputs] - basis.codec_tables(frontend, inputs)["offsets"]) >> 1
    lesson = Lesson(label="ok", basis=basis.basis_of(frontend), examples=stored.tolist())
    pulled, levels = taught_windows(catalogue, [lesson], ("ok",)).values, catalogue.groups["levels"]
    assert pulled[:, levels] == pytest.approx(measured[:, levels], abs=4)


def test_the_board_agrees_and_allocates_nothing(tmp_path):
    model = trained("eco")
    scale = 2.0 ** np.array(model.frontend.arguments(model.frontend.streams[0])["scale_bits"])
    counts = build.shorts(scale * np.vstack([tone("ok", seconds=4), dead(800), wild(800)]))
    micropython.install(micropython.bundle(model).files, tmp_path)
    (tmp_path / "counts").write_bytes(counts.tobytes())
    code = """
import array, json, micropython, pacini_fw
pacini, counts, seen = pacini_fw.load("none"), array.array("h", open("counts", "rb").read()), []
pacini.feed_counts(counts, 0)
for name, stride in (("tree", 1), ("forest", 20)):
    pacini.set_classifier(name)
    pacini.set_stride(stride)
    pacini.reset()
    micropython.heap_lock()
    pacini.feed_counts(counts)
    micropython.heap_unlock()
    seen.append([pacini.poll().label for _ in range(pacini.pipeline.decisions.waiting)])
print(json.dumps(seen))
"""
    hows = RunOptions("tree"), RunOptions("forest", 20)
    for on_board, how in zip(micropython.answer(code, tmp_path), hows, strict=True):
        pacini = runner.start(model, how)
        pacini.feed_counts(counts)
        assert on_board == [result.label for result in iter(pacini.poll, None)]
        assert on_board[0] and not on_board[-1]
