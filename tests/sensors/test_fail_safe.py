"""Each way in which a board may stop watching, against a pin that is high while all is well.

The unix port has no timers or watchdog: tests/pico/test_unattended.py has the ways that need them.
"""

from contextlib import contextmanager

import pytest

from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions
from pacini.device.flash import Request, flash
from pacini.device.ports import connect
from pacini.device.repl import BoardError
from support.breadboard import LED, breadboard
from support.live import GRAVITY
from support.machines import pump
from support.own_program import levels, run_for
from support.user import User

PIN = "14"
START = "import asyncio, gc, time, pacini_fw\npacini = pacini_fw.load()\n"
RUN = START + "pacini.run()"
ASYNC = """
async def main():
    async for result in pacini.results(on_event):
        pass
asyncio.run(main())
"""


@contextmanager
def flashed_with(model, folder, pins=f"alarm={PIN},alarm_level=0", **wishes):
    with breadboard(folder) as wired:
        board = find_board(str(wired.board_file))
        with connect(wired.port) as transport:
            flash(transport, Request(model, board, DeployOptions("lis3dh"), pins=pins, **wishes))
        wired.fit_lis3dh(pump(10) / GRAVITY)
        yield wired


@pytest.fixture(scope="module")
def trained(pump_alarm, tmp_path_factory):
    with flashed_with(pump_alarm, tmp_path_factory.mktemp("alarm")) as wired:
        yield wired


@pytest.fixture
def wired(trained):
    trained.clear()
    trained.fit_lis3dh(pump(10) / GRAVITY)
    return trained


@pytest.fixture
def repl(wired):
    with wired.repl() as repl:
        yield repl


def running(wired, **how):
    def change():
        wired.chip.playback = wired.chip.playback_of(pump(10, **how) / GRAVITY)

    return change


def changes(run, pin=PIN):
    return [(round(at), level) for at, name, level in run.driven if name == pin]


def test_it_is_healthy_only_from_the_first_healthy_window_until_the_run_ends(wired, repl):
    run = run_for(5, RUN, wired, repl)
    first_s = next(result["t"] for result in run.results if result["label"])
    (healthy_at, _), stop = changes(run)
    assert healthy_at == pytest.approx(first_s, abs=0.7) and stop == (5, False)
    assert changes(run, LED) == [(0, True), (healthy_at, False), (5, True)]
    assert run.events == [{"event": "watching"}]
    assert repl.value("names['pacini'].alarm['why']") == "the program has stopped"


def test_a_fault_that_is_there_from_the_start_is_never_healthy(wired, repl):
    running(wired, wobble=3)()
    run = run_for(9, RUN, wired, repl)
    assert changes(run) == [] and [event["raised"] for event in run.events] == [True]


@pytest.mark.parametrize("loop", ["pacini.run(fail)", "pacini.run(None, on_event)", ASYNC])
@pytest.mark.parametrize("error", ["OSError(28)", "MemoryError"])
def test_a_callback_that_raises_is_reported_once_and_the_watch_goes_on(wired, repl, loop, error):
    source = f"{START}def fail(_): raise {error}\non_event = fail\n{loop}"
    run = run_for(22, source, wired, repl, {4: running(wired, wobble=3), 12: running(wired)})
    (failure,) = (event for event in run.events if event["event"] == "callback failed")
    assert failure["problem"].startswith(error.removesuffix("(28)"))
    assert levels(run, PIN)[:3] == [True, False, True]


def test_a_callback_that_exits_leaves_the_alarm_raised(wired, repl):
    source = (
        f"{START}def leave(result):\n if result.t > 3: raise KeyboardInterrupt\npacini.run(leave)"
    )
    with pytest.raises(BoardError, match="KeyboardInterrupt"):
        run_for(9, source, wired, repl)
    assert PIN not in wired.driven_high and LED in wired.driven_high


def test_with_no_memory_at_all_the_pin_still_follows_the_machine(wired, repl):
    """The breadboard's own plumbing allocates, so only Pacini's objects are refused here."""
    source = f"""{START}
def refuse(*_): raise MemoryError
pacini.pipeline.result = pacini.watch._why = refuse
pacini.run(lambda result: None)
"""
    run = run_for(14, source, wired, repl, {4: running(wired, wobble=3)})
    assert levels(run, PIN) == [True, False] and changes(run)[1][0] < 11
    assert repl.value("names['pacini'].memory_errors") > 0


