"""The commands find the chip that is there, and a model moves from one chip to another."""

import numpy as np
import pytest

from emulator.adxl345 import Adxl345
from emulator.lis3dh import Lis3dh
from emulator.lsm6ds import Lsm6dsox
from emulator.mpu6050 import Mpu6050, Mpu6500
from pacini.compiler.bundle import MAIN
from pacini.model import modelfile
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions
from support.breadboard import breadboard
from support.build import hum

GRAVITY = np.array([0, 0, 1, 0, 0, 0])


def motion(level_g, seed=0):
    """Six channels, in g and deg/s."""
    return GRAVITY + hum(20, 5, level_g, seed, channels=6) * [1, 1, 1, 100, 100, 100]


@pytest.fixture
def on(pacini, wired):
    return lambda *words: pacini(*words, "--port", wired.port, "--board", wired.board_file)


@pytest.mark.parametrize(
    ("chip", "address", "found", "channels"),
    [
        (Mpu6500, 0x69, "MPU-6500 at 0x69", 6),
        (Lsm6dsox, 0x6B, "LSM6DSOX at 0x6b", 6),
        (Adxl345, 0x53, "ADXL345 at 0x53", 3),
    ],
)
def test_record_finds_the_chip(on, wired, tmp_path, chip, address, found, channels):
    steady = np.array([[0.1234, -0.5, 1, 12.3, -250, 0.4]])[:, :channels]
    wired.fit(chip, steady, address)
    assert f"Found the {found}." in on("record", tmp_path, "--label", "a", "--seconds", 1).out
    recording = read_recording(tmp_path / "a" / "take001.csv", ReadOptions())
    assert recording.channels == ("x", "y", "z", "gx", "gy", "gz")[:channels]
    assert recording.samples[-1, :3] == pytest.approx(
        1000 * steady[0, :3], abs=2 if channels < 6 else 0.2
    )
    assert recording.samples[-1, 3:] == pytest.approx(steady[0, 3:], abs=0.07)


def test_record_takes_only_the_columns_that_are_named(on, wired, tmp_path):
    wired.fit(Mpu6050, motion(0.1))
    record = "record", tmp_path, "--label", "a", "--seconds", 1, "--sensor", "accelerometer"
    assert on(*record, "--columns", "z,GX").status == 0
    assert read_recording(tmp_path / "a" / "take001.csv", ReadOptions()).channels == ("z", "gx")
    assert "Choose from x, y, z, gx" in on(*record, "--columns", "w").err


def test_pins_can_be_given(on, wired, tmp_path):
    wired.fit(Mpu6050, motion(0.1))
    wired.sda, wired.scl = "6", "7"
    record = "record", tmp_path, "--label", "a", "--seconds", 1
    missing = on(*record)
    assert missing.status and "answers on sda 4 and scl 5" in missing.out + missing.err
    assert "Found the MPU-6050" in on(*record, "--pins", "sda=6, scl=7").out


@pytest.mark.slow
def test_a_model_moves_to_another_chip(pacini, tmp_path):
    data, model = tmp_path / "data", tmp_path / "m.pacini"
    with breadboard(tmp_path) as wired:

        def on(*words):
            return pacini(*words, "--port", wired.port, "--board", wired.board_file)

        for label, level_g in (("off", 0.006), ("on", 0.3)):
            wired.fit(Mpu6050, motion(level_g))
            assert on("record", data, "--label", label, "--seconds", 9).status == 0
        train = "train", data, "-o", model, "--no-report"
        assert "the MPU-6050 accelerometer and gyroscope" in pacini(*train).out
        wired.fit(Lis3dh, motion(0.3)[:, :3])
        assert on("flash", model).refused("lis3dh", "cannot supply", "--columns")

        assert "the MPU-6050" in pacini(*train, "--columns", "x,y,z").out
        flashed = on("flash", model, "--replace-main")
        assert "Found the LIS3DH at 0x18." in flashed.out and "quieter" not in flashed.out
        results = pacini("monitor", "--port", wired.port, "--seconds", 0.5, "--json").lines
        assert {result["best"] for result in results} == {"on"}

    assert pacini(*train, "--sensor", "lsm6ds").status == 0
    assert modelfile.load(model).frontend.streams[0].rate_hz == 208
    export = "export", model, "-o", tmp_path / "out"
    exported = pacini(*export)
    assert "It reads the LSM6DS" in exported.out and "This LSM6DS is quieter" in exported.err
    assert "It reads the LSM6DS" in pacini(*train, "--model-rate", 208).out
    assert pacini(*train, "--columns", "z").status == 0
    assert "It reads the MPU-6050 accelerometer at" in pacini(*export, "--pins", "sda=6,scl=7").out
    fitted = pacini(*export, "--board", "nano-rp2040-connect")
    assert "It reads the LSM6DS" in fitted.out and "train with --sensor lsm6ds" in fitted.err
    assert pacini(*train, "--sensor", "adxl345").refused("adxl345 cannot supply")


def test_monitor_does_not_wait_for_ever_on_a_missing_sensor(pacini, wired):
    with wired.repl() as repl:
        repl.write("main.py", MAIN)
    try:
        assert pacini("monitor", "--port", wired.port, "--seconds", 1).refused("is not working")
    finally:
        with wired.repl() as repl:
            repl.write("main.py", b"pass\n")
