"""`pacini check`: each fault is wired up on the breadboard, and must be named with its remedy."""

import getpass
import json
import platform
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from emulator.adxl345 import Adxl345
from emulator.lis3dh import Lis3dh
from emulator.lsm6ds import Lsm6dsox
from emulator.mpu6050 import Mpu6050
from pacini.compiler import mpy
from pacini.deploy.sensors import SENSORS
from pacini.device import facts
from pacini.device.diagnosis import examination
from pacini.device.diagnosis.signals import Heard, judge_signal
from pacini.device.ports import connect
from pacini_fw import __version__
from support.breadboard import SCL, SDA, breadboard
from support.micropython import spoiling
from support.own import FIFO_DRIVER, board_with

HUM = 300 * np.sin(np.arange(800) * 2 * np.pi / 80)
_DIGESTS = """
import hashlib, os
def digests(path):
    if os.stat(path)[0] & 0x4000:
        return {name: digests(path + '/' + name) for name in os.listdir(path)}
    with open(path, 'rb') as file:
        return hashlib.sha256(file.read()).digest()
"""


def at_rest(mean=(0, 0, 1, 1, -2, 0), noise=(0.002,) * 3 + (0.06,) * 3):
    return np.random.default_rng(0).normal(mean, noise, (500, 6))


def files_on(wired):
    with wired.repl() as repl:
        repl.run(_DIGESTS)
        return repl.value("digests('/')")


@contextmanager
def shadowed(wired, module, source):
    """With other source in place of a module that is shipped as source."""
    path = f"/lib/pacini_fw/{module}.py"
    with wired.repl() as repl:
        own = repl.value(f"open({path!r}, 'rb').read()")
        repl.write(path, source.encode())
    try:
        yield
    finally:
        with wired.repl() as repl:
            repl.write(path, own)


class Diagnosis:
    def __init__(self, done):
        self.findings = json.loads(done.out)["findings"]
        self.faults = [one for one in self.findings if one["verdict"] == "fault"]
        assert done.status == bool(self.faults)
        assert all(one["remedy"] for one in self.faults)

    def says(self, verdict, *words):
        lines = (" ".join(one.values()) for one in self.findings if one["verdict"] == verdict)
        return any(all(word in line for word in words) for line in lines)

    def blames_only(self, *words):
        assert len(self.faults) == 1 and self.says("fault", *words), self.findings
        return self.says("ok", "self-test")  # it went on to the end


@pytest.fixture
def check(pacini, wired):
    board = ("--port", wired.port, "--board", wired.board_file)
    return lambda *options: Diagnosis(pacini("check", *board, "--json", *options))


def test_a_healthy_board_is_reported_and_left_as_it_was(pacini, wired):
    wired.fit(Lis3dh, at_rest()[:, :3], address=0x19, clock_error=0.04)
    before = files_on(wired)
    done = pacini("check", "--port", wired.port, "--board", wired.board_file)
    assert (done.status, files_on(wired)) == (0, before), done.out
    for words in (
        f"Python {platform.python_version()}, {platform.system()}",
        "MicroPython 1.",
        "kB free",
        "reads lis3dh at 200 Hz",
        "LIS3DH at 0x19, identity 0x33",
        "Rate 208",
        "Gravity 1.00 g",
        "Noise: x",
        "note  i2s        Taken as not fitted",
        "kernel computes what the host does",
        "No faults.",
    ):
        assert words in done.out
    assert done.out.isascii() and max(map(len, done.out.splitlines())) <= 100


@pytest.mark.parametrize(
    ("name", "chip", "values"),
    [("mpu6050", Mpu6050, 6), ("lsm6ds", Lsm6dsox, 6), ("adxl345", Adxl345, 3)],
)
def test_every_chip_at_rest_passes(check, wired, name, chip, values):
    wired.fit(chip, at_rest()[:, :values])
    found = check("--sensor", "accelerometer")
    assert not found.faults and found.says("ok", name, "Gravity 1.00 g")
    assert found.says("ok", "Gyroscope bias") == (values == 6)