def test_a_heap_that_is_too_short_for_the_watch_raises_the_alarm(wired, repl):
    source = f"""
from pacini_fw import engine
engine.Watch.__init__ = lambda *_: bytearray(1 << 24)
{RUN}"""
    run = run_for(6, source, wired, repl)
    assert run.results and changes(run) == [] and LED in wired.driven_high
    assert repl.value("names['pacini'].status()['not_healthy']").startswith("there is no memory")


def test_a_flipped_bit_in_a_blank_boards_store_raises_the_alarm(tmp_path):
    with flashed_with(None, tmp_path, pins=None) as wired, wired.repl() as repl:
        user = User(wired, repl)
        assert repl.value("pacini.alarm") is None  # Nobody relies on it yet.
        repl.run("pacini.learn(15)")
        user.wait(20_000)
        stored = bytearray(repl.value("open('/pacini-examples.bin', 'rb').read()"))
        stored[-30] ^= 4
        repl.write("/pacini-examples.bin", bytes(stored))
        (event,) = run_for(5, RUN, wired, repl).events
        assert event["raised"] and "unreadable" in event["why"] and LED in wired.driven_high


REPLAY = """
import array, math
def replay(wobble):
    pacini.set_replay(True)
    for hop in range(30):
        pacini.feed_counts(array.array('h', [int(wobble * math.sin(n)) for n in range(300)]))
        pacini.poll()
    was = pacini.last.alarm
    pacini.set_replay(False)
    return was
"""


def test_a_replay_drives_no_alarm_pin(pump_alarm, tmp_path):
    with flashed_with(pump_alarm, tmp_path, pins=f"alarm={PIN}") as wired, wired.repl() as repl:
        User(wired, repl).wait(4000)
        repl.run(REPLAY)
        driven, drive = [], wired._drive
        wired._drive = lambda pin, level: driven.append((pin, level)) or drive(pin, level)
        assert repl.value("replay(9000)") is True
        assert (PIN, "1") not in driven


def test_a_replay_does_not_end_the_real_machines_alarm(wired, repl):
    user = User(wired, repl)
    running(wired, wobble=3)()
    user.wait(9000)
    before = repl.value("pacini.alarm")
    repl.run("pacini.set_replay(True)")
    healthy = (pump(10) * 2 ** repl.value("pacini.pipeline.streams[0].scale_bits[0]")).astype(int)
    for hop in healthy.reshape(20, -1).tolist():
        repl.run(f"pacini.feed_counts(__import__('array').array('h', {hop})); pacini.poll()")
        assert PIN not in wired.driven_high
    assert repl.value("(pacini.last.label, pacini.last.alarm)") == ("on", False)
    repl.run("pacini.set_replay(False)")
    assert user.wait(4000) == [] and repl.value("pacini.alarm") == before


def test_a_command_leaves_the_pin_of_a_program_that_polls_at_not_healthy(wired):
    with wired.repl() as repl:
        User(wired, repl).wait(4000)
        assert PIN in wired.driven_high
        repl.enter()
        assert PIN not in wired.driven_high


def test_a_locked_board_learns_nothing(pump_alarm, tmp_path):
    with flashed_with(pump_alarm, tmp_path, locked=True) as wired, wired.repl() as repl:
        user = User(wired, repl)
        events = user.press(150, 150) + user.press(150, 4000) + user.press(6000, 1000)
        running(wired, wobble=3)()
        user.wait(9000)
        events += user.press(150, 900) + user.press(150, 150) + user.press(2000, 900)
        refusals = [event["problem"] for event in events if event["event"] == "refused"]
        assert refusals == ["learning is locked; flash again with --allow-learning"] * 3
        with pytest.raises(BoardError, match="locked"):
            repl.run("pacini.teach('broken')")
        assert user.taught == {} and PIN not in wired.driven_high


def test_a_learning_is_refused_on_a_full_flash(wired, repl):
    User(wired, repl).wait(3000)
    fill = "try:\n while True:\n  with open('log', 'ab') as file: file.write(bytes(4096))\n"
    repl.run(fill + "except OSError: pass")
    try:
        with pytest.raises(BoardError, match="flash is full"):
            repl.run("pacini.learn(86400)")
    finally:
        repl.run("__import__('os').remove('log')")
    repl.run("pacini.learn(86400); pacini.undo()")
