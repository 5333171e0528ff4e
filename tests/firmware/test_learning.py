"""A board that learns what is healthy by itself."""

import tracemalloc

import numpy as np
import pytest

from pacini.deploy.blank import blank_for
from pacini.hosted import runner
from pacini_fw.engine import Pacini
from pacini_fw.teaching.files import FileMedium
from pacini_fw.teaching.media import MemoryMedium
from pacini_fw.watching.alarm import Alarm
from support import build
from support.machines import knocked, pump

BLANK = blank_for(["lis3dh"], 200)
DEAD = np.zeros((3000, 3))


class Board:
    def __init__(self, medium):
        runner.compile_kernels()
        self.medium, self.pacini = medium, Pacini(runner.tables_of(BLANK), medium)

    def after_a_power_cut(self):
        return Board(self.medium)

    def feel(self, *parts):
        counts, found = build.as_counts(np.vstack(parts) * 800), []
        for at in range(0, len(counts), 100):
            self.pacini.feed_counts(build.shorts(counts[at : at + 100]))
            found += filter(None, [self.pacini.poll()])
        return found

    def learn(self, *parts):
        self.pacini.learn(sum(map(len, parts)) / 200)
        self.feel(*parts)
        return self.pacini.events[-1]

    def flagged(self, samples):
        return np.mean([result.label is None for result in self.feel(samples)[4:]])


@pytest.fixture
def board(tmp_path):
    return Board(FileMedium(str(tmp_path / "store")))


def test_it_learns_keeps_and_watches(board):
    assert board.feel(pump(3))[-1].json().endswith('"anomaly": null, "bands_on": 4}')
    assert board.learn(pump(40)) == {"event": "learned", "class": "healthy", "states": 1}
    board = board.after_a_power_cut()
    assert board.flagged(pump(20, gain=1.15, hz=23.4)) == 0 and not board.pacini.events
    assert board.feel(pump(10, wobble=2))[-1].alarm
    assert board.pacini.alarm.items() >= {"raised": True, "channel": "x", "db": 6}.items()
    assert not board.feel(pump(10))[-1].alarm and board.pacini.alarm is None
    assert [event["raised"] for event in board.pacini.events] == [True, False]


def test_it_learns_each_state_of_a_cycle_and_not_the_changes_between(board):
    cycle = [pump(21.3, seed=n) for n in range(6)], [pump(13, gain=0, seed=n) for n in range(6)]
    rare = pump(11, hz=40, gain=2)
    event = board.learn(
        *(part for pair in zip(*cycle, strict=True) for part in pair), rare, knocked(pump(20), 9)
    )
    assert event["states"] == 3
    assert [board.flagged(part) for part in (pump(9), pump(9, gain=0), rare)] == [0, 0, 0]
    assert [board.flagged(pump(9, gain=gain)) for gain in (0.45, 2)] == [1, 1]


