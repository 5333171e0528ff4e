"""Users' own driver files, buffered and polled, on the real interpreter."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from pacini.deploy.boards import find_board
from pacini.deploy.wiring import native_input, wire, with_only
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions
from support.breadboard import Sampling, breadboard, is_run_of, ramp
from support.own import FIFO_DRIVER, POLLED_DRIVER, board_with

RAMP_MG, RAMP_DIGITS = 8 * ramp(), 64 * ramp()
# Its acceleration tells the time, in milli-g for each millisecond since it started.
CLOCK = """
import time
POLL = ("acceleration", "gyro")
RATES_HZ = (30, 100)

class Clock:
    gyro = (1, -0.5, 1000)

    @property
    def acceleration(self):
        ms = time.ticks_ms() - self.began
        self.reads += 1
        time.sleep_ms(self.stall_ms if self.reads == 20 else self.busy_ms)
        return ms * 0.00980665, 0, -9.80665

def start(i2c, settings):
    assert type(i2c).__name__ == "I2C"
    clock = Clock()
    clock.began, clock.reads = time.ticks_ms(), 0
    clock.busy_ms, clock.stall_ms = settings.get("busy_ms", 2), settings.get("stall_ms", 2)
    return clock
"""
GEOPHONE = """
import time
USES_I2C = False
CHANNELS = {"coil": (0.25, "mV")}
RATES_HZ = 500
BUFFER_FRAMES = 64

def start(bus, settings):
    global began, given
    assert bus is None and settings["notes"] == ["it's \\u00b5", {"gain": 1.5}]
    began, given = time.ticks_ms(), 0

def read(bus, values):
    global given
    frames = (time.ticks_ms() - began) // 2 - given
    for at in range(frames):
        values[at] = given + at
    given += frames
    return frames
