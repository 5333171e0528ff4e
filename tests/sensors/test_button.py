"""Teaching by the button, with the demo's model reading the LIS3DH."""

import pytest

from pacini.cli import demo_data
from support import live
from support.user import User

TEACHING_MS = 11_000  # a pause, four windows that do not overlap, and the blinks
GRINDING = demo_data.State(60, 3, 0)


@pytest.fixture
def user(wired, request):
    wired.fit_lis3dh(live.shaking(getattr(request, "param", GRINDING)))
    with wired.repl() as repl:
        yield User(wired, repl)
        repl.run("pacini.forget(None)")


def test_a_press_teaches_and_a_long_hold_undoes(user, wired):
    assert user.wait(3000) == [] and user.repl.value("pacini.last.label") is None
    assert user.press(150, 1000) == [{"event": "teaching", "class": "class 1"}]
    assert wired.led == [True]
    assert user.wait(TEACHING_MS) == [{"event": "taught", "class": "class 1", "examples": 4}]
    assert wired.led[1:] == [False, True, False, True, False]  # two blinks
    assert user.repl.value("pacini.last.label") == "class 1"

    wired.led.clear()
    assert user.press(5200, 3000) == [{"event": "undone", "class": "class 1"}]
    assert wired.led == [True, False] * 4  # while a hold would teach, and then three blinks
    assert (user.taught, user.repl.value("pacini.last.label")) == ({}, None)


def test_a_press_adds_to_the_last_class_and_a_hold_starts_another(user):
    for held_ms in (150, 150, 1700):
        user.press(held_ms, TEACHING_MS)
    assert user.taught == {"class 1": 8, "class 2": 4}


@pytest.mark.parametrize("user", ["slow"], indirect=True)
def test_a_double_press_selects_the_guess_for_the_next_press(user):
    user.wait(3000)
    assert user.press(150, 150) + user.press(150, 600) == [{"event": "selected", "class": "slow"}]
    user.press(150, TEACHING_MS)
    assert user.taught == {"slow": 4}


def test_a_teaching_ends_at_once_when_its_sensor_is_unplugged(user, wired):
    user.press(150, 4000)
    chip, wired.chip = wired.chip, None
    assert [event["event"] for event in user.wait(2000)] == ["unplugged", "not taught"]
    wired.chip = chip
    user.wait(TEACHING_MS)
    assert user.taught == {}


def test_a_gesture_that_cannot_be_obeyed_is_refused_with_quick_blinks(user, wired):
    (event,) = user.press(5200, 3000)
    assert event == {"event": "refused", "problem": "nothing has been taught"}
    assert wired.led[2:] == [True, False] * 10