def test_its_memory_does_not_grow_however_much_it_sees(board):
    random, sizes = np.random.default_rng(0), []
    board.pacini.learn(3600)
    tracemalloc.start()
    for _ in range(3):
        for _ in range(15):
            board.feel(pump(10, hz=random.uniform(5, 60), gain=random.uniform(0.2, 4)))
        own = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*/watching/*")])
        sizes.append(sum(trace.size for trace in own.traces))
    tracemalloc.stop()
    board.pacini.watch.stop_learning()
    assert 0 < max(sizes) < 1.2 * min(sizes) and board.pacini.events[-1]["states"] == 8


def test_a_power_cut_in_a_long_learning_loses_only_its_last_minutes(board):
    board.pacini.learn(7200)
    board.feel(pump(1250))
    board = board.after_a_power_cut()
    assert board.pacini.status()["taught"] == {"healthy": 1} and board.flagged(pump(9)) == 0


def test_undo_takes_back_a_learning_under_way_or_done(board):
    board.learn(pump(20))
    board.pacini.learn(7200)
    board.feel(pump(650, gain=3))
    board.pacini.undo()
    assert (board.flagged(pump(9)), board.flagged(pump(9, gain=3))) == (0, 1)
    board.pacini.undo()
    assert board.pacini.alarm is None and board.feel(pump(9, gain=3))[-1].alarm is None
    assert board.after_a_power_cut().pacini.watch is None


def test_a_dead_sensor_is_not_learned(board):
    board.pacini.learn(20)
    assert board.feel(DEAD)[-1].alarm and board.pacini.alarm["why"] == "the sensor gives no signal"
    with pytest.raises(ValueError, match="no signal"):
        board.pacini.learn(20)
    board.pacini.watch.stop_learning()
    assert "not learned" in [event["event"] for event in board.pacini.events]
    assert board.pacini.status()["taught"] == {}


def test_a_learning_does_not_outlast_its_time_after_a_gap(board):
    board.pacini.learn(60)
    board.feel(pump(20))
    board.pacini.pipeline.resume(3_600_000)
    board.feel(pump(40, gain=3))
    assert board.pacini.status()["taught"] == {"healthy": 1}
    assert (board.flagged(pump(9)), board.flagged(pump(9, gain=3))) == (0, 1)


def test_a_teaching_that_a_long_gap_interrupted_stores_nothing(board):
    board.pacini.teach("fast", wait=False)
    board.feel(pump(3))
    board.pacini.pipeline.resume(3_600_000)
    board.feel(pump(12, gain=3))
    assert board.pacini.events[-1]["problem"] == "the samples stopped for too long"
    assert board.pacini.status()["taught"] == {}


def test_a_taught_class_keeps_its_name_and_still_raises_the_alarm(board):
    board.pacini.teach("broken", wait=False)
    board.feel(pump(12, wobble=3))
    board.learn(pump(20))
    last = board.feel(pump(10, wobble=3))[-1]
    assert (last.label, last.alarm) == ("broken", True) and "rose by" in board.pacini.alarm["why"]
    assert not board.feel(pump(10))[-1].alarm


def test_a_flipped_bit_cannot_bring_back_what_was_undone(board, tmp_path):
    board.learn(pump(20))
    board.learn(pump(20, gain=3))
    board.pacini.undo()
    stored = bytearray((tmp_path / "store").read_bytes())
    stored[-8] ^= 1
    (tmp_path / "store").write_bytes(stored)
    after = Board(FileMedium(str(tmp_path / "store")))
    assert after.flagged(pump(9, gain=3)) == 1


def test_a_replay_leaves_a_learning_its_checkpoint(board):
    board.pacini.learn(7200)
    board.feel(pump(610))
    board.pacini.set_replay(True)
    board.feel(pump(5, wobble=3))
    board.pacini.set_replay(False)
    assert board.pacini.status()["alarm"]["learning_s"] == pytest.approx(6590, abs=2)
    assert board.after_a_power_cut().pacini.status()["taught"] == {"healthy": 1}


def test_a_checkpoint_that_fails_is_reported(board, monkeypatch):
    def full(_):
        raise OSError(28)

    board.pacini.learn(7200)
    monkeypatch.setattr(board.medium, "append", full)
    board.feel(pump(610))
    assert board.pacini.events[-1] == {
        "event": "not saved",
        "problem": "nothing was changed: the board's flash is full; remove some files",
    }


def test_bands_that_are_switched_off_are_not_healthy(board):
    board.learn(pump(20))
    board.pacini.set_band(2, False)
    assert board.feel(pump(8))[-1].alarm and "switched off" in board.pacini.alarm["why"]


@pytest.mark.parametrize("seconds", [-1, 9, 200_000, 1e40, float("inf"), float("nan")])
def test_a_time_that_will_not_do_is_refused(board, seconds):
    with pytest.raises(ValueError, match="from 10 seconds to 48 hours"):
        board.pacini.learn(seconds)


def test_a_full_store_refuses_before_the_learning_and_not_after():
    board = Board(MemoryMedium(bytearray(b"\xff" * 600)))
    assert (
        board.learn(pump(15), pump(15, gain=3), pump(15, gain=0), pump(15, gain=9))["states"] == 3
    )
    with pytest.raises(ValueError, match="full"):
        board.pacini.learn(3600)


def test_a_model_of_states_cannot_learn(model):
    with pytest.raises(ValueError, match="--alarm"):
        runner.start(model).learn(60)


def test_lost_samples_do_not_delay_the_alarm(board):
    board.learn(pump(20))
    for _ in range(3):
        board.pacini.pipeline.resume(1000)
        (only,) = board.feel(pump(2, wobble=3))
    assert only.alarm


def test_however_short_its_time_one_window_raises_no_alarm():
    alarm = Alarm(0, 500_000_000)
    changes = [alarm.see(bool(odd)) for odd in (1, 0, 0, 0, 1, 1, 0, 1, 0, 0)]
    assert np.flatnonzero(changes).tolist() == [5, 9]


def test_it_watches_a_steady_machine_closely_and_leaves_a_restless_one_room(board, tmp_path):
    def flagged_at(board, decibels):
        return [board.flagged(pump(9, gain=10 ** (db / 20), seed=9)) for db in decibels]

    board.learn(pump(100))
    assert flagged_at(board, (-2.5, -1, 1, 2.5)) == [1, 0, 0, 1]
    restless = Board(FileMedium(str(tmp_path / "restless")))
    restless.learn(*(pump(20, gain=10 ** (db / 20), seed=db + 4) for db in (0, 2, -2, 4, -4)))
    assert flagged_at(restless, (-5, -3, 1, 5, 10)) == [0, 0, 0, 0, 1]


@pytest.mark.parametrize("every_s", [3, 5, 7])
def test_it_learns_the_knocks_that_a_healthy_machine_makes(board, every_s):
    press = [knocked(pump(300, seed=n), *np.arange(2 + n / 3, 299, every_s)) for n in (0, 1)]
    board.learn(press[0])
    assert not any(result.alarm for result in board.feel(press[1]))
