"""Events through the commands, on the virtual board."""

import re

import pytest

from support.happenings import gesture, sound, stream, write


@pytest.mark.parametrize("classifier", ["knn", "forest"])
def test_board_and_host_agree(pacini, wand_file, sounds_file, tmp_path, classifier):
    write(tmp_path / "wand" / "a.csv", *stream(gesture, ["left", "other", "shake", "knocks"], 1))
    write(tmp_path / "sounds" / "a.wav", *stream(sound, ["up", "hiss", "hum"], 1, gap_s=0.8))
    for model, data, events in ((wand_file, "wand", 4), (sounds_file, "sounds", 3)):
        done = pacini(
            "verify",
            model,
            tmp_path / data,
            "--port",
            "virtual",
            "--classifier",
            classifier,
            "--json",
        )
        assert (done.json["windows"], done.json["mismatches"]) == (events, 0)


@pytest.mark.slow
def test_what_is_taught_is_kept_and_goes_into_the_next_model(
    pacini, wand_file, wand_data, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    port = ("--port", "virtual:board")
    tour = write(tmp_path / "tour.csv", stream(gesture, ["shake", "left"], 3)[0])
    assert pacini("flash", wand_file, *port).status == 0
    assert (
        pacini("monitor", *port, "--replay", tour, "--json").lines
        == pacini("predict", wand_file, tour, "--json").lines
    )
    assert pacini("teach", "shake", *port, "--replay", tour).refused("fewer than 3 events")
    shakes = write(tmp_path / "shakes.csv", stream(gesture, ["shake"] * 3)[0])
    assert pacini("teach", "shake", *port, "--replay", shakes, "--json").json["examples"] == 3
    assert [r["label"] for r in pacini("monitor", *port, "--replay", tour, "--json").lines] == [
        "shake",
        "left",
    ]

    assert pacini("examples", "pull", *port).status == 0
    again = ("train", wand_data, "-o", "m.pacini", "--examples", "examples.json", "--no-report")
    assert pacini(*again).refused("events of about")
    assert pacini(*again, "--events").status == 0
    assert [r["best"] for r in pacini("predict", "m.pacini", tour, "--json").lines] == [
        "shake",
        "left",
    ]
    assert pacini("flash", "--events", "--rate", 100, *port, "--json").status == 0
    assert pacini("examples", "list", *port, "--json").json["examples"] == {"shake": 3}


def test_a_blank_board_learns_from_a_loggers_file(pacini, tmp_path):
    port, path = ("--port", f"virtual:{tmp_path / 'board'}"), tmp_path / "chop.csv"
    write(path, stream(gesture, ["chop"])[0])
    path.write_text(re.sub(r"([xyz]) \(", lambda axis: f"acc{axis[1].upper()} (", path.read_text()))
    assert pacini("flash", "--events", "--rate", 100, *port).status == 0
    out = pacini("monitor", *port, "--replay", path, "--plain").out
    assert re.search(r"nothing is taught yet +\([\d.]+ to [\d.]+ s\)", out)
    taught = pacini("teach", "chop", *port, "--replay", path, "--examples", 1)
    assert "stored 1 example of" in taught.out


def test_a_blank_board_for_sound_can_be_tried_with_no_microphone(pacini, tmp_path):
    port = ("--port", f"virtual:{tmp_path / 'board'}")
    replay = ("--replay", write(tmp_path / "up.wav", stream(sound, ["up"] * 3, gap_s=0.6)[0]))
    assert pacini("flash", "--events", "--sensor", "i2s", *port).status == 0
    assert pacini("teach", "up", *port, *replay).status == 0
    assert [r["label"] for r in pacini("monitor", *port, *replay, "--json").lines] == ["up"] * 3


def test_verify_counts_events(pacini, wand_file, tmp_path):
    write(tmp_path / "a.csv", *stream(gesture, ["left", "chop"]))
    assert "2 events on" in pacini("verify", wand_file, tmp_path, "--port", "virtual").out
