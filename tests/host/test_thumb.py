"""The Thumb build of the kernels against the portable one, on an emulated Cortex-M0+ core."""

import struct
from array import array
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rp2040py.rp2040 import RP2040

from pacini import runtime
from pacini.compiler.thumb import link
from pacini.kernels import portable_kernels
from pacini_fw import selftest
from pacini_fw.kernels import convert
from pacini_fw.stream import Stream
from support.scenarios import PLAY, scenario

RAM = 0x20000000
ARGUMENTS, CODE, DATA, STACK = 0x40, 0x100, 0x8000, 0x40000


class Core:
    def __init__(self):
        self.chip = RP2040()
        self.code, self.selectors = link.program()
        self.end = RAM + CODE + 2 * len(self.code)
        self.write(CODE, struct.pack(f"<{len(self.code)}H", *self.code))

    def write(self, at, content):
        self.chip.sram[at : at + len(content)] = content

    def call(self, kernel, *arguments):
        at, places, words = DATA, {}, []
        for argument in arguments:
            if isinstance(argument, array) and id(argument) not in places:
                places[id(argument)] = at, argument
                self.write(at, argument.tobytes())
                at += (len(argument.tobytes()) + 3) // 4 * 4
            words.append(RAM + places[id(argument)][0] if isinstance(argument, array) else argument)
        self.write(ARGUMENTS, array("i", words).tobytes())
        core = self.chip.core
        core.registers[0], core.registers[1] = RAM + ARGUMENTS, self.selectors[kernel]
        for high in range(8, 12):
            core.registers[high] = high
        core.sp, core.pc = RAM + STACK, RAM + CODE
        while core.pc != self.end:
            core.execute_instruction()
        assert (core.sp, *(core.registers[n] for n in range(8, 12))) == (RAM + STACK, 8, 9, 10, 11)
        for place, values in places.values():
            size = len(values) * values.itemsize
            values[:] = array(values.typecode, bytes(self.chip.sram[place : place + size]))
        return struct.unpack("<i", struct.pack("<I", core.registers[0] & 0xFFFFFFFF))[0]


CORE = Core()


def run_on_the_core(monkeypatch):
    for module in portable_kernels():
        short = module.__name__.rpartition(".")[2]
        for name in [name for name in vars(module) if f"{short}.{name}" in CORE.selectors]:
            monkeypatch.setattr(module, name, partial(CORE.call, f"{short}.{name}"))


@pytest.mark.parametrize("seed", range(16))
def test_every_sum_equals_the_hosts(seed, monkeypatch):
    on_host = {"Stream": Stream, "scenarios": [scenario(seed, frames=400, most_bands=9)]}
    on_core = dict(on_host)
    exec(PLAY, on_host)
    run_on_the_core(monkeypatch)
    exec(PLAY, on_core)
    assert on_core["seen"] == on_host["seen"]


def test_so_do_the_classifiers(model, monkeypatch):
    pacini = runtime.start(model)
    on_host = selftest.checksum(pacini)
    run_on_the_core(monkeypatch)
    assert selftest.checksum(pacini) == on_host


@given(st.integers(-(2**30), 2**30 - 1), st.integers(1, 2**20))
def test_division_floors(dividend, divisor):
    assert CORE.call("divide", dividend, divisor) == dividend // divisor


@given(st.lists(st.integers(-32768, 32767), min_size=24, max_size=24), st.integers(1, 2**14))
def test_conversion(raw, gain):
    plan = array("i", (3, 0xFFFF, 0, 6, 512, 2, 2, gain, 7, 0, 8, 0))
    ours, theirs = array("h", [0] * 16), array("h", [0] * 16)
    clipped = CORE.call("convert.convert", array("h", raw), 0, 8, plan, ours)
    assert (clipped, ours) == (convert.convert(array("h", raw), 0, 8, plan, theirs), theirs)
