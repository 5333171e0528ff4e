"""`evaluate` says when a score comes from recordings that the model was trained on."""

import shutil

import numpy as np
import pytest

import pacini as library
from pacini.model import modelfile
from support import build, machines
from support.happenings import gesture, stream, write

QUICK = library.TrainOptions(tree_features="energy", lean=True)


def write_states(folder, seed):
    for hz in (12, 30):
        build.write_table(folder / str(hz) / "a.csv", build.hum(hz, 20, seed=seed + hz))


def write_health(folder, seed):
    machines.write(folder / "healthy" / "a.csv", machines.pump(40, seed=seed))


def write_gestures(folder, seed):
    for n, name in enumerate(["chop", "left"] * 3):
        write(folder / name / f"{n}.csv", stream(gesture, [name], seed + n, gap_s=0.3)[0])


@pytest.mark.parametrize(
    ("record", "job"),
    [(write_states, []), (write_health, ["--alarm"]), (write_gestures, ["--events"])],
)
def test_the_training_files_are_named_and_new_ones_are_not(pacini, tmp_path, record, job):
    old, new, model = tmp_path / "old", tmp_path / "new", tmp_path / "m.pacini"
    record(old, 0)
    record(new, 100)
    assert pacini("train", old, "-o", model, "--no-report", *job).status == 0
    files = sorted(old.glob("*/*.csv"))
    assert pacini("evaluate", model, old, "--json").json["trained_on"] == list(map(str, files))
    assert f"trained on {len(files)} of {len(files)}" in pacini("evaluate", model, old).out
    assert pacini("evaluate", model, new, "--json").json["trained_on"] == []
    assert "trained on" not in pacini("evaluate", model, new).out

    renamed = shutil.copy(files[0], new / files[0].parent.name / "renamed.csv")
    done = pacini("evaluate", model, new, "--json")
    assert done.json["trained_on"] == [str(renamed)] and "trained on 1 of" in done.err


def take(samples, label, name):
    return library.from_array(samples, 200, label, name=name)


def test_so_is_a_trimmed_copy_or_one_joined_to_new_samples():
    low, high, fresh = (build.hum(hz, 30, seed=seed) for seed, hz in enumerate((12, 30, 12)))
    model = library.train([take(low, "low", "1"), take(high, "high", "2")], QUICK).model
    takes = [
        take(low[1237:2011], "low", "trimmed"),
        take(np.vstack([fresh[:999], high[333:]]), "high", "joined"),
        take(fresh, "low", "fresh"),
    ]
    found = library.evaluate(model, takes).trained_on
    assert [path.name for path in found] == ["trimmed", "joined"]


def test_the_part_of_a_file_that_had_no_label_was_not_trained_on(pacini, tmp_path):
    samples = np.vstack([build.hum(hz, 10, seed=n) for n, hz in enumerate((12, 30, 12, 30))])
    for side, at in (("first", 0), ("last", 20)):
        build.write_table(tmp_path / side / "a.csv", samples)
        track = f"{at}\t{at + 10}\tlow\n{at + 10}\t{at + 20}\thigh\n"
        (tmp_path / side / "a.txt").write_text(track)
    model = tmp_path / "m.pacini"
    pacini("train", tmp_path / "first", "-o", model, "--no-report")
    assert pacini("evaluate", model, tmp_path / "first", "--json").json["trained_on"]
    assert pacini("evaluate", model, tmp_path / "last", "--json").json["trained_on"] == []


def test_a_recording_too_still_for_landmarks_is_known_whole():
    still = 1.0 * (np.random.default_rng(0).random((2, 2000, 3)) < 0.005)
    takes = [take(still[0], "off", "still"), take(np.rint(99 * build.hum(30)), "on", "hum")]
    model = library.train(takes, QUICK).model
    found = library.evaluate(model, [takes[0], take(still[1], "off", "another")]).trained_on
    assert [path.name for path in found] == ["still"]


def test_a_model_with_no_record_does_not_claim_that_files_are_new(pacini, model, fan, tmp_path):
    older = model.model_copy(update={"trained_on": ()})
    modelfile.save(older, tmp_path / "m.pacini")
    assert (
        pacini("evaluate", tmp_path / "m.pacini", fan / "test", "--json").json["trained_on"] is None
    )
    assert model.trained_on and older.fingerprint() == model.fingerprint()


def test_silence_is_the_same_in_any_recording_and_so_names_none():
    silence = take(np.zeros((2000, 3)), "off", "silence")
    model = library.train([silence, take(build.hum(30), "on", "hum")], QUICK).model
    assert library.evaluate(model, [silence]).trained_on == []
