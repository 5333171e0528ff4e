"""Where a MicroPython program's busy cycles go, by sampling the core.

Stock firmware has no symbols. But each frame of bytecode starts with pointers to its function and
to its current instruction, so the stack shows which Python function is running. The board is then
asked for the functions' names.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .chip import CLOCK_HZ
from .pico import Pico
from .repl import Repl

_PERIOD_CYCLES = 2003  # The period is a prime, so that it does not keep step with a loop.
_RAM, _RAM_END = 0x2000_0000, 0x2004_2000
_BYTECODE_WORD = 3  # This word of a function object points at the function's code.
_LONGEST_FUNCTION = 4000
_PAGE_BITS = 5

_NAMES = """
import sys
def _names():
    def members(owner, prefix):
        for name, value in owner.items():
            if isinstance(value, type) and prefix == '':
                yield from members(value.__dict__, name + '.')
            elif type(value).__name__ == 'function':
                yield id(value), prefix + name
    for module in list(sys.modules.values()):
        for found in members(module.__dict__, ''):
            print(*found)
"""


class Sample(NamedTuple):
    """The program counter, and the addresses of what looked like running functions, inner first."""

    pc: int
    functions: tuple[int, ...]


class Profiler:
    """Takes a sample of the core every few thousand cycles, within its `with` block."""

    def __init__(self, pico: Pico) -> None:
        self._pico, self._chip = pico, pico._chip
        self._alarm = self._chip.clock.create_alarm(self._take)
        self._ram = np.frombuffer(self._chip.rp2040.sram, np.uint32)
        self.samples: list[Sample] = []

    def __enter__(self) -> "Profiler":
        self._began_s = self._pico.seconds
        self._take()
        return self

    def __exit__(self, *_: object) -> None:
        self._alarm.cancel()
        self.seconds = self._pico.seconds - self._began_s

    def shares(self, repl: Repl, code: bytes, parts: Mapping[int, str]) -> Counter[str]:
        """The share of the time in each function, without those that it calls.

        Built-ins count with their caller, except for the collector. `code` is machine code that
        lies somewhere in RAM, and `parts` names what starts at each of its bytes.
        """
        base = _RAM + self._ram.tobytes().index(code)
        kernels = {base + at: name for at, name in parts.items()}
        repl.run("import gc")
        with Profiler(self._pico) as collecting:
            repl.run("for _ in range(8): gc.collect()")
        pages = Counter(sample.pc >> _PAGE_BITS for sample in collecting.samples)
        collector = {page for page, count in pages.items() if count > len(collecting.samples) / 300}
        lines = (line.split() for line in repl.run(_NAMES + "_names()").splitlines())
        names, starts = {int(address): name for address, name in lines}, sorted(kernels)
        found = Counter[str]()
        for pc, functions in self.samples:
            if starts[0] <= pc < base + len(code):
                found[kernels[starts[np.searchsorted(starts, pc, "right") - 1]]] += 1
            elif pc >> _PAGE_BITS in collector:
                found["(garbage collection)"] += 1
            else:
                found[next((names[f] for f in functions if f in names), "(interrupts)")] += 1
        share = _PERIOD_CYCLES / CLOCK_HZ / self.seconds
        return Counter({name: count * share for name, count in found.items()})

    def _take(self) -> None:
        self._alarm.schedule(1e9 * _PERIOD_CYCLES / CLOCK_HZ)
        core = self._chip.rp2040.core
        if not core.waiting and _RAM <= core.sp < _RAM_END:
            self.samples.append(Sample(core.pc, self._functions(core.sp)))

    def _functions(self, sp: int) -> tuple[int, ...]:
        """Find the running functions through the pointers to their frames that lie on the stack."""
        frames = self._words(self._ram[sp - _RAM >> 2 :])
        functions, places = self._ram[frames], self._ram[frames + 1]
        plausible = (functions >= _RAM) & (functions < _RAM_END - 16) & (functions % 16 == 0)
        functions, places = functions[plausible], places[plausible]
        code = self._ram[(functions - _RAM >> 2) + _BYTECODE_WORD]
        return tuple(functions[(places > code) & (places - code < _LONGEST_FUNCTION)].tolist())

    def _words(self, addresses: NDArray[np.integer]) -> NDArray[np.integer]:
        return addresses[(addresses >= _RAM) & (addresses < _RAM_END - 8)] - _RAM >> 2
