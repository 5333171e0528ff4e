"""Training an alarm on healthy recordings, and scoring it."""

import json
import re

import numpy as np
import pytest

import pacini as library
from pacini.jobs.alarm.false_alarms import FalseAlarms
from pacini.model import modelfile
from support.machines import bearing, knocked, pump, write


def recordings(**by_label):
    return [
        library.from_array(samples, 200, label, channels="xyz", unit="m/s2")
        for label, takes in by_label.items()
        for samples in takes
    ]


def alarm_of(options=None, **by_label):
    return library.train(recordings(**by_label), library.TrainOptions(alarm=True, **options or {}))


def results(model, *parts):
    return library.predict(model, recordings(any=[np.vstack(parts)])[0])


def flagged(model, samples):
    return np.mean([result.label is None for result in results(model, samples)[1:]])


@pytest.fixture(scope="module")
def trained():
    return alarm_of(healthy=[pump(60)])


@pytest.fixture(scope="module")
def alarm_file(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("alarm") / "pump.pacini"
    library.save(trained.model, path)
    return path


@pytest.mark.parametrize("drift", [{}, {"gain": 1.15}, {"gain": 0.87}, {"hz": 23.4}, {"hz": 22.6}])
def test_a_drift_that_no_recording_showed_is_healthy(trained, drift):
    assert flagged(trained.model, pump(30, seed=1, **drift)) == 0


@pytest.mark.parametrize(
    "fault", [{"wobble": 1.7}, {"gain": 2}, {"hz": 19}, {"whine": 0.2}, {"gain": 0}]
)
def test_a_fault_is_past_the_limit(trained, fault):
    assert flagged(trained.model, pump(20, **fault)) == 1


def test_anomaly_rises_with_wear_and_never_adapts(trained):
    worn = [pump(10, wobble=wobble) for wobble in (1, 1.2, 1.5, 2, 3, 5)]
    found = results(trained.model, *worn, pump(10))
    levels = [
        np.median([r.anomaly for r in found if n + 3 < r.t <= n + 10]) for n in range(0, 70, 10)
    ]
    assert levels[:6] == sorted(set(levels[:6])) and levels[6] == pytest.approx(levels[0], rel=0.2)
    assert all((r.label is None) == (r.anomaly > 1) for r in found)


def test_the_limit_covers_a_drift_that_the_recordings_show():
    days = [pump(20, hz=hz, seed=n) for n, hz in enumerate(np.linspace(21, 25, 10))]
    model = alarm_of(healthy=days).model
    assert flagged(model, pump(20, hz=25.7)) == 0 and flagged(model, pump(20, wobble=2.5)) == 1


def test_a_steady_machine_is_watched_closely_and_a_restless_one_is_not_flagged():
    def trained_on(drifts_db):
        days = [pump(20, gain=10 ** (db / 20), seed=n) for n, db in enumerate(drifts_db)]
        return alarm_of(healthy=days).model

    steady, restless = trained_on([0, 0.2, -0.2, 0.1, -0.1]), trained_on([0, 2, -2, 4, -4])
    assert [flagged(steady, pump(20, gain=gain, seed=9)) for gain in (0.71, 1.1, 1.41)] == [1, 0, 1]
    assert [flagged(restless, pump(20, gain=gain, seed=9)) for gain in (0.53, 1.9, 4)] == [0, 0, 1]


def test_it_says_what_change_of_level_it_allows(pacini, tmp_path):
    write(tmp_path / "data" / "a.csv", pump(60))
    train = ("train", tmp_path / "data", "--alarm", "-o", tmp_path / "m.pacini")
    allowed = pacini(*train, "--json").json["level_limit_db"]
    assert f"up to about {allowed:.1f} dB" in pacini(*train).out
    model = library.load(tmp_path / "m.pacini")
    gains = (10 ** (share * allowed / 20) for share in (0.6, 1.1))
    assert [flagged(model, pump(20, gain=gain, seed=1)) for gain in gains] == [0, 1]


def test_anomaly_goes_on_rising_with_a_bad_fault(trained):
    found = [results(trained.model, pump(6, gain=gain))[-1].anomaly for gain in (2, 4, 16, 64)]
    assert np.divide(found, found[0]) == pytest.approx([1, 2, 4, 6], rel=0.1)


@pytest.mark.parametrize(
    "parts",
    [
        [knocked(pump(60), 20, 41)],
        [knocked(pump(120), 20.3, 21.3)],
        [knocked(pump(600), *(at + n / 20 for at in (99.8, 250, 420.3) for n in range(10)))],
        [pump(90), pump(2, whine=1), pump(88)],
        [pump(4, hz=np.linspace(2, 23, 800), gain=np.linspace(0, 1, 800)), pump(116)],
    ],
)
def test_a_disturbance_in_the_recording_does_not_blind_it(parts):
    model = alarm_of(healthy=[np.vstack(parts)]).model
    assert flagged(model, pump(20, wobble=2)) == 1 and flagged(model, pump(20, seed=1)) == 0


def test_two_unlike_days_do_not_blind_it():
    assert flagged(alarm_of(healthy=[pump(60), pump(60, hz=24.7)]).model, pump(20, wobble=2.5)) == 1


def test_states_in_one_folder_do_not_blind_it_to_what_lies_between():
    done = alarm_of(healthy=[pump(30, hz=15), pump(30, hz=30), pump(30, gain=0)])
    assert [flagged(done.model, pump(20, hz=hz, seed=1)) for hz in (15, 22, 30)] == [0, 1, 0]
    assert any("unlike all the rest" in text for text in done.advice)


def test_healthy_states_are_told_apart():
    done = alarm_of(slow=[pump(30, hz=15)], fast=[pump(30, hz=30)], off=[pump(30, gain=0)])
    found = results(done.model, pump(6, hz=15, seed=1), pump(6, hz=30, seed=1), pump(6, gain=0))
    assert [r.label for r in found if r.t in (6, 12, 18)] == ["slow", "fast", "off"]
    assert not any(r.alarm for r in found) and done.validation.label_accuracy > 0.95


def test_a_knock_now_and_then_is_no_alarm(trained):
    found = results(trained.model, knocked(pump(120, seed=1), *range(5, 120, 10)))
    assert any(r.label is None for r in found) and not any(r.alarm for r in found)


@pytest.mark.parametrize("every_s", [2, 3, 4.3, 5, 6])
def test_a_knock_every_few_seconds_raises_the_alarm_and_keeps_it_raised(trained, every_s):
    found = results(trained.model, knocked(pump(120, seed=1), *np.arange(2, 119, every_s)))
    assert all(r.alarm for r in found if r.t > 45)


@pytest.mark.parametrize("every_s", [3, 5, 7, 9])
def test_knocks_that_the_healthy_machine_makes_are_no_alarm(every_s):
    press = [knocked(pump(120, seed=n), *np.arange(2 + n / 3, 119, every_s)) for n in (0, 1)]
    assert not any(r.alarm for r in results(alarm_of(healthy=press[:1]).model, press[1]))


def test_a_dead_sensor_is_never_healthy():
    dead = np.tile((0, 0, 9.81), (4000, 1))
    done = alarm_of({"sensitivity": 0.1}, healthy=[np.vstack([pump(40, gain=0), dead])])
    assert any("stand still" in text for text in done.advice)
    assert flagged(done.model, dead) == 1 and results(done.model, dead)[-1].alarm
    with pytest.raises(library.PaciniError, match="'off' stand still"):
        alarm_of(on=[pump(20)], off=[dead])


def test_predict_says_when_and_why(pacini, alarm_file, tmp_path):
    tour = write(tmp_path / "tour.csv", pump(10), pump(15, whine=0.3), pump(15))
    done = pacini("predict", alarm_file, tour, "--json")
    raised = [line["t"] for line in done.lines if line["alarm"]]
    assert (raised[0], raised[-1]) == pytest.approx((15, 31), abs=0.6)
    first, second = done.err.splitlines()
    assert "ALARM at 15.0 s: y rose by 1" in first and "dB between 38 and 62 Hz" in first
    assert "The alarm ended at 31" in second
    slower = pacini("predict", alarm_file, tour, "--alarm-after", 12, "--json").lines
    assert next(line["t"] for line in slower if line["alarm"]) == 22


def test_sensitivity_multiplies_the_anomaly(pacini, alarm_file, model_file, fan, tmp_path):
    for model, file in (
        (alarm_file, write(tmp_path / "a.csv", pump(8))),
        (model_file, fan / "tour.csv"),
    ):
        usual, keen = (
            pacini("predict", model, file, "--json", "--sensitivity", s).lines for s in (1, 4)
        )
        assert [r["anomaly"] for r in keen] == pytest.approx(
            [4 * r["anomaly"] for r in usual], rel=0.02
        )
        assert all((r["label"] is None) == (r["anomaly"] > 1) for r in usual + keen)
    assert pacini("predict", alarm_file, file, "--sensitivity", "nan").refused("--sensitivity")


@pytest.mark.parametrize("classifier", ["knn", "forest", "tree"])
def test_every_classifier_has_an_anomaly(model, fan, classifier):
    found = library.predict(model, fan / "tour.csv", classifier=classifier)
    assert all((r.label is None) == (r.anomaly > 1) and r.alarm is None for r in found)
    assert len({r.anomaly for r in found}) > 10


def test_evaluate_counts_faults_and_false_alarms(pacini, alarm_file, tmp_path):
    write(tmp_path / "Healthy" / "a.csv", pump(100, seed=1), pump(10, gain=2), pump(70, seed=2))
    write(tmp_path / "worn" / "a.csv", pump(15, wobble=2))
    write(tmp_path / "worn" / "b.csv", pump(15, wobble=1.05))
    write(tmp_path / "worn" / "brief.csv", pump(3, wobble=2))
    write(tmp_path / "late.csv", pump(20), pump(20, whine=0.3), pump(15))
    (tmp_path / "late.txt").write_text("20\t40\twhining\n40\t55\tmended\n")
    found = pacini("evaluate", alarm_file, tmp_path, "--json").json
    assert (
        found["faults"]["worn"].items()
        >= {"caught": 0.5, "seconds_to_alarm": 6.5, "too_short": 1}.items()
    )
    assert found["faults"]["whining"]["seconds_to_alarm"] == pytest.approx(5, abs=0.6)
    assert (found["healthy"], found["false_alarms"], found["enough_data"]) == (
        ["healthy"],
        1,
        False,
    )
    assert found["false_alarms_an_hour"] == pytest.approx(20, rel=0.05)
    assert found["faults"]["mended"]["caught"] == 0
    said = pacini("evaluate", alarm_file, tmp_path).out
    assert (
        "50% (1 of 2)" in said and "1 false alarm in 3 minutes" in said and "aken for" not in said
    )
    assert list(
        pacini("evaluate", alarm_file, tmp_path, "--healthy", "worn", "--json").json["faults"]
    ) == ["mended", "whining"]
    assert pacini("evaluate", alarm_file, tmp_path, "--healthy", "wron").refused("'wron'")


def test_long_false_alarms_are_given_as_a_share_of_the_time(pacini, alarm_file, tmp_path):
    parts = [pump(40, seed=seed, gain=gain) for seed, gain in enumerate((1, 3, 1, 1, 3, 1), 1)]
    write(tmp_path / "healthy" / "a.csv", *parts)
    found = pacini("evaluate", alarm_file, tmp_path, "--json").json
    assert found["false_alarms"] == 2
    assert found["healthy_in_alarm"] == pytest.approx(1 / 3, abs=0.03)
    said = pacini("evaluate", alarm_file, tmp_path).out
    assert f"raised for {100 * found['healthy_in_alarm']:.0f}% of that time" in said


def test_train_and_its_report_give_that_share_too(pacini, tmp_path):
    write(tmp_path / "data" / "a.csv", pump(120), pump(25, seed=1, whine=1), pump(5, seed=2))
    train = ("train", tmp_path / "data", "--alarm", "-o", tmp_path / "m.pacini")
    share = pacini(*train, "--json").json["healthy_in_alarm"]
    assert 0.1 < share < 0.2
    words = f"raised for {100 * share:.0f}% of that time"
    assert words in pacini(*train).out and words in (tmp_path / "m.html").read_text()


def test_an_alarm_that_a_fault_left_is_false_only_once_it_could_have_cleared():
    def after_a_fault(lasting):
        raised = [True] * lasting + [False] * (100 - lasting)
        return FalseAlarms.of(raised, raised, 10, 0.5)

    assert after_a_fault(9).share_of_time == 0 and "raised for" not in str(after_a_fault(9))
    assert after_a_fault(60).share_of_time == pytest.approx(0.5)
    assert "raised for 50% of that time" in str(after_a_fault(60))


def test_how_much_a_count_of_false_alarms_shows():
    assert FalseAlarms(0, 1).at_most_an_hour == pytest.approx(3, abs=0.01)
    assert "too little data" in str(FalseAlarms(0, 2)) and "too little data" in str(FalseAlarms())
    assert str(FalseAlarms(0, 6)).endswith(
        "6.0 hours of healthy running. Expect under 0.5 an hour."
    )
    assert "which is 4 an hour. Expect under 7.3" in str(FalseAlarms(8, 2))


def test_one_class_gives_an_alarm_with_a_note_and_a_report(pacini, tmp_path):
    write(tmp_path / "data" / "<b>" / "a.csv", pump(30))
    done = pacini("train", tmp_path / "data", "-o", tmp_path / "m.pacini", "--json")
    assert done.json.items() >= {"alarm": True, "false_alarms": 0, "enough_data": False}.items()
    assert "only one class" in done.err and modelfile.load(tmp_path / "m.pacini").alarm
    page = (tmp_path / "m.html").read_text()
    assert "Anomaly over time" in page and "too little data" in page and "<title><b>" not in page


@pytest.mark.parametrize("names", [["2027-01-01", "2027-01-02"], ["log", "log (2)"], ["day1"]])
def test_numbered_files_are_one_healthy_state(pacini, tmp_path, names):
    paths = [
        write(tmp_path / "data" / f"{n}.csv", pump(20, seed=len(n) + at))
        for at, n in enumerate(names)
    ]
    data = paths[0].parent if paths[1:] else paths[0]
    done = pacini("train", data, "--alarm", "-o", tmp_path / "m.pacini", "--no-report", "--json")
    assert done.json["labels"] == ["healthy"]
    assert pacini("evaluate", tmp_path / "m.pacini", data, "--json").json["faults"] == {}


def test_a_class_that_is_named_as_a_fault_is_not_taken_as_healthy(pacini, tmp_path):
    for name in ("normal1", "normal2", "fault1"):
        write(tmp_path / "data" / f"{name}.csv", pump(20, seed=ord(name[-1]) + len(name)))
    assert pacini("train", tmp_path / "data", "--alarm", "-o", tmp_path / "m.pacini").refused(
        "'fault' is named"
    )


@pytest.mark.parametrize(
    ("seconds", "options", "words"),
    [
        (3, ["--alarm"], "too short to hold any out"),
        (20, ["--features", "eco"], "default features"),
        (20, ["--alarm", "--classifier", "tree"], "nearest neighbours"),
        (20, ["--alarm", "--sensitivity", 50], "--sensitivity"),
    ],
)
def test_what_cannot_make_an_alarm_is_refused(pacini, tmp_path, seconds, options, words):
    write(tmp_path / "data" / "on" / "a.csv", pump(seconds))
    assert pacini("train", tmp_path / "data", "-o", tmp_path / "m.pacini", *options).refused(words)


def test_a_model_of_states_takes_no_options_of_an_alarm(pacini, model_file, fan, tmp_path):
    assert pacini("export", model_file, "-o", tmp_path, "--alarm-after", 3).refused("--alarm")
    assert pacini("predict", model_file, fan / "tour.csv", "--alarm-after", 3).refused("--alarm")


def test_an_alarm_that_does_not_fit_its_examples_is_refused(trained):
    content = json.loads(trained.model.model_dump_json())
    content["alarm"]["learned"] = [{"label": "a", "rows": [[1, 2, 3]]}]
    with pytest.raises(ValueError, match="does not fit"):
        library.Model.model_validate(content)


def test_the_bound_on_false_alarms_is_never_rounded_down():
    for hours in (0.00875, 0.02625, 0.93, 7):
        found = FalseAlarms(hours=hours, windows=1)
        said = re.search(r"under ([\d.]+) an hour", str(found))[1]
        assert found.at_most_an_hour <= float(said) < 1.1 * found.at_most_an_hour


@pytest.mark.parametrize("rate_hz", [3200, 6660])
def test_a_bearing_that_rings_in_bursts_is_a_fault_at_the_same_power(rate_hz):
    def take(seconds, **how):
        samples = bearing(rate_hz, seconds, **how)
        return library.from_array(samples, rate_hz, "on", channels="xyz", unit="g")

    model = library.train([take(20)], library.TrainOptions(alarm=True)).model
    assert sum("envelope of x" in name for name in model.frontend.feature_names()) > 2
    healthy, damaged = (library.predict(model, take(3, seed=1, damaged=n))[-1] for n in (0, 1))
    assert healthy.anomaly < 0.8 and damaged.anomaly > 2
    assert damaged.rms_g == pytest.approx(healthy.rms_g, rel=0.02)