"""


@contextmanager
def running(wired, folder, driver, settings="", columns=()):
    board = find_board(str(board_with(folder, driver, settings)))
    inputs = with_only([native_input("mine", None, 1, board)], columns)
    with wired.repl() as repl:
        yield Sampling(repl, wire(inputs, board, None)[0])


@pytest.fixture
def record(pacini, wired, tmp_path):
    def run(driver, settings="", *options):
        board = ("--port", wired.port, "--board", board_with(tmp_path, driver, settings))
        return pacini("record", tmp_path / "data", "--label", "a", *board, "--json", *options)

    return run


def saved(done):
    (file,) = done.json["files"]
    return read_recording(Path(file["path"]), ReadOptions())


def test_record_saves_every_sample_at_the_true_rate_and_writes_nothing_to_the_board(record, wired):
    def files():
        paths = (wired.board_file.parent / "board").rglob("*")
        return {path: path.read_bytes() for path in paths if path.is_file()}

    wired.fit_lis3dh(RAMP_MG / 1000, address=0x18, clock_error=0.04)
    before = files()
    found = saved(record(FIFO_DRIVER, "", "--seconds", 2, "--rate", 400))
    assert (found.units, found.rate_hz) == (("mg",) * 3, pytest.approx(416, rel=0.002))
    assert is_run_of(found.samples, RAMP_MG)
    assert before and files() == before


def test_one_channel_on_no_bus_keeps_its_name_unit_and_step(record):
    found = saved(record(GEOPHONE, 'notes = ["it\'s µ", { gain = 1.5 }]', "--seconds", 2))
    assert (found.channels, found.units) == (("coil",), ("mv",))
    assert set(np.diff(found.samples[:, 0])) == {0.25}


def test_an_overrun_is_lost_and_a_loose_wire_is_unplugged(wired, tmp_path):
    chip = wired.fit_lis3dh(RAMP_MG / 1000)
    with running(wired, tmp_path, FIFO_DRIVER) as board:
        board.run(200)
        board.stall(400)
        values, (event,) = board.run(500)
        assert (event["event"], event["samples"]) == ("lost", pytest.approx(89, abs=2))
        assert is_run_of(values, RAMP_DIGITS)
        wired.chip = None
        (event,) = board.run(1200)[1]
        assert event["problem"] == "mine.py raised OSError at line 19: [Errno 5] EIO"
        wired.chip = chip
        values, events = board.run(1000)
        assert events == [{"event": "plugged", "sensor": "mine"}] and is_run_of(values, RAMP_DIGITS)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("return 33", "returned 33 from read"),
        ("return -2", "returned -2 from read"),
        ("return 1 << 70", "from read"),
        ("return 1.0", "returned a float"),
        ("pass", "returned a NoneType"),
        ("values[96] = 1", "raised IndexError at line 2"),
        ("values[:] = values[:1]", "at line 2"),
        ("raise OSError", "raised OSError"),
        ("raise SystemExit('enough')", "enough"),
        ("bytearray(1 << 29)", "MemoryError"),
        ("return 0", "it stopped sampling"),
    ],
)
def test_nonsense_from_read_becomes_one_event(wired, tmp_path, body, problem):
    wired.fit_lis3dh(np.zeros(3))
    others = FIFO_DRIVER.replace("def read(", "def unused(") + "def stop(bus): 1 / 0"
    with running(wired, tmp_path, f"def read(bus, values):\n    {body}\n{others}") as board:
        values, (event,) = board.run(1500)
    assert (values, event["event"]) == ([], "unplugged") and problem in event["problem"]


def test_a_missing_library_is_named(record):
    assert record(POLLED_DRIVER).refused("mine.py needs 'adafruit_lis3dh'", "Install it")


def test_polling_does_not_drift_and_converts_its_units(wired, tmp_path):
    with running(wired, tmp_path, CLOCK) as board:
        values, events = board.run(15_000)
        assert (events, board.status["late"]) == ([], 0)
    frames = np.reshape(values, (-1, 6)) / [2, 2, 2, 16, 16, 16]
    assert np.ptp(frames[:, 0] - np.arange(len(frames)) * 1000 / 30) < 1
    assert frames[-1, 1:] == pytest.approx([0, -1000, 57.3, -28.6, 2048], abs=0.07)


def test_late_samples_are_counted_and_filled_in_and_a_real_gap_is_lost(wired, tmp_path):
    with running(wired, tmp_path, CLOCK, "stall_ms = 102", ["x"]) as board:
        values, events = board.run(2000)
        assert (events, board.status["late"]) == ([], 2)
        assert np.ptp(np.array(values) / 2 - np.arange(len(values)) * 1000 / 30) < 4
        board.stall(1000)
        (event,) = board.run(500)[1]
        assert (event["event"], event["samples"]) == ("lost", 30)


def test_only_the_properties_that_are_used_are_read(wired, tmp_path):
    driver = CLOCK.replace("gyro = (1, -0.5, 1000)", "gyro = (float('nan'), 0, 0)")
    with running(wired, tmp_path, driver, columns=["z"]) as board:
        assert set(board.run(500)[0]) == {-2000}
    with running(wired, tmp_path, driver) as board:
        assert "NaN" in board.run(500)[1][0]["problem"]


def test_record_tells_of_late_samples(record):
    done = record(CLOCK, "stall_ms = 102", "--seconds", 2)
    assert saved(done).rate_hz == pytest.approx(30) and "polled late for 2 samples" in done.err


@pytest.mark.slow
def test_flash_checks_the_rate_and_sends_an_edited_file_again(pacini, model_file, tmp_path):
    with breadboard(tmp_path) as wired:

        def flash(driver, settings, *arguments):
            board = board_with(tmp_path, driver, settings)
            return pacini("flash", *arguments, "--port", wired.port, "--board", board, "--json")

        wired.fit_lis3dh(np.zeros(3))
        assert flash(FIFO_DRIVER, "", model_file).json["sensors"] == ["mine"]
        assert flash(FIFO_DRIVER + "edited = 1", "", model_file).json["sent"][0] == "model.mpy"
        wired.fit_lis3dh(np.zeros(3), clock_error=0.1)
        assert flash(FIFO_DRIVER, "", model_file).refused("This mine samples at 2", "--model-rate")
        assert flash(CLOCK, "busy_ms = 9", "--rate", 100).refused("too long to poll at 100 Hz")
        assert "The mine samples at 30" in flash(CLOCK, "stall_ms = 102", "--replace-main").err
        watched = pacini("monitor", "--port", wired.port, "--seconds", 1, "--json")
        assert watched.lines and "polled late for 2 samples" in watched.err
