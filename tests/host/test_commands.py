import re
import shutil

import numpy as np
import pytest
import soundfile

from pacini.words import in_digits


def test_inspect(pacini, fan):
    found = pacini("inspect", fan / "tour.csv", "--json").json
    assert (found["rate_hz"], found["channels"], found["seconds"]) == (200, ["x", "y", "z"], 20)


def test_the_same_seed_gives_the_same_file(pacini, data, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert pacini("train", data, "-o", tmp_path / name, "--seed", seed).status == 0
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c


def test_train_prints_accuracy_and_confusions(pacini, fan, data, tmp_path):
    shutil.copytree(fan / "train" / "off", data / "[bold]off\x1b")
    done = pacini("train", data, "-o", tmp_path / "m", "--classifier", "forest")
    assert "The label was right for" in done.out
    assert "[bold]off\\x1b (" in done.out
    assert "with the random forest active" in done.out
    assert "one recording each" in done.err


@pytest.mark.parametrize("classifier", ["knn", "tree"])
def test_train_prints_the_trees_costs_only_when_it_is_active(pacini, data, tmp_path, classifier):
    options = ("--classifier", classifier, "--tree-features", "energy", "--no-report")
    out = pacini("train", data, "-o", tmp_path / "m", *options).out
    assert re.findall(r"^(\w+) .*<- active", out, re.MULTILINE) == [classifier]
    for words in ("Bands on", "Cycles a second", "Of a Pico's time", "<- chosen"):
        assert (words in out) == (classifier == "tree")


def test_default_costs_are_a_share_of_a_picos_time(pacini, model_file, eco_file, fan):
    # 13 cycles a band and sample, on 3 channels at 200 Hz: for 4 bands, and for bands 0 to 100.
    for model, share, cycles in ((model_file, "0.025%", 31200), (eco_file, "0.63%", 787800)):
        out = pacini("evaluate", model, fan / "test").out
        assert f"{share} of a 125 MHz Pico's time ({cycles} cycles a second)" in out


def test_your_own_costs_stay_in_your_unit(pacini, data, tmp_path):
    (tmp_path / "c.csv").write_text("band,cost\n" + "".join(f"{n},2e7\n" for n in range(16)))
    options = ("--costs", tmp_path / "c.csv", "--classifier", "tree", "--tree-features", "energy")
    trained = pacini("train", data, "-o", tmp_path / "m", *options).out
    scored = pacini("evaluate", tmp_path / "m", data).out
    assert re.search(r"costing \d+0000000 in the unit of --costs", scored)
    for text in (trained, (tmp_path / "m.html").read_text()):
        assert "Cost (your unit)" in text and "Cycles" not in text
        assert not re.search(r"\de\+\d", text)


def test_the_least_budget_that_is_named_is_enough(pacini, data, tmp_path):
    (tmp_path / "c.csv").write_text("band,cost\n" + "".join(f"{n},1.23441e-6\n" for n in range(16)))
    command = ("train", data, "-o", tmp_path / "m", "--costs", tmp_path / "c.csv", "--no-report")
    refusal = pacini(*command, "--budget", 1e-7)
    assert refusal.refused("--budget 0.0000001 is", "at least 0.000001235.", "cycles a second")
    assert pacini(*command, "--budget", "0.000001235").status == 0


@pytest.mark.parametrize(
    ("number", "text"),
    [(1209600.4, "1209600"), (2e7, "20000000"), (0.1 + 0.2, "0.3"), (23.126, "23.13"), (0, "0")],
)
def test_costs_are_written_as_they_can_be_typed(number, text):
    assert in_digits(number) == text


def test_evaluate(pacini, model_file, fan):
    found = pacini("evaluate", model_file, fan / "test", "--json").json
    assert (found["windows"], found["bands_on"]) == (105, 4)
    assert found["balanced_accuracy"] > 0.9


def test_a_stride_switches_bands_off_with_no_retraining(pacini, eco_file, fan):
    found = pacini("evaluate", eco_file, fan / "test", "--stride", 5, "--json").json
    assert found["bands_on"] == 21
    assert found["balanced_accuracy"] > 0.7


def test_predict_starts_at_the_first_sample(pacini, model_file, fan):
    results = pacini("predict", model_file, fan / "tour.csv", "--json").lines
    assert [result["t"] for result in results] == list(np.arange(2, 20.5, 0.5))
    assert (results[0]["best"], results[-1]["label"]) == ("off", "rattling")


def test_clipping_is_reported(pacini, model_file, tmp_path):
    np.savetxt(tmp_path / "loud.csv", np.full((400, 3), 999.0), delimiter=",")
    assert "1200 samples" in pacini("predict", model_file, tmp_path / "loud.csv", "--rate", 200).err


def test_export_keeps_the_users_main(pacini, model_file, tmp_path):
    (tmp_path / "main.py").write_text("mine")
    done = pacini("export", model_file, "-o", tmp_path, "--board", "esp32")
    assert "kept" in done.err
    assert (tmp_path / "main.py").read_text() == "mine"
    assert "    if " in (tmp_path / "pacini_source" / "model_forest.py").read_text()


def empty_class(data):
    (data / "new").mkdir()


def short_recording(data):
    (data / "new").mkdir()
    rows = "".join(f"{n / 200},1,2,{n % 3}\n" for n in range(20))
    (data / "new" / "brief.csv").write_text("time,x,y,z\n" + rows)


def other_channels(data):
    soundfile.write(data / "off" / "sound.wav", np.zeros(32000), 8000)


def other_rate(data):
    soundfile.write(data / "off" / "sound.wav", np.zeros((32000, 3)), 8000)


def unlabelled(data):
    shutil.copy(data / "off" / "take1.csv", data)


def not_sound(data):
    (data / "new").mkdir()
    (data / "new" / "a.wav").write_text("hello")


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (empty_class, ["new holds no usable", "remove empty ones"]),
        (short_recording, ["brief.csv", "shorter than the window", "--window"]),
        (other_channels, ["sound.wav has the channels sound", "--columns"]),
        (other_rate, ["8000 Hz", "200 Hz", "same kind of sensor"]),
        (unlabelled, ["has no label", "Move it"]),
        (not_sound, ["not a readable sound file"]),
        (shutil.rmtree, ["is not a folder"]),
    ],
)
def test_bad_data_is_refused_and_the_old_model_kept(pacini, data, tmp_path, spoil, words):
    spoil(data)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "m.pacini").write_text("old")
    assert pacini("train", data, "-o", tmp_path / "out" / "m.pacini").refused(*words)
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--window", 1, "--hop", 0.3], "Try --hop 0.3333"),
        (["--hop", 0.001], "A hop needs"),
        (["--window", 1e5], "at most"),
        (["--window", "nan"], "--window (window_s) cannot be nan"),
        (["--budget", "nan"], "--budget"),
        (["--band-pass", 1], "2 bands or more"),
        (["--columns", "x,w"], "no channel 'w'"),
        (["--features", "eco", "--offset"], "Drop one"),
    ],
)
def test_bad_options_are_refused(pacini, data, tmp_path, options, words):
    assert pacini("train", data, "-o", tmp_path / "m", *options).refused(words)


def test_train_does_not_write_over_a_recording(pacini, data):
    assert pacini("train", data, "-o", data / "off" / "take1.csv").refused("is not a model")


def test_other_refusals(pacini, model_file, data, tmp_path):
    assert pacini("evaluate", tmp_path / "none", data).refused("no model file")
    assert pacini("evaluate", model_file, data, "--stride", 2).refused("--features eco")
    assert pacini("export", model_file, "-o", tmp_path, "--board", "uno").refused("pico")
