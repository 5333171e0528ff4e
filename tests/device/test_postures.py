"""The sensor's tilt is read where other mountings prove it, and a board can be taught by it."""

import numpy as np
import pytest

from pacini.model import modelfile
from support import build

DEGREES = {"stand": 0, "sit": 35, "lie": 90}
QUICK = ("--tree-features", "energy", "--no-report", "--json")


def write_posture(path, degrees, seed, seconds=20):
    angle = np.radians(degrees)
    noise = np.random.default_rng([seed, round(degrees) + 9]).normal(0, 0.01, (200 * seconds, 3))
    build.write_table(path, np.add(noise, (np.sin(angle), 0, np.cos(angle))), "x (g),y (g),z (g)")
    return path


def postures(folder, slips, name="{}.csv"):
    """A recording of each posture for each of `slips`, by which the sensor is turned further."""
    for label, degrees in DEGREES.items():
        for seed, slip in enumerate(slips):
            write_posture(folder / label / name.format(seed), degrees + slip, seed)
    return folder


@pytest.mark.parametrize(
    ("slips", "name"), [((-5, 0, 5), "{}.csv"), ((0, 0, 0), "person{}/take.csv")]
)
def test_other_mountings_or_people_turn_it_on(pacini, tmp_path, slips, name):
    data = postures(tmp_path / "data", slips, name)
    found = pacini("train", data, "-o", tmp_path / "m", *QUICK).json
    assert found["tilt"] and found["validation"]["knn"]["label_accuracy"] > 0.9


@pytest.mark.parametrize("slips", [(0,), (0, 0, 0)])
def test_with_one_mounting_it_stays_off_and_the_advice_names_it(pacini, tmp_path, slips):
    done = pacini("train", postures(tmp_path / "data", slips), "-o", tmp_path / "m", *QUICK)
    assert not done.json["tilt"] and done.json["validation"]["knn"]["balanced_accuracy"] < 0.7
    assert "tilt" in done.err and "--offset" in done.err


def test_it_stays_off_where_it_does_not_help(pacini, fan, tmp_path):
    done = pacini("train", fan / "train", "-o", tmp_path / "m", *QUICK)
    assert not done.json["tilt"] and "tilt" not in done.err


def labels_on(pacini, port, path):
    return {line["label"] for line in pacini("monitor", *port, "--replay", path, "--json").lines}


@pytest.fixture
def port(tmp_path):
    return "--port", f"virtual:{tmp_path / 'board'}"


@pytest.mark.slow
def test_a_blank_board_learns_postures_and_they_serve_in_training(pacini, tmp_path, port):
    data, later = postures(tmp_path / "data", [0]), tmp_path / "later.csv"
    assert pacini("flash", "--offset", *port).status == 0
    for label in DEGREES:
        assert pacini("teach", label, *port, "--replay", data / label / "0.csv").status == 0
    for label, degrees in DEGREES.items():
        assert labels_on(pacini, port, write_posture(later, degrees + 3, 7, 5)) == {label}
    assert labels_on(pacini, port, write_posture(later, 180, 7, 5)) == {None}

    # The trained model has another scale than the board's sensor, which the examples must survive.
    assert pacini("examples", "pull", pulled := tmp_path / "examples.json", *port).status == 0
    write_posture(tmp_path / "more" / "upside down" / "0.csv", 180, 0)
    model = tmp_path / "m.pacini"
    assert pacini("train", tmp_path / "more", "-o", model, "--examples", pulled, *QUICK).json[
        "tilt"
    ]
    predicted = pacini("predict", model, write_posture(later, DEGREES["sit"], 7, 5), "--json").lines
    assert {line["label"] for line in predicted} == {"sit"}


def test_a_posture_taught_to_a_trained_model_leaves_the_others_alone(pacini, tmp_path, port):
    model, later = tmp_path / "m.pacini", tmp_path / "later.csv"
    assert pacini("train", postures(tmp_path / "data", (-5, 0, 5)), "-o", model, *QUICK).json[
        "tilt"
    ]
    assert modelfile.load(model).reads_tilt and pacini("flash", model, *port).status == 0
    assert pacini("teach", "bend", *port, "--replay", write_posture(later, 140, 1)).status == 0
    for label, degrees in (DEGREES | {"bend": 140}).items():
        assert labels_on(pacini, port, write_posture(later, degrees, 7, 5)) == {label}


@pytest.mark.parametrize(
    ("option", "words"),
    [(["--events"], "Leave --offset out"), (["--sensor", "i2s"], "needs an accelerometer")],
)
def test_what_has_no_tilt_is_refused(pacini, port, option, words):
    assert pacini("flash", "--offset", *option, *port).refused(words)
