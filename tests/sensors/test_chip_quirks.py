"""The runtime on the real interpreter, against models of an ESP32's and an RP2350's quirks."""

from pathlib import Path

import pytest

import pacini_fw
from pacini.device.repl import script
from support import micropython

CHIP = """
import json, sys

class Machine:
    starts, held_in_sleep, is_held, is_stuck, is_pressed = 0, [], False, False, False

    class Timer:
        def __init__(self, number): pass
        def init(self, period, callback, hard): Machine.starts += 1; Machine.tick = callback
        def deinit(self): pass

    class Pin:
        IN = OUT = PULL_UP = PULL_DOWN = 0
        def __init__(self, number, *_): self.number = number
        def __str__(self): return f"Pin(GPIO{self.number}, mode=IN)"
        def init(self, hold): Machine.is_held = hold
        def value(self, level=None):
            Machine.is_stuck |= Machine.is_pressed
            return int(Machine.is_stuck)

    class Pads:
        def __getitem__(self, address): return 0x56
        def __setitem__(self, address, value):
            if address == 0x40038004 + 4 * 15 and not value & 0x40: Machine.is_stuck = False

    mem32 = Pads()
    def lightsleep(ms): Machine.held_in_sleep.append(Machine.is_held)

sys.modules["machine"] = Machine
from pacini_fw.runtimes import runtime
"""


def answer(code):
    return micropython.answer(CHIP + code, Path(pacini_fw.__file__).parents[1])


def test_an_esp32s_timer_is_started_once_however_many_callbacks_it_guards():
    code = """
runtime.IS_ESP32, calls = True, []
timer = runtime.Timer(50, lambda: calls.append(1))
for _ in range(300):
    timer.start(); Machine.tick(None); timer.stop(); Machine.tick(None)
print(json.dumps([Machine.starts, len(calls)]))
"""
    assert answer(code) == [1, 300]


def test_an_esp32s_outputs_are_held_in_light_sleep_and_only_then():
    code = """
runtime.IS_ESP32 = Machine.is_held = True
runtime.output(16)
before = Machine.is_held
runtime.light_sleep(50)
print(json.dumps([before, Machine.held_in_sleep, Machine.is_held]))
"""
    assert answer(code) == [False, [True], False]


def test_a_button_to_the_supply_comes_up_again_on_an_rp2350():
    code = """
runtime.STICKY_PADS = 0x40038004
is_pressed, seen = runtime.waking_input(15, 1), []
for Machine.is_pressed in (False, True, True, False):
    seen.append(is_pressed())
print(json.dumps(seen))
"""
    assert answer(code) == [False, True, True, False]


WATCHDOG = """
class WDT:
    timeout = None
    def __init__(self, timeout): WDT.timeout = timeout
    def feed(self): pass

Machine.WDT, Machine.mem32 = WDT, {%d: %d}
class sys:
    platform = %r
    class implementation: _machine = %r
print(json.dumps([pause_watchdog(), list(Machine.mem32.values()), WDT.timeout]))
"""


@pytest.mark.parametrize(
    ("register", "platform", "name"),
    [
        (0x400D8000, "rp2", "Raspberry Pi Pico2 with RP2350"),
        (0x3FF5F048, "esp32", "Generic ESP32 module with ESP32"),
        (0x6001F048, "esp32", "Generic ESP32S3 module with ESP32S3"),
        (0x6001F048, "esp32", "ESP32C3 module with ESP32-C3"),
    ],
)
def test_a_command_stops_or_postpones_a_running_watchdog(register, platform, name):
    def pause(value):
        return answer(script("standing_down") + WATCHDOG % (register, value, platform, name))

    assert pause(0) == [False, [0], None]
    if platform == "rp2":
        assert pause(1 << 30) == [True, [0], None]
    else:
        assert pause(1 << 31) == [True, [1 << 31], 86_400_000]
