"""`pacini journal` and `pacini trend` on the virtual board, where each command is a new start."""

import shutil
from datetime import datetime

import pytest

from pacini.cli.flash import flash
from pacini.jobs.alarm import journal_file
from support.machines import pump, write


@pytest.fixture(scope="module")
def flashed(pump_alarm_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("journal") / "board"
    flash(pump_alarm_file, f"virtual:{folder}", hold_alarm=True, velocity_limit=50)
    return folder


@pytest.fixture
def port(flashed, tmp_path):
    return "--port", f"virtual:{shutil.copytree(flashed, tmp_path / 'board')}"


def test_it_tells_what_happened_and_keeps_off_apart(pacini, port, pump_alarm_file, tmp_path):
    night = write(tmp_path / "night.csv", pump(50), pump(30, gain=0), pump(10))
    assert pacini("monitor", "--replay", night, *port, "--json").lines[-1]["alarm"]
    saved = tmp_path / "journal.csv"
    rows = pacini("journal", *port, "-o", saved, "--json").lines
    events = [(row["event"], row["detail"][:6]) for row in rows if row["event"] != "hour"]
    assert events[:3] == [("start", ""), ("start", ""), ("alarm", "x fell")]
    running, off = (row for row in rows if row["event"] == "hour")
    assert (running["detail"], off["detail"]) == ("on", "on (quiet)")
    assert running["seconds"] == pytest.approx(52, abs=3) and running["anomaly"] < 0.5
    assert (running["rms_g"], running["dominant_hz"]) == pytest.approx((0.0294, 23), rel=0.05)
    assert off["rms_g"] < 0.005
    assert abs((datetime.now() - datetime.fromisoformat(rows[-1]["time"])).total_seconds()) < 300
    assert [row._asdict() for row in journal_file.load(saved)] == rows

    shown = pacini("journal", *port, "-o", saved).out
    assert "1 alarm" in shown and "x fell by" in shown and "on (quiet)" in shown
    lines = pacini("trend", pump_alarm_file, saved, "--json", "--no-report").lines
    assert [line["velocity_mm_s"] for line in lines] == [
        running["velocity_mm_s"],
        off["velocity_mm_s"],
    ]
    assert "last hour of on has an anomaly of 0." in pacini("trend", saved).out
    assert "on (quiet)" in (tmp_path / "journal-trend.html").read_text()


def test_a_held_alarm_is_acknowledged_from_the_computer(pacini, port, tmp_path):
    assert pacini("acknowledge", *port).refused("no alarm")
    pacini("monitor", "--replay", write(tmp_path / "fault.csv", pump(15, wobble=3)), *port)
    assert "Acknowledged: x rose by" in pacini("acknowledge", *port).out
    assert "acknowledged" in [row["event"] for row in pacini("journal", *port, "--json").lines]


def test_flash_keeps_the_limit_and_the_hold_until_they_are_dropped(pacini, port, pump_alarm_file):
    said = pacini("flash", pump_alarm_file, *port).out
    assert "It keeps --velocity-limit 50." in said and "It keeps --hold-alarm." in said
    assert pacini("flash", pump_alarm_file, *port, "--no-hold-alarm", "--velocity-limit", 0).out
    assert "keeps --" not in pacini("flash", pump_alarm_file, *port).out


def test_a_board_can_go_without_the_journal_and_the_quantities(
    pacini, port, pump_alarm_file, tmp_path
):
    flashing = "flash", pump_alarm_file, *port
    assert pacini(*flashing, "--no-journal").refused("--no-hold-alarm")
    assert pacini(*flashing, "--no-quantities").refused("--velocity-limit 0")
    dropped = "--no-hold-alarm", "--velocity-limit", 0
    assert "memory" not in pacini(*flashing, "--no-journal", "--no-quantities", *dropped).err
    assert pacini("journal", *port).refused("flashed without one")
    replay = write(tmp_path / "on.csv", pump(3))
    result = pacini("monitor", "--replay", replay, *port, "--json").lines[-1]
    assert result["label"] == "on" and "rms_g" not in result


def test_verify_compares_the_quantities_and_leaves_no_alarm(
    pacini, port, pump_alarm_file, tmp_path
):
    write(tmp_path / "data" / "on" / "a.csv", pump(8, gain=40), pump(9))
    assert (
        pacini("verify", pump_alarm_file, tmp_path / "data", *port, "--json").json["windows"] > 30
    )
    assert "0 alarms" in pacini("journal", *port).out


def test_saving_replaces_nothing_that_would_be_lost(pacini, port, tmp_path):
    (mine := tmp_path / "mine.csv").write_text("x,y\n1,2\n")
    assert pacini("journal", *port, "-o", mine).refused("not a journal")
    events = [journal_file.Row(None, 90, at, "alarm", "=1+1") for at in (5, 9)]
    journal_file.save(events, older := tmp_path / "older.csv")
    assert "'=1+1" in older.read_text() and journal_file.load(older) == events
    assert pacini("journal", *port, "-o", older).refused("entries that this board has not")


def test_a_spreadsheet_may_move_the_columns_and_add_a_total(pacini, tmp_path):
    lines = ["Pump 4", "anomaly;detail;event;seconds;up_s;start", "0,5;on;hour;3.600;3.600;2"]
    (path := tmp_path / "saved.csv").write_text("\n".join([*lines, "0,5;;;3.600;3.600;2"]))
    assert journal_file.load(path) == [journal_file.Row(None, 2, 3600, "hour", "on", 3600, 0.5)]
    path.write_text("\n".join([*lines, "inf;on;hour;3.600;7.200;2"]))
    assert pacini("trend", path).refused("Line 4", "'inf' as its anomaly")


def test_a_board_that_does_not_watch_says_so(pacini, model_file, tmp_path):
    port = "--port", f"virtual:{tmp_path}"
    pacini("flash", model_file, *port)
    assert pacini("journal", *port).refused("not watching a machine")
