"""Emulated boards with stock firmware. docs/internals/emulator.md names the images they need."""

from importlib.util import find_spec
from pathlib import Path

import pytest

from emulator import Firmware, Pico
from pacini.device import checks, link, record, repl, verify


@pytest.fixture(scope="session")
def micropython():
    return Firmware.micropython()


@pytest.fixture(scope="session")
def old_micropython():
    return Firmware.old_micropython()


@pytest.fixture(scope="session")
def circuitpython():
    return Firmware.circuitpython()


@pytest.fixture
def pico(micropython):
    """MicroPython, with no files and nothing wired to it."""
    return Pico(micropython)


@pytest.fixture
def port(pico):
    """The `--port` of `pico`, which runs in the background."""
    with pico.serve() as path:
        yield path


@pytest.fixture(scope="session")
def adafruit_lis3dh_files():
    """Adafruit's driver, unmodified, for a CIRCUITPY drive. Its bus device is in the firmware."""
    return {"lib/adafruit_lis3dh.py": Path(find_spec("adafruit_lis3dh").origin).read_bytes()}


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """The commands' time limits are for a real board, which is thirty times faster."""
    for module, limit in (
        (repl, "_WORK_S"),
        (repl, "_STOPPING_S"),
        (checks, "STARTING_S"),
        (verify, "_STARTING_S"),
        (link, "ANSWER_S"),
        (record, "_SILENCE_S"),
    ):
        monkeypatch.setattr(module, limit, 900)
    monkeypatch.setattr(repl, "_ASKING_S", 15)
    monkeypatch.setattr(link.Link.greet, "__defaults__", (900,))
