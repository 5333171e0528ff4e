import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.tree import DecisionTreeClassifier

import pacini
from pacini import Features, PaciniError, compile_pipeline
from pacini.hosted import runner
from pacini.recordings.clips import clip_of
from support import micropython
from support.build import hum

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "library.md"
ON_BOARD = """
import json, pacini_fw
from array import array
board, found = pacini_fw.load(), []
for hop in json.load(open("hops.json")):
    board.feed_counts(array("h", hop))
    if result := board.poll():
        found.append(result.best)
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def windows(fan):
    return pacini.cut_windows(pacini.load_recordings(fan / "train"))


@pytest.fixture(scope="module")
def features(windows):
    return Features().fit(windows.X)


def test_the_manuals_examples_run(fan, tmp_path, monkeypatch):
    (tmp_path / "pacini-demo").symlink_to(fan)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S)), names)
    assert names["model"] == names["trained"].model
    assert pacini.evaluate(pacini.load("own.pacini"), names["later"]).confusion.windows == 105
    assert "rattling" in Path("own-board/pacini_source/model_forest.py").read_text()


def test_importing_loads_nothing_heavy():
    code = "import pacini, sys; print({'numpy', 'sklearn', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_features_do_not_depend_on_which_windows_come_together(windows, features):
    values, picks = features.transform(windows.X), [200, 3, 77]
    assert values.shape == (len(windows.y), len(set(features.get_feature_names_out())))
    assert np.array_equal(features.transform(windows.X[picks]), values[picks])


def test_a_clone_has_the_parameters_and_is_not_fitted(windows):
    twin = clone(Features("r", bands=5).fit(windows.X))
    assert twin.get_params()["bands"] == 5
    with pytest.raises(NotFittedError):
        twin.transform(windows.X)


def test_plain_arrays_are_windows_too():
    samples = np.array([hum(hz, 1, seed=seed) for hz in (10, 40) for seed in range(6)])
    pipeline = make_pipeline(Features(rate_hz=200), DecisionTreeClassifier(random_state=0))
    model = compile_pipeline(pipeline.fit(samples, [3] * 6 + [8] * 6), samples, [3] * 6 + [8] * 6)
    assert pacini.predict(model, pacini.from_array(samples[-1], 200))[0].best == "8"
    with pytest.raises(PaciniError, match="Cut them alike"):
        pipeline.predict(samples[:, :100])
    with pytest.raises(PaciniError, match="rate_hz"):
        Features().fit(samples)


@pytest.mark.parametrize("samples", [[], [1, np.nan], np.zeros((2, 2, 2))])
def test_an_array_that_is_no_recording_is_refused(samples):
    with pytest.raises(PaciniError):
        pacini.from_array(samples, 200)


@pytest.mark.parametrize(
    ("extractor", "classifier", "gapped"),
    [
        (Features(), DecisionTreeClassifier(), True),
        (Features(), RandomForestClassifier(9, max_depth=3), False),
        (Features("eco", bands=20), ExtraTreesClassifier(8), True),
    ],
)
def test_micropython_agrees_with_scikit_learn(windows, tmp_path, extractor, classifier, gapped):
    # Shuffled labels make trees that cut everywhere, with impure leaves and tied votes.
    y = np.random.default_rng(0).permutation(windows.y)
    if gapped:
        y = np.array([-3, 2, 10, 11, 700])[np.unique(y, return_inverse=True)[1]]
    pipeline = make_pipeline(extractor, classifier.set_params(random_state=0)).fit(windows.X, y)
    model = compile_pipeline(pipeline, windows.X, y)

    seen = np.vstack([w.take.recordings[0].samples for w in windows.X[::63]])
    take = pacini.from_array(seen, 200, "any", channels="xyz", unit="m/s^2")
    counts = clip_of(take, runner.inputs_of(model.frontend), model.frontend.hops).counts[0]
    (tmp_path / "hops.json").write_text(str(counts.reshape(len(counts), -1).tolist()))
    micropython.install(micropython.bundle(model).files, tmp_path)
    expected = [str(label) for label in pipeline.predict(pacini.cut_windows([take]).X)]
    assert micropython.answer(ON_BOARD, tmp_path) == expected
    assert len(set(expected)) > 2


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ((StandardScaler(), DecisionTreeClassifier()), "nothing between"),
        ((RidgeClassifier(),), "RidgeClassifier cannot"),
        ((DecisionTreeClassifier(),), "not fitted"),
    ],
)
def test_other_pipelines_are_refused(windows, features, steps, words):
    with pytest.raises(PaciniError, match=words):
        compile_pipeline(make_pipeline(features, *steps), windows.X, windows.y)


@pytest.mark.parametrize("change", [scale, np.fliplr, lambda values: values[:, :5]])
def test_trees_on_other_features_are_refused(windows, features, change):
    tree = DecisionTreeClassifier(random_state=0)
    tree.fit(change(features.transform(windows.X)), windows.y)
    with pytest.raises(PaciniError, match="not fitted on the"):
        compile_pipeline(make_pipeline(features, tree), windows.X, windows.y)


def test_a_tree_that_is_too_deep_is_refused(windows, features):
    ladder = DecisionTreeClassifier().fit(np.arange(80)[:, None], np.arange(80) % 2)
    with pytest.raises(PaciniError, match="Set max_depth"):
        compile_pipeline(make_pipeline(features, ladder), windows.X, windows.y)


@pytest.mark.parametrize("hop_s", [0.1, 0.4, 2])
def test_windows_cut_at_another_hop_get_their_own_rows(hop_s):
    """The level rises steadily, so a window's power tells where it starts."""
    samples = hum(40, 10.4, channels=1) * 2 ** np.linspace(0, 4, 2080)[:, None]
    takes = [pacini.from_array(samples, 200, "a")]
    features = Features().fit(pacini.cut_windows(takes, pacini.TrainOptions(2, 0.5)).X)
    other = pacini.cut_windows(takes, pacini.TrainOptions(2, hop_s)).X
    power, own = features.transform(other)[:, 0], Features().fit_transform(other)[:, 0]
    assert np.abs(power - own).max() < np.ptp(own) / 200


@pytest.mark.parametrize(
    "options",
    [
        {"window_s": -1},
        {"hop_s": float("nan")},
        {"features": "mfcc"},
        {"bands": 1},
        {"bins": 2.5},
        {"seed": -1},
        {"classifier": "svm"},
        {"costs": (1, 2)},
        {"budget": "low"},
        {"rates_hz": 100},
        {"columns": "x,y"},
    ],
    ids=str,
)
def test_bad_options_are_refused_by_name(options):
    with pytest.raises(PaciniError, match=rf"\({next(iter(options))}\) cannot be"):
        pacini.TrainOptions(**options)


def test_options_may_come_from_numpy_and_lists(windows):
    given = pacini.TrainOptions(np.float32(2), bands=np.int64(5), columns=["x"], unit="m/s^2")
    assert given == pacini.TrainOptions(2, bands=5, columns=("x",), unit="m/s2")
    with pytest.raises(PaciniError, match="bands"):
        Features(bands=0).fit(windows.X)


def test_training_needs_band_pass_bands():
    takes = [pacini.from_array(np.arange(400) % n, 100, str(n)) for n in (3, 7)]
    with pytest.raises(pacini.PaciniError, match="band-pass"):
        pacini.train(takes, pacini.TrainOptions(band_pass=0))
