"""What all jobs share, and that the library has every rule that the command has."""

import numpy as np
import pytest

import pacini as library
from pacini import PaciniError, TrainOptions
from pacini.jobs import train as jobs
from pacini.model import modelfile
from pacini.recordings import folder
from support import build, happenings, machines


def write_pumps(place, *names):
    for seed, name in enumerate(names):
        machines.write(
            place / f"{name}.csv", machines.pump(15, 9 if "off" in name else 23, seed=seed)
        )
    return place


@pytest.mark.parametrize(
    ("names", "labels"), [(("on1", "On2"), 1), (("take1", "take2"), 1), (("on1", "off2"), 2)]
)
def test_an_alarm_on_numbered_files_is_the_same_by_command_and_library(
    pacini, tmp_path, names, labels
):
    data = write_pumps(tmp_path / "data", *names)
    done = pacini("train", data, "-o", tmp_path / "m.pacini", "--alarm", "--rate", 200, "--json")
    takes = library.load_recordings(data, rate_hz=200)
    trained = library.train(takes, TrainOptions(alarm=True))
    assert len(trained.model.labels) == labels
    assert trained.model == modelfile.load(tmp_path / "m.pacini")
    assert trained.facts()["validation"] == done.json["validation"]

    scores = library.evaluate_alarm(trained.model, takes)
    by_command = pacini("evaluate", tmp_path / "m.pacini", data, "--rate", 200, "--json").json
    assert not scores.faults and scores.facts().items() <= by_command.items()


def test_the_library_can_settle_doubtful_numbers_as_an_alarm_does(tmp_path):
    data = write_pumps(tmp_path, "on1", "on2", "off")
    with pytest.raises(PaciniError, match="could be two classes"):
        library.load_recordings(data, rate_hz=200)
    takes = library.load_recordings(data, rate_hz=200, alarm=True)
    assert sorted(take.spans[0].label for take in takes) == ["off", "on", "on"]


def test_numbered_files_stay_classes_for_states(tmp_path):
    takes = library.load_recordings(write_pumps(tmp_path, "speed1", "speed2"), rate_hz=200)
    assert jobs.prepare(takes, TrainOptions()).labels == ("speed1", "speed2")


def test_the_library_holds_out_whole_files_of_events_when_asked(tmp_path):
    for name in ("a", "b"):
        happenings.write(
            tmp_path / f"{name}.csv", *happenings.stream(happenings.gesture, ["left"] * 3)
        )
    for group_by, groups in (("", 1), ("file", 2)):
        takes = library.load_recordings(tmp_path, group_by=group_by)
        clips = jobs.prepare(takes, TrainOptions(events=True)).clips
        assert len({clip.group for clip in clips}) == groups


@pytest.mark.parametrize("job", [{}, {"alarm": True}, {"events": True}])
def test_every_job_points_out_confounds_and_dead_channels(job):
    takes = [
        build.take(build.hum(9, 4, rate_hz=hz) * [1, 1, 0], f"class{hz}", hz) for hz in (200, 400)
    ]
    advice = " ".join(jobs.prepare(takes, TrainOptions(**job)).advice)
    assert "differ in sample rate" in advice and "no variation" in advice


@pytest.mark.parametrize("options", [("--columns", "absent"), ("--events",)])
def test_unusable_channels_are_refused_before_any_file_is_read_whole(
    pacini, tmp_path, monkeypatch, options
):
    heading = ",".join(f"c{number}" for number in range(13))
    for name in ("a", "b"):
        samples = np.random.default_rng(0).normal(size=(3000, 13))
        build.write_table(tmp_path / "data" / name / "take.csv", samples, heading, digits=3)
    monkeypatch.setattr(folder, "read_together", lambda *_: pytest.fail("A file was read whole."))
    done = pacini("train", tmp_path / "data", "-o", tmp_path / "m", "--rate", 200, *options)
    assert done.refused("--columns")


def test_an_array_takes_a_second_unit_for_its_gyroscope():
    take = library.from_array([[1, 1]], 100, channels=["ax", "gx"], unit="g,deg/s")
    assert take.recordings[0].units == ("g", "deg/s")


def test_the_library_takes_one_name_for_a_list_and_refuses_a_path(pump_alarm, tmp_path):
    takes = library.load_recordings(write_pumps(tmp_path / "data", "spare"), rate_hz=200)
    assert library.evaluate_alarm(pump_alarm, takes, healthy="spare").healthy == ["spare"]
    (tmp_path / "taught.json").write_text("no JSON")
    with pytest.raises(PaciniError, match=r"taught\.json is damaged"):
        library.train(takes, examples=str(tmp_path / "taught.json"))
    with pytest.raises(PaciniError, match="load_recordings"):
        library.evaluate_alarm(pump_alarm, "data")
