"""`pacini record`, from the sensor's registers to files that read back."""

from pathlib import Path

import numpy as np
import pytest

from emulator.lis3dh import FIFO_SRC_REG
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions
from support.breadboard import is_run_of, ramp

RAMP_MG = 8 * ramp()
SOUND = np.arange(-30000, 30000, 7)


@pytest.fixture
def record(pacini, wired, tmp_path):
    board = ("--port", wired.port, "--board", wired.board_file)
    return lambda *options: pacini("record", tmp_path, "--label", "a", *board, "--json", *options)


def read_back(done):
    return [read_recording(Path(file["path"]), ReadOptions()) for file in done.json["files"]]


def test_the_files_hold_each_sensors_samples_at_its_true_rate(record, wired):
    wired.fit_lis3dh(RAMP_MG / 1000, clock_error=0.04)
    wired.sound = SOUND
    motion, sound = read_back(record("--seconds", 3, "--sensor", "i2s,lis3dh", "--rate", 400))
    assert (motion.units, motion.rate_hz) == (("mg",) * 3, pytest.approx(416, rel=0.001))
    assert (sound.units, sound.rate_hz) == (("i2s",), 8000)
    assert is_run_of(motion.samples, RAMP_MG) and is_run_of(sound.samples, SOUND[:, None])
    for one in (motion, sound):
        assert len(one.samples) / one.rate_hz == pytest.approx(3, abs=0.1)


def test_a_gap_splits_the_recording(record, wired, monkeypatch):
    chip = wired.fit_lis3dh(RAMP_MG / 1000)
    write = chip.write

    def stall_once(byte):
        if byte == FIFO_SRC_REG and len(chip.delivered) > 500 and not chip.lost:
            wired.now_us += 300_000
        return write(byte)

    monkeypatch.setattr(chip, "write", stall_once)
    done = record("--seconds", 5)
    assert "Gaps split the recording in 2" in done.err
    assert [is_run_of(piece.samples, RAMP_MG) for piece in read_back(done)] == [True, True]


def test_firmware_that_lacks_the_recorder_is_to_be_flashed_again(record, wired):
    def rename(old, new):
        with wired.repl() as repl:
            repl.run(f"import os; os.rename('/lib/pacini_fw/{old}', '/lib/pacini_fw/{new}')")

    rename("service.mpy", "gone")
    try:
        assert record("--sensor", "lis3dh").refused("service.mpy is damaged", "pacini flash")
    finally:
        rename("gone", "service.mpy")


def test_a_missing_sensor_is_named_and_nothing_is_saved(record, tmp_path):
    assert record().refused("No sensor that Pacini knows answers on sda 4 and scl 5")
    assert record("--sensor", "lis3dh").refused(
        "The lis3dh is not working: nothing answers at 0x18 or 0x19"
    )
    assert not list(tmp_path.rglob("*.csv"))
