"""A whole program on the emulated Pico, running from its sensors as a user would have it."""

import json
from collections import Counter
from typing import Any

from emulator import Firmware, Pico
from emulator.chip import Device
from emulator.profiler import Profiler
from pacini.compiler.bundle import MAIN
from pacini.compiler.firmware import thumb_program
from pacini.deploy.deployment import Deployment

from .bench_board import package

_PATIENCE_S = 20
_WEIGH = """
import gc, machine
def weigh(_):
    gc.collect()
    print("\\nheap", gc.mem_alloc(), gc.mem_free())
machine.Timer(mode=machine.Timer.ONE_SHOT, period=500, callback=weigh)
pacini.run()
"""


class Running:
    """A program that has started, and whose sensors have had `settling_s` to fill a window."""

    def __init__(self, deployment: Deployment, *devices: Device, settling_s: float) -> None:
        self.deployment = deployment
        files = package(deployment.bundle) | {"main.py": MAIN}
        self.pico = Pico(Firmware.micropython(), *devices, files=files)
        self._wait_for(b'"ready"')
        self.pico.run_for(settling_s)

    def load(self, seconds: float) -> float:
        """The share of the next seconds for which the core is busy."""
        before = self.pico.cycles
        self.pico.run_for(seconds)
        spent = self.pico.cycles - before
        return spent.busy / spent.total

    def ask(self, command: str) -> Any:
        self.pico.usb.read()
        self.pico.usb.write(command.encode() + b"\r")
        return json.loads(self._wait_for(b'"ok"'))

    def lost(self) -> int:
        """How many samples the program has lost. This stops the program."""
        return int(self.pico.repl().value("sum(one.lost for one in pacini.sampler.sources)"))

    def heap(self) -> tuple[int, int]:
        """The bytes used and free in the middle of the loop. This restarts the program."""
        self.pico.repl().start(_WEIGH)
        _, used, free = self._wait_for(b"heap").split()
        return int(used), int(free)

    def flash(self) -> int:
        """The bytes of all the blocks in use. This stops the program."""
        repl = self.pico.repl()
        repl.run("import os; disk = os.statvfs('/')")
        return int(repl.value("(disk[2] - disk[3]) * disk[0]"))

    def profile(self, seconds: float) -> Counter[str]:
        """The share of the next seconds that goes on each function. This stops the program."""
        with Profiler(self.pico) as profiler:
            self.pico.run_for(seconds)
        bundle = self.deployment.bundle
        program = thumb_program(bundle.target, bundle.uses)
        code = b"".join(halfword.to_bytes(2, "little") for halfword in program.halfwords)
        starts = {at: f"{name} (kernel)" for name, at in program.offsets.items()}
        return profiler.shares(self.pico.repl(), code, starts)

    def _wait_for(self, mark: bytes) -> bytes:
        received = self.pico.usb.received
        self.pico.run_until(lambda: mark in received and received.endswith(b"\n"), _PATIENCE_S)
        return next(line for line in bytes(received).splitlines() if mark in line)
