"""A blank board that watches a machine, with a LIS3DH, a button, an LED and a pin."""

import pytest

from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions
from pacini.device.flash import Request, flash
from pacini.device.ports import connect
from pacini.model.alarm import AlarmSettings
from support.breadboard import LED, breadboard
from support.live import GRAVITY
from support.machines import pump
from support.own_program import example, run_for
from support.user import User

PIN, BUZZER = "14", "13"
WATCHING = {"event": "watching"}


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    with breadboard(tmp_path_factory.mktemp("blank")) as wired:
        options = DeployOptions("lis3dh", alarm=AlarmSettings(learning_s=20))
        request = Request(
            None, find_board(str(wired.board_file)), options, pins=f"alarm={PIN},buzzer={BUZZER}"
        )
        with connect(wired.port) as transport:
            flash(transport, request)
        yield wired


def names(events):
    return [event["event"] for event in events]


def run_as(wired, **how):
    wired.chip.playback = wired.chip.playback_of(pump(10, **how) / GRAVITY)


@pytest.fixture
def user(blank):
    """One who has just had the board learn the healthy pump."""
    blank.clear()
    blank.fit_lis3dh(pump(10) / GRAVITY)
    with blank.repl() as repl:
        user = User(blank, repl)
        assert user.press(150, 150) + user.press(150, 600) == [{"event": "learning", "seconds": 20}]
        assert user.wait(23_000) == [
            {"event": "learned", "class": "healthy", "states": 1},
            WATCHING,
        ]
        assert blank.led.count(True) > 15 and not blank.led[-1]
        yield user


def test_a_fault_drives_the_led_and_the_pin_until_it_ends(user, blank):
    run_as(blank, wobble=2)
    assert user.wait(4000) == [] and PIN not in blank.driven_high
    (event,) = user.wait(3000)
    assert " rose by 6 dB" in event["why"] and PIN in blank.driven_high and blank.led[-1]
    run_as(blank)
    assert [event["raised"] for event in user.wait(8000)] == [False]
    assert PIN not in blank.driven_high and not blank.led[-1]


def test_however_people_press_to_silence_an_alarm_the_fault_stays_a_fault(user, blank):
    assert user.press(150, 2000)[0]["problem"] == "there is no alarm to answer"
    run_as(blank, gain=0)
    user.wait(8000)
    assert {PIN, BUZZER} <= blank.driven_high
    press, double, hold, long_hold = (
        [(150, 900)],
        [(150, 150), (150, 900)],
        [(2000, 900)],
        [(6000, 900)],
    )
    events = []
    for gesture in ([(150, 150), *hold], press, double, hold, long_hold):
        events += [event for times in gesture for event in user.press(*times)]
        assert BUZZER not in blank.driven_high and PIN in blank.driven_high
    assert names(events) == ["acknowledged"]
    assert user.wait(40_000) == [] and user.taught == {"healthy": 1} and blank.led[-1]

    run_as(blank)
    user.wait(9000)
    run_as(blank, gain=0)
    user.wait(8000)
    assert BUZZER in blank.driven_high


def test_a_hold_that_outlasts_the_alarm_undoes_nothing(user, blank):
    run_as(blank, wobble=2)
    user.wait(8000)
    run_as(blank)
    blank.pressed = True
    assert names(user.wait(200)) == ["acknowledged"] and BUZZER not in blank.driven_high
    assert names(user.press(9000, 1000)) == ["alarm"] and user.taught == {"healthy": 1}


def test_a_press_and_a_hold_make_an_acknowledged_alarm_healthy(user, blank):
    run_as(blank, gain=0)
    user.wait(8000)
    user.press(150, 900)
    events = user.press(150, 150) + user.press(2000, 34_000)
    assert names(events) == ["alarm", "learning", "learned", "watching"]
    assert user.wait(10_000) == [] and user.taught == {"healthy": 2}
    run_as(blank)
    assert user.wait(10_000) == []


def test_mistimed_presses_store_nothing_on_a_board_that_is_meant_to_watch(blank):
    blank.clear()
    blank.fit_lis3dh(pump(10) / GRAVITY)
    with blank.repl() as repl:
        user = User(blank, repl)
        events = user.press(150, 700) + user.press(150, 12_000) + user.press(2000, 12_000)
        assert names(events) == ["refused"] * 3 and user.taught == {}
        assert repl.value("pacini.alarm['why']") == "it has not learned what is healthy"
        assert blank.led[-1] and not {PIN, BUZZER} & blank.driven_high


def test_on_any_other_blank_board_a_slow_double_press_begins_a_watch(tmp_path):
    with breadboard(tmp_path) as wired:
        with connect(wired.port) as transport:
            request = Request(None, find_board(str(wired.board_file)), DeployOptions("lis3dh"))
            flash(transport, request)
        wired.fit_lis3dh(pump(10) / GRAVITY)
        with wired.repl() as repl:
            user = User(wired, repl)
            assert names(user.press(150, 700) + user.press(150, 12_000)) == ["teaching", "learning"]
            assert user.taught == {}

            # The power fails before the learning has stored anything.
            repl.run("pacini.rest(); pacini = pacini_fw.load()")
            assert "not learned" in repl.value("pacini.alarm['why']") and wired.led[-1]
            assert names(user.press(6000, 2000)) == ["undone"]
            assert repl.value("pacini.alarm") is None


def test_another_double_press_adds_an_hour_and_a_press_ends_it(user):
    for seconds in (20, 3619):
        (event,) = user.press(150, 150) + user.press(150, 600)
        assert event["seconds"] == pytest.approx(seconds, abs=2)
    user.wait(15_000)
    assert [event["event"] for event in user.press(150, 1000)] == ["learned", "watching"]


def test_an_unplugged_sensor_raises_the_alarm_and_no_press_clears_it(user, blank):
    chip, blank.chip = blank.chip, None
    unplugged, alarm = user.wait(9000)
    assert (unplugged["event"], alarm["raised"]) == ("unplugged", True) and "lis3dh" in alarm["why"]
    events = user.press(150, 2000) + user.press(150, 150) + user.press(2000, 2000)
    assert names(events) == ["acknowledged", "refused"] and PIN in blank.driven_high
    blank.chip = chip
    assert [event["event"] for event in user.wait(9000)] == ["plugged", "alarm"]
    assert PIN not in blank.driven_high


def test_a_program_that_was_away_is_not_healthy_until_it_has_looked_again(user):
    user.repl.run("time.sleep_ms(60_000)")
    assert "no window is being judged" in user.repl.value("pacini.alarm['why']")
    assert names(user.wait(9000)) == ["alarm", "lost", "alarm"]
    assert user.repl.value("pacini.alarm") is None


def test_the_example_logs_the_trend_and_drives_no_pin_itself(user, blank):
    run_as(blank, wobble=2)
    user.repl.run("pacini.rest()")
    run = run_for(13, example("watch_a_machine", ("3_600_000", "4000")), blank, user.repl)
    assert {pin for _, pin, _ in run.driven} == {PIN, BUZZER, LED}
    rows = [row.split(",") for row in user.repl.value("open('trend.csv').read()").split()]
    assert [hour for hour, _ in rows] == ["0", "1", "2"] and all(float(a) > 1 for _, a in rows)
