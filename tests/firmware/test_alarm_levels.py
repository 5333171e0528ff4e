"""The warning below an alarm, the limit on velocity, and an alarm that is held."""

import numpy as np
import pytest

from pacini.deploy.blank import blank_for
from pacini.hosted import runner
from support import build
from support.machines import pump


class Watching:
    def __init__(self, model, **settings):
        self.pacini = runner.start(model, runner.RunOptions(**settings))
        channel = model.frontend.streams[0].channels[0]
        self._counts = 2**channel.scale_bits * (102 if channel.unit == "mg" else 1)

    def feel(self, *parts):
        counts, found = np.vstack(parts) * self._counts, []
        for at in range(0, len(counts), 100):
            self.pacini.feed_counts(build.shorts(counts[at : at + 100]))
            found += filter(None, [self.pacini.poll()])
        return found

    @property
    def news(self):
        notices = (one for one in self.pacini.events if "raised" in one)
        return [(one["event"], one["raised"]) for one in notices]


@pytest.mark.slow
def test_wear_gives_a_warning_before_the_alarm(pump_alarm):
    board = Watching(pump_alarm)
    found = board.feel(pump(300, gain=np.linspace(1, 1.35, 60_000)))
    assert board.news == [("warning", True), ("alarm", True)]
    warned = [r for r in found if r.warning and not r.alarm]
    assert len(warned) > 40 and 0.8 < np.median([r.anomaly for r in warned]) <= 1.02
    assert "rose by" in board.pacini.status()["alarm"]["warning"]["why"]
    assert not board.feel(pump(25))[-1].warning and board.news[-1] == ("warning", False)


def test_a_sudden_fault_gives_only_the_alarm(pump_alarm):
    board = Watching(pump_alarm)
    board.feel(pump(20), pump(60, wobble=3), pump(30))
    assert board.news == [("alarm", True), ("alarm", False)]


@pytest.mark.parametrize(("level", "is_warned"), [(0.1, True), (1, False)])
def test_the_warning_level_can_be_moved(pump_alarm, level, is_warned):
    assert Watching(pump_alarm, warn_at=level).feel(pump(20, gain=1.1))[-1].warning == is_warned


def test_a_limit_on_velocity_overrules_what_was_learned(pump_alarm):
    healthy = Watching(pump_alarm).feel(pump(4))[-1].velocity_mm_s
    lasts = [Watching(pump_alarm, velocity_limit=n * healthy).feel(pump(15))[-1] for n in (2, 1.1)]
    assert [(last.alarm, last.warning) for last in lasts] == [(False, False), (False, True)]
    board = Watching(pump_alarm, velocity_limit=0.9 * healthy)
    last = board.feel(pump(10))[-1]
    assert last.alarm and last.anomaly < 1
    assert board.pacini.alarm["why"].startswith(f"x shakes at {healthy:.2f}"[:-1])


def test_the_limit_holds_on_an_axis_that_is_not_the_one_shown(pump_alarm):
    t = np.arange(2000) / 200
    samples = np.column_stack([np.sin(2 * np.pi * 80 * t), 0.7 * np.sin(2 * np.pi * 17 * t), 0 * t])
    board = Watching(blank_for(["lis3dh"], 200), velocity_limit=3)
    last = board.feel(samples)[-1]
    assert (last.axis, last.alarm) == ("x", True) and last.velocity_mm_s < 3
    assert board.pacini.alarm["channel"] == "y"


def test_it_holds_before_and_during_a_learning():
    board = Watching(blank_for(["lis3dh"], 200), velocity_limit=3)
    assert not board.feel(pump(10))[-1].alarm and not board.pacini.watch.is_healthy
    board.pacini.learn(30)
    assert board.feel(pump(20, gain=3))[-1].alarm and board.feel(pump(30, gain=3))[-1].alarm
    assert board.pacini.status()["taught"] == {"healthy": 1}


def test_a_held_alarm_outlasts_its_fault_a_reset_and_a_replay(pump_alarm):
    board = Watching(pump_alarm)
    board.pacini.watch.holds = True
    assert board.feel(pump(10, wobble=3), pump(60))[-1].alarm
    board.pacini.reset()
    board.pacini.set_replay(True)
    assert not board.feel(pump(5))[-1].alarm
    board.pacini.set_replay(False)
    assert board.feel(pump(30))[-1].alarm and not board.pacini.watch.is_healthy
    board.pacini.alarm["acknowledged"] = True
    assert not board.feel(pump(6))[-1].alarm and board.pacini.watch.is_healthy


def test_the_commands_take_the_settings_and_refuse_what_has_no_use(
    pacini, pump_alarm_file, model_file, tmp_path
):
    options = "--velocity-limit", 4.5, "--warn-at", 0.7, "--hold-alarm"
    done = pacini("export", pump_alarm_file, "-o", tmp_path, *options)
    assert "covers 10 to 100 Hz of ISO 20816's band" in done.err
    source = (tmp_path / "pacini_source" / "model.py").read_text()
    assert all(text in source for text in ("limit': 4.5", "'warn_at': 0.7", "'holds': True"))
    assert pacini("export", model_file, "-o", tmp_path, "--hold-alarm").refused("--alarm")
    assert pacini("export", pump_alarm_file, "-o", tmp_path, "--warn-at", 2).refused("--warn-at")