@pytest.mark.parametrize(
    ("wires", "words"),
    [
        ({"chip": None}, ["nothing answers", "no pull-ups", "no power"]),
        ({"sda": SCL, "scl": SDA}, ["swapped", "0x18", "--pins sda=5,scl=4"]),
        ({"pull_ups": False}, ["no pull-up on SDA or SCL", "4.7 kOhm"]),
        ({"scl": "9"}, ["no pull-up on SCL", "loose"]),
        ({"grounded": {SDA}}, ["SDA is held low"]),
        ({"grounded": {SDA, SCL}}, ["both lines are held low", "no power"]),
        ({"pressed": True}, ["Pin 15 reads as pressed"]),
    ],
)
def test_a_fault_in_the_wires(check, wired, wires, words):
    wired.fit(Lis3dh, at_rest()[:, :3])
    vars(wired).update(wires)
    assert check("--sensor", "lis3dh").blames_only(*words)


def test_the_pins_that_the_remedy_gives_mend_a_swap(check, wired):
    wired.fit(Lis3dh, at_rest()[:, :3])
    wired.sda, wired.scl, wired.supply = SCL, SDA, "2"
    found = check("--sensor", "lis3dh", "--pins", "sda=5,scl=4,power=2")
    assert not found.faults and found.says("ok", "Gravity")


@pytest.mark.parametrize(
    ("address", "words"),
    [
        (None, ["pulled up, but nothing answers", "CS"]),
        (0x3C, ["No sensor that Pacini knows has the address 0x3c"]),
        (0x6A, ["at 0x6a has the identity 0x33 in register 0x0f", "LSM6DSOX"]),
    ],
)
def test_a_chip_that_is_mute_or_a_stranger(check, wired, monkeypatch, address, words):
    chip = wired.fit(Lis3dh, at_rest()[:, :3])
    select = chip.select
    monkeypatch.setattr(chip, "select", lambda asked: asked == address and select(0x18))
    assert check("--sensor", "lis3dh").blames_only(*words)


def test_another_chip_than_the_model_was_flashed_for(check, wired):
    wired.fit(Mpu6050, at_rest())
    found = check()
    assert found.blames_only("lis3dh", "the chip that answers is the mpu6050", "flashed again")
    assert found.says("ok", "mpu6050", "Gravity")


@pytest.mark.parametrize(
    ("frames", "clock_error", "words"),
    [
        (at_rest(), -0.25, ["set to 200 Hz", "It should be within"]),
        (at_rest(mean=(0, 0, 2, 0, 0, 0)), 0, ["Gravity 2.00 g", "another scale"]),
        (at_rest() * [1, 0, 1, 1, 1, 1], 0, ["y is stuck at 0 mg"]),
        (at_rest(noise=[0.2] * 6), 0, ["Noise: x", "is usual", "still"]),
        (at_rest(mean=(0, 0, 1, 0, 45, 0)), 0, ["bias", "gy 45"]),
    ],
)
def test_a_fault_in_the_signal(check, wired, frames, clock_error, words):
    wired.fit(Mpu6050, frames, clock_error=clock_error)
    assert check("--sensor", "mpu6050").blames_only(*words)


POLLED_WITHOUT_I2C = """
POLL = ("acceleration",)
USES_I2C = False

class Sensor:
    acceleration = (0, 0, 9.80665)

def start(bus, settings):
    return Sensor()
"""


@pytest.mark.parametrize(
    ("driver", "verdict", "words"),
    [
        (FIFO_DRIVER, "ok", "Gravity 1.00 g"),
        (POLLED_WITHOUT_I2C, "ok", "set to 50 Hz"),
        (FIFO_DRIVER.replace("frames = status[0]", "frames = typo[0]"), "fault", "typo"),
    ],
    ids=["buffered", "polled", "faulty"],
)
def test_a_users_own_driver(pacini, wired, tmp_path, driver, verdict, words):
    if driver != POLLED_WITHOUT_I2C:
        wired.fit(Lis3dh, at_rest()[:, :3])
    board = ("--port", wired.port, "--board", board_with(tmp_path, driver))
    found = Diagnosis(pacini("check", *board, "--sensor", "mine", "--json"))
    assert found.says(verdict, "mine", words), found.findings
    assert len(found.faults) == (verdict == "fault"), found.faults


def test_a_microphone_that_is_named_must_work(check, wired):
    assert check("--sensor", "i2s").blames_only("data line does not move", "sd 12", "L/R")
    wired.sound = HUM
    found = check("--sensor", "i2s")
    assert not found.faults and found.says("ok", "Level 21") and found.says("ok", "Rate 8000")


