"""`check`'s look at an I2C line, on the real interpreter and a pad that is set up as an ESP32's."""

from pathlib import Path

import pytest

from pacini import device
from support import micropython

PROBE = (Path(device.__file__).with_name("scripts") / "probe_on_micropython.py").read_text()
# The order is that of ports/esp32/machine_pin.c: first the direction and then the pull,
# which stays as it was if none is given. A line that nothing pulls keeps its charge.
PAD = """
import sys

class Pin:
    IN, OUT, PULL_UP, PULL_DOWN = range(4)
    has_resistor = %s
    mode, pull, output, charge = IN, None, 0, 0

    def __init__(self, number, mode, pull=-1):
        Pin.mode = mode
        self.settle()
        if pull != -1:
            Pin.pull = pull
        self.settle()

    def settle(self):
        if Pin.mode == Pin.OUT:
            Pin.charge = Pin.output
        elif Pin.has_resistor or Pin.pull is not None:
            Pin.charge = int(Pin.has_resistor or Pin.pull == Pin.PULL_UP)

    def value(self, level=None):
        if level is not None:
            Pin.output = level
        self.settle()
        return Pin.charge

class Machine:
    Pin, SoftI2C = Pin, None

sys.modules["machine"] = Machine
"""


@pytest.mark.parametrize("has_resistor", [False, True])
def test_only_a_line_with_a_resistor_rises(has_resistor):
    look = "\nprint([level(19, True), rises(19)])"
    assert micropython.answer(PAD % has_resistor + PROBE + look) == [1, has_resistor]
