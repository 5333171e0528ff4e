"""A copy of Pacini learns a made-up accelerometer from two new files and a board file."""

import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import pacini
import pacini_fw
from pacini.model import modelfile
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions
from pacini.training.blank import blank_for
from support.breadboard import BOARD_FILE, SCL, SDA, breadboard, is_run_of, ramp

DRIVER = """
from ..arrays import shorts
from .driver import I2cDriver

class Acme(I2cDriver):
    addresses, identity_register, identities = (0x42,), 0, (0xA5,)
    width, capacity = 3, 16

    def __init__(self, wiring):
        super().__init__(wiring)
        self.raw = shorts(48)

    def power_up(self):
        self.bus.write(1, self.rate_hz)

    def power_down(self):
        self.bus.write(1, 0)

    def read(self, elapsed_ms):
        frames = self.read_byte(2)
        self.bus.read(3, memoryview(self.raw)[: 3 * frames])
        return frames

DRIVER = Acme
"""
DESCRIPTION = """
from .accelerometer import AccelerometerDescription, AccelerometerPins

class AcmePins(AccelerometerPins):
    range_g: int = 2

SENSOR = AccelerometerDescription(
    name="acme", label="Acme", pins=AcmePins, milli_g={2: 3}, rates_hz=(60, 120), usual_hz=120,
    rate_tolerance=0.05, buffer_frames=16, ram_bytes=1000,
)
"""


class Acme:
    """Its registers are an identity, the rate, the number of frames waiting, and those frames."""

    def __init__(self, wired):
        self._wired = wired
        self._rate_hz = self._began_s = self._sent = 0
        self._frames = struct.pack("<3000h", *ramp().flat)

    def select(self, address):
        self._addressing = True
        return address == 0x42

    def write(self, byte):
        if self._addressing:
            self._register, self._addressing = byte, False
        else:
            self._rate_hz, self._began_s, self._sent = byte, self._wired.now_s, 0
        return True

    def read(self):
        if self._register == 3:
            self._sent += 1
            return self._frames[(self._sent - 1) % len(self._frames)]
        taken = int((self._wired.now_s - self._began_s) * self._rate_hz)
        return taken - self._sent // 6 if self._register else 0xA5


def run_copy(folder, *commands):
    """The commands' output. One process with no numba spares seconds of compiling."""
    code = "import sys, pacini.cli\n"
    code += "for line in sys.argv[1:]: pacini.cli.app(line.split(), standalone_mode=False)"
    settings = os.environ | {"COLUMNS": "200", "NUMBA_DISABLE_JIT": "1"}
    command = [sys.executable, "-c", code, *commands]
    return subprocess.check_output(
        command, cwd=folder, env=settings, text=True, stderr=subprocess.STDOUT
    )


@pytest.fixture(autouse=True)
def added(tmp_path):
    for package in (pacini, pacini_fw):
        shutil.copytree(Path(package.__file__).parent, tmp_path / package.__name__)
    (tmp_path / "pacini_fw/sensors/acme.py").write_text(DRIVER)
    (tmp_path / "pacini/deploy/sensors/acme.py").write_text(DESCRIPTION)


@pytest.mark.parametrize("copied", ["", "wake_step_mg={2: 16}, "], ids=["bare", "as the LIS3DH's"])
def test_on_a_battery_it_sleeps_between_bursts_though_it_has_no_interrupt(tmp_path, copied):
    modelfile.save(blank_for(["lis3dh"], 100), tmp_path / "blank.pacini")
    description = DESCRIPTION.replace("120", "100").replace("ram_bytes", copied + "ram_bytes")
    (tmp_path / "pacini/deploy/sensors/acme.py").write_text(description)
    export = "export blank.pacini -o out --sensor acme --battery"
    said = run_copy(tmp_path, export, f"{export} --pins interrupt=6,wake_mg=50")
    assert said.count("Sleeping between bursts, it is awake") == 2
    assert said.count("interrupt is not used: Pacini cannot have the Acme") == 1
    assert said.count("no figure for the current of the Acme") == 2


def test_a_range_that_its_description_lacks_is_refused(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "pico"\nsensors.acme.range_g = 8')
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run_copy(tmp_path, "boards mine.toml")
    assert "the Acme's range_g is one of 2" in failure.value.output


def test_a_driver_a_description_and_its_pins_are_all_that_it_takes(tmp_path):
    pins = f"sensors.acme = {{ sda = {SDA}, scl = {SCL} }}"  # which it shares with the LIS3DH
    (tmp_path / "mine.toml").write_text(BOARD_FILE + pins)
    with breadboard(tmp_path) as wired:
        wired.chip = Acme(wired)
        board = f"--port {wired.port} --board mine.toml --sensor acme"
        said = run_copy(
            tmp_path,
            "record --help",
            f"record data --label a --seconds 2 {board}",
            f"flash --rate 60 {board}",
        )
    assert "acme" in said
    assert "It reads the Acme accelerometer at 60 Hz." in said and "The acme samples at" in said
    recording = read_recording(tmp_path / "data/a/take001.csv", ReadOptions())
    assert is_run_of(recording.samples, 3 * ramp())
    assert recording.rate_hz == pytest.approx(120, rel=0.01)