@pytest.mark.parametrize(
    ("sound", "verdict", "words"),
    [
        (HUM, "ok", "resting at 50%"),
        (HUM / 30, "fault", "silent"),
        (HUM - 22000, "fault", "should rest near half"),
        (32752 * np.sign(HUM), "fault", "clips"),
    ],
)
def test_an_analogue_microphone_is_judged(sound, verdict, words):
    """Its driver needs an RP2040: tests/pico/test_check_on_the_pico.py runs that."""
    adc, status = SENSORS["adc"], {"problem": None, "rate_hz": 8000, "lost": 0}
    *_, last = judge_signal(
        adc, adc.pins(pin=26), Heard(adc.channels, 8000, status, sound[:, None])
    )
    assert last.verdict == verdict and words in last.text


def test_a_kernel_that_computes_wrongly(check, wired):
    wrong = f"__version__ = {__version__!r}; heap_bytes = None" + spoiling("convert")
    with shadowed(wired, "__init__", wrong):
        found = check("--sensor", "none")
    assert found.says("fault", "self-test", "differ from the host's"), found.faults


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [("__version__ = '0.1.0'", "note", "Pacini 0.1.0"), ("1 / 0", "fault", "does not load")],
)
def test_other_firmware_stays_and_a_copy_is_checked(check, wired, source, verdict, words):
    wired.fit(Lis3dh, at_rest()[:, :3])
    with shadowed(wired, "__init__", source):
        before = files_on(wired)
        found = check("--sensor", "lis3dh")
        assert files_on(wired) == before
    assert found.says(verdict, words, "Flash its model again")
    assert found.says("ok", "Gravity") and found.says("ok", "self-test")


def test_a_board_of_events_which_lacks_the_code_for_windows(pacini, wand_file, tmp_path):
    port = ("--port", f"virtual:{tmp_path}", "--sensor", "none", "--json")
    assert pacini("flash", wand_file, *port).json["running"]
    found = Diagnosis(pacini("check", *port))
    assert not found.faults and found.says("ok", "self-test", "computes what the host does")


def test_a_runtime_that_is_too_old_still_has_its_bus_checked(check, wired, monkeypatch):
    wired.fit(Lis3dh, at_rest()[:, :3])
    monkeypatch.setattr(mpy, "VERSION", mpy.VERSION + 1)
    found = check()
    assert found.says("fault", "runtime", "Install MicroPython") and len(found.faults) == 1
    assert found.says("ok", "LIS3DH at 0x18")


def test_an_unknown_board_is_checked_on_the_pins_that_it_was_flashed_with(
    pacini, wired, monkeypatch
):
    wired.fit(Lis3dh, at_rest()[:, :3])
    for module in (facts, examination):
        monkeypatch.setattr(module, "identify", lambda *_: None)
    found = Diagnosis(pacini("check", "--port", wired.port, "--json"))
    assert not found.faults and found.says("note", "flashed with sda=4,scl=5")
    assert found.says("ok", "Gravity")


@pytest.mark.slow
def test_a_new_board_with_only_a_microphone(pacini, tmp_path, monkeypatch):
    with breadboard(tmp_path) as wired:
        wired.sound = HUM
        with wired.repl() as repl:
            repl.write("main.py", b"while True:\n    print('mine')\n    input()\n")
        before, port = files_on(wired), ("--port", wired.port, "--json")
        found = Diagnosis(pacini("check", *port, "--board", wired.board_file))
        assert not found.faults and found.says("note", "i2c", "nothing is fitted")
        assert found.says("ok", "is now installed")
        with connect(wired.port) as transport:
            transport.serial.timeout = 60
            transport.serial.write(b"\r")
            assert transport.serial.read_until(b"mine").endswith(b"mine")
        assert files_on(wired)["main.py"] == before["main.py"]

        for module in (facts, examination):
            monkeypatch.setattr(module, "identify", lambda *_: None)
        assert Diagnosis(pacini("check", *port)).says("fault", "does not know", "--pins")


@pytest.mark.parametrize(
    "port", ["~/é/tty", "/media/{user}/tty", "/dev/serial/by-id/usb-Board_e6614103e7-if00"]
)
def test_no_board_is_a_fault_that_names_neither_user_nor_chip(pacini, port):
    user = getpass.getuser()
    done = pacini("check", "--port", Path(port.format(user=user)).expanduser())
    assert done.status == 1 and "FAULT board      Cannot open" in done.out
    assert done.out.isascii()
    assert not [word for word in (str(Path.home()), f"/{user}/", "e6614103e7") if word in done.out]
