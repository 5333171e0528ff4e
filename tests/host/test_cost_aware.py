import numpy as np
import pytest
import soundfile
from sklearn.utils.estimator_checks import parametrize_with_checks

from pacini.deploy.costs import read_costs
from pacini.errors import PaciniError
from pacini.hosted import runner
from pacini.jobs import states
from pacini.jobs.base import EvaluateOptions
from pacini.model import modelfile
from pacini.recordings.recording import ReadOptions
from pacini.training.c45 import CostAwareTree

RANDOM = np.random.default_rng(0)
CLASSES = np.arange(900) % 3
# Two good features, of which the first is a little better, and two of noise.
VALUES = np.column_stack([CLASSES + RANDOM.normal(0, s, 900) for s in (0.2, 0.3, 99, 99)])


@parametrize_with_checks([CostAwareTree(), CostAwareTree(counting="each", balanced=True)])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_a_split_is_chosen_by_gain_for_its_cost():
    assert CostAwareTree(budget=1).fit(VALUES, CLASSES).bands_ == {0}
    thrifty = CostAwareTree(costs={0: 10, 1: 1, 2: 1, 3: 1}, counting="each").fit(VALUES, CLASSES)
    assert thrifty.root_.feature == 1


def test_a_band_that_is_on_is_nearly_free_unless_it_counts_each_time():
    corner = RANDOM.uniform(-1, 1, (900, 2))
    classes = (corner[:, 0] > 0) * (1 + (corner[:, 1] > 0))
    values = np.column_stack([corner, corner[:, 1]])
    given = {"needs": [["a"], ["a"], ["b"]], "costs": {"a": 3, "b": 2.9}}
    assert CostAwareTree(**given, counting="each").fit(values, classes).bands_ == {"a", "b"}
    once = CostAwareTree(**given).fit(values, classes)
    assert (once.bands_, once.cost_, once.score(values, classes)) == ({"a"}, 3, 1)


def test_a_feature_pays_for_every_band_it_needs():
    tree = CostAwareTree(needs=[[0, 1, 2], [3, 4], [5], [6]], budget=2).fit(VALUES, CLASSES)
    assert (tree.bands_, tree.cost_) == ({3, 4}, 2)


def test_noise_grows_no_tree_and_pruning_shrinks_one():
    assert not CostAwareTree().fit(VALUES[:, 2:], CLASSES).root_.children
    blurred = VALUES + RANDOM.normal(0, 0.6, VALUES.shape)
    sizes = [
        len(CostAwareTree(confidence=c).fit(blurred, CLASSES).root_.walk()) for c in (1e-6, 0.9)
    ]
    assert 3 <= sizes[0] < sizes[1]


def test_cost_files(tmp_path):
    path = tmp_path / "costs.csv"
    path.write_text("Front end\n\nCost (uW);Band;\n2,5;1;\n1;0;\n", encoding="utf-8-sig")
    assert read_costs(path, 2) == (1, 2.5)
    for text, words in (
        ('band,cost\n0,1\n1,"1,050"', "thousands"),
        ("band,cost\n0,1\n", "lacks band 1"),
        ("band,cost\n0,1\n1,-2", "line 3"),
    ):
        path.write_text(text)
        with pytest.raises(PaciniError, match=words):
            read_costs(path, 2)


@pytest.fixture(scope="module")
def beeps(tmp_path_factory):
    """Beeps at 300 Hz and 2 kHz together. A hum masks one, and a hiss the other."""
    folder, t = tmp_path_factory.mktemp("beeps"), np.arange(8000 * 24) / 8000
    beep = (t % 2 >= 1.5) * (np.sin(2 * np.pi * 300 * t) + np.sin(2 * np.pi * 2000 * t))
    track = "".join(f"{s}\t{s + 1.5}\tquiet\n{s + 1.5}\t{s + 2}\tbeep\n" for s in range(0, 24, 2))
    for seed, name in enumerate(["train/hum", "train/hiss", "test/hum", "test/hiss"]):
        spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=len(t)))
        low = np.fft.rfftfreq(len(t), 1 / 8000) < 700
        noise = np.fft.irfft(spectrum * np.where(low == name.endswith("hum"), 25, 0.1))
        (folder / name).mkdir(parents=True)
        soundfile.write(folder / name / "a.wav", 0.005 * (beep + noise), 8000)
        (folder / name / "a.txt").write_text(track)
    return folder


def train_beeps(pacini, beeps, *options):
    timing = ("--contexts", "--window", 0.1, "--hop", 0.1, "--classifier", "tree")
    done = pacini("train", beeps / "train", "-o", beeps / "m.pacini", *timing, *options)
    assert "<- chosen" in done.out
    return beeps / "m.pacini"


def test_each_context_gets_its_own_bands_and_the_board_finds_the_context(pacini, beeps):
    path = train_beeps(pacini, beeps)
    told = pacini("evaluate", path, beeps / "test", "--json").json
    found = pacini("evaluate", path, beeps / "test", "--detect-context", "--json").json
    assert told["bands_on"] <= 2
    assert told["balanced_accuracy"] - 0.03 <= found["balanced_accuracy"] > 0.95
    assert told["cost"] < found["cost"] <= 2.5 * told["cost"]
    assert found["context_accuracy"] > 0.95
    board, masks = runner.start(modelfile.load(path)), set()
    for context in ("hiss", "hum"):
        board.set_context(context)
        masks.add(board.status()["streams"][0]["bands"][0])
    assert len(masks) == 2
    options = ("--port", "virtual", "--detect-context", "--seconds", 3, "--json")
    assert pacini("verify", path, beeps / "test", *options).json["mismatches"] == 0


@pytest.mark.parametrize(("features", "budget"), [("default", 30_000), ("eco", 200_000)])
def test_a_budget_caps_every_classifier(pacini, fan, tmp_path, features, budget):
    pacini("train", fan / "test", "-o", tmp_path / "m", "--budget", budget, "--features", features)
    model = modelfile.load(tmp_path / "m")
    clips = states.JOB.read_clips(model, fan / "train", ReadOptions())
    for name in ("forest", "knn", "tree"):
        found = states.JOB.evaluate(model, clips, EvaluateOptions(name))
        assert 0 < found.cost <= budget
        assert found.confusion.balanced_accuracy > 0.5


def test_a_budget_that_buys_nothing_is_refused(pacini, fan, tmp_path):
    assert pacini("train", fan / "test", "-o", tmp_path / "m", "--budget", 1).refused("at least")


def test_a_budget_below_the_mean_cost_buys_cheap_band_pass_bands(pacini, fan, tmp_path):
    (tmp_path / "c.csv").write_text("band,cost\n" + "".join(f"{n}.0,{1.5**n}\n" for n in range(16)))
    pacini(
        "train", fan / "test", "-o", tmp_path / "m", "--costs", tmp_path / "c.csv", "--budget", 5
    )
    for name in ("knn", "tree"):
        found = pacini(
            "evaluate", tmp_path / "m", fan / "test", "--classifier", name, "--json"
        ).json
        assert 0 < found["cost"] <= 5
