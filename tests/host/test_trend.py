"""`pacini trend`: a line for each of a series of recordings, and a page."""

import shutil
from statistics import median

import pytest

import pacini as library
from support.machines import knocked, pump, write


@pytest.fixture
def model(pump_alarm_file, tmp_path):
    return shutil.copy(pump_alarm_file, tmp_path / "pump.pacini")


@pytest.fixture
def life(tmp_path):
    for day, wobble in ((1, 1), (2, 1), (9, 1.6), (10, 3), (11, 9)):
        write(tmp_path / "life" / f"day{day}.csv", pump(6, wobble=wobble, seed=day))
    return tmp_path / "life"


def test_it_rises_with_wear_in_the_order_of_the_days(pacini, model, life):
    lines = pacini("trend", model, life, "--json").lines
    assert [line["recording"] for line in lines] == [f"day{n}.csv" for n in (1, 2, 9, 10, 11)]
    anomalies = [line["anomaly"] for line in lines]
    assert max(anomalies[:2]) < 1 < anomalies[2] < anomalies[3] < anomalies[4]
    predicted = [r["anomaly"] for r in pacini("predict", model, life / "day9.csv", "--json").lines]
    settled = predicted[1:]
    assert lines[2]["anomaly"] == round(median(settled), 3)
    assert lines[2]["highest_anomaly"] == max(settled)
    assert [one._asdict() for one in library.trend(library.load(model), life)] == lines
    assert "past the limit of 1 since day9.csv" in pacini("trend", model, life).out


def test_a_knock_shows_only_in_the_highest(pacini, model, tmp_path):
    (line,) = pacini(
        "trend", model, write(tmp_path / "a.csv", knocked(pump(20), 9)), "--json"
    ).lines
    assert line["anomaly"] < 1 < line["highest_anomaly"]


def test_names_are_no_classes_and_unusable_files_are_named(pacini, model, tmp_path):
    for number in range(101):
        write(tmp_path / "many" / f"month{number}" / "a.csv", pump(2))
    write(tmp_path / "many" / "brief.csv", pump(1))
    (tmp_path / "many" / "empty").mkdir()
    done = pacini("trend", model, tmp_path / "many", "--json", "--no-report")
    assert len(done.lines) == 101 and "brief.csv lasts 1 s" in done.err
    assert not list(tmp_path.glob("*.html"))


def test_the_page_has_a_point_a_recording_and_keeps_names_as_text(pacini, model, life, tmp_path):
    write(life / "z<b>.csv", pump(4))
    assert "within the limit" in pacini("trend", model, life).out
    page = (tmp_path / "pump-trend.html").read_text()
    assert page.count("<circle") == 5 * 6 and "z&lt;b&gt;.csv" in page and "<b>" not in page


def test_it_replaces_no_file_of_the_users(pacini, model, life, tmp_path):
    (mine := tmp_path / "pump-trend.html").write_text("mine")
    assert "was kept" in pacini("trend", model, life).err
    assert pacini("trend", model, life, "-o", mine).status == 1
    assert mine.read_text() == "mine"


def test_what_has_no_trend_is_refused(pacini, model, wand_file, life, tmp_path):
    assert pacini("trend", wand_file, life).refused("--alarm")
    write(tmp_path / "brief" / "a.csv", pump(1))
    assert pacini("trend", model, tmp_path / "brief").refused("shorter than the window")
