"""A copy of Pacini learns a made-up accelerometer, on I2C or on a new bus, from new files alone."""

import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

import pacini
import pacini_fw
from pacini.deploy.blank import blank_for
from pacini.model import modelfile
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions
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
from ..pins import I2cPins
from .accelerometer import AccelerometerDescription

SENSOR = AccelerometerDescription(
    name="acme", label="Acme", bus=I2cPins, milli_g={2: 3}, usual_range_g=2, rates_hz=(60, 120),
    usual_hz=120, rate_tolerance=0.05, buffer_frames=16, ram_bytes=1000, bus_frame_bytes=6,
)
"""
SPI_ON_THE_BOARD = """
import io
from machine import Pin, SoftSPI

class SoftSpiBus:
    def __init__(self, wiring):
        self._wiring = wiring

    def open(self):
        sck, sdi, sdo = (Pin(self._wiring[key]) for key in ("sck", "sdi", "sdo"))
        self._spi = SoftSPI(baudrate=4_000_000, sck=sck, mosi=sdi, miso=sdo)
        self._select = Pin(self._wiring["ncs"], Pin.OUT)

    def read(self, register, buffer):
        io.BytesIO(self._exchange(bytes([0x80 | register]) + bytes(buffer))[1:]).readinto(buffer)

    def write(self, register, value):
        self._exchange(bytes([register, value]))

    def close(self):
        self._spi = None

    def _exchange(self, sent):
        received = bytearray(len(sent))
        self._select.value(0)
        self._spi.write_readinto(sent, received)
        self._select.value(1)
        return received
"""
SPI_ON_THE_HOST = """
from ..pins import Bus, Pin

class SoftSpiPins(Bus):
    byte_s = 8 / 4_000_000
    pin_keys, input_keys = ("sck", "sdi", "sdo", "ncs"), ("sdo",)
    sck: Pin
    sdi: Pin
    sdo: Pin
    ncs: Pin
"""
SPI_PINS = "sck=18,sdi=19,sdo=16,ncs=17"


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


class SpiAcme(Acme):
    """The top bit of a register's address asks for a read."""

    def exchange(self, pins, sent):
        if pins != ("18", "19", "16") or "17" in self._wired.driven_high:
            return bytes(len(sent))
        self._addressing = True
        self.write(sent[0] & 0x7F)
        if sent[0] & 0x80:
            return bytes([0, *(self.read() for _ in sent[1:])])
        self.write(sent[1])
        return bytes(2)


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


@pytest.fixture
def on_spi(added, tmp_path):
    """The same chip on a bus that Pacini lacks, which takes a file on either side."""
    driver = DRIVER.replace(
        "import I2cDriver", "import ChipDriver\nfrom .soft_spi import SoftSpiBus"
    )
    driver = driver.replace("I2cDriver", "ChipDriver").replace("addresses,", "bus_class,")
    description = DESCRIPTION.replace("..pins", ".soft_spi").replace("I2cPins", "SoftSpiPins")
    (tmp_path / "pacini_fw/sensors/soft_spi.py").write_text(SPI_ON_THE_BOARD)
    (tmp_path / "pacini_fw/sensors/acme.py").write_text(driver.replace("(0x42,)", "SoftSpiBus"))
    (tmp_path / "pacini/deploy/sensors/soft_spi.py").write_text(SPI_ON_THE_HOST)
    (tmp_path / "pacini/deploy/sensors/acme.py").write_text(description)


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
    assert "acme.range_g" in failure.value.output and "should be 2" in failure.value.output


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_chip_on_a_new_bus_is_recorded_flashed_and_checked(tmp_path, on_spi):
    (tmp_path / "mine.toml").write_text(f"sensors.acme = {{ {SPI_PINS} }}" + BOARD_FILE)
    with breadboard(tmp_path) as wired:
        wired.spi_chip = SpiAcme(wired)
        board = f"--port {wired.port} --board mine.toml"
        said = run_copy(
            tmp_path,
            f"record data --label a --seconds 2 {board}",
            f"flash --rate 60 {board}",
            f"check {board}",
        )
        miswired = run_copy(tmp_path, f"check {board} --pins sdo=20")
    recording = read_recording(tmp_path / "data/a/take001.csv", ReadOptions())
    assert is_run_of(recording.samples, 3 * ramp())
    assert "It reads the Acme accelerometer at 60 Hz." in said
    assert "ok    acme       Rate 1" in said and "FAULT i2c" not in said
    assert "the chip has the identity 0x0, not 0xa5" in miswired and "sdo 20" in miswired


_WHAT_THE_HOST_KNOWS = f"""
import pytest
from pacini.deploy.boards import find_board, with_pins
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.deploy.sensors import SENSORS
from pacini.errors import PaciniError
from pacini.deploy.blank import model_or_blank

pico, esp32 = find_board("pico"), find_board("esp32")
assert "acme" not in with_pins(pico, "sda=6,scl=7,range_g=2,sck=2,ws=3").sensors
board = with_pins(pico, "{SPI_PINS},wake_mg=50")
assert (board.sensors["acme"].wake_mg, board.sensors["i2s"].sck) == (50, 10)
assert with_pins(board, "ncs=20").sensors["acme"].ncs == 20
assert with_pins(esp32, "sck=4,sdi=5,sdo=34,ncs=13").sensors["acme"].sdo == 34
with pytest.raises(PaciniError, match="sdi cannot be 34"):
    with_pins(esp32, "sck=4,sdi=34,sdo=5,ncs=13")
assert SENSORS["acme"].bus_s([0, 1, 2]) == pytest.approx(12e-6)
options = DeployOptions(battery=True)
setup = deploy(model_or_blank(None, board, options), board, options).setup
assert setup.sensors[0]["driver"] == "acme" and not setup.battery["needs_clocks"]
"""


def test_a_new_bus_has_its_own_pins_and_cost_and_lets_the_board_sleep(tmp_path, on_spi):
    command = [sys.executable, "-c", _WHAT_THE_HOST_KNOWS]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
