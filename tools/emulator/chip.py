"""An RP2040 from one power-up to the next, and its clock."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from rp2040py.device.bootrom import BOOTROM_B1
from rp2040py.execute_batch import execute_batch
from rp2040py.peripherals import reset
from rp2040py.rp2040 import RP2040

from .errors import EmulatorError, PowerCutError

CLOCK_HZ = 125_000_000
_CYCLE_NS = 1e9 / CLOCK_HZ
_RESETS_PAGE = 0x4000C


@dataclass(frozen=True)
class Cycles:
    """A reading of the clock. Subtract two to measure what ran between them."""

    total: int
    busy: int

    @property
    def idle(self) -> int:
        """Cycles spent asleep, waiting for an interrupt."""
        return self.total - self.busy

    def __sub__(self, earlier: "Cycles") -> "Cycles":
        return Cycles(self.total - earlier.total, self.busy - earlier.busy)


class Chip:
    """An RP2040 and its emulated clock, run a step at a time."""

    def __init__(self) -> None:
        self.rp2040 = RP2040()
        self.clock = self.rp2040.clock
        self.lock = threading.RLock()  # Hold this lock to run the chip or to change its state.
        self.powered = True
        self.stopped = False  # Setting this ends a step after the current instruction.
        self._busy_before_reset = 0
        self._end_of_step = self.clock.create_alarm(self.end_step)

        # rp2040py's own Simulator brings an event loop; its inner loop needs only `rp2040`,
        # `clock` and `stopped`.
        simulator: Any = self
        self._simulator = self.rp2040.simulator = simulator
        self.rp2040.logger = _Silence()
        self.rp2040.on_break = self._crash
        self.rp2040.watchdog.on_watchdog_trigger = self._reset
        self.rp2040.resets = self.rp2040.peripherals[_RESETS_PAGE] = _Resets(self.rp2040, "RESETS")
        self._keep_divider_off_the_count()
        self.rp2040.load_bootrom(BOOTROM_B1)
        self.rp2040.leave_reset()

    @property
    def seconds(self) -> float:
        """Emulated time since power-up."""
        return self.clock.nanos / 1e9

    @property
    def cycles(self) -> Cycles:
        """The cycles since power-up: all of them, and those spent awake."""
        with self.lock:
            busy = self._busy_before_reset + self.rp2040.core.cycles
            return Cycles(round(self.clock.nanos / _CYCLE_NS), busy)

    def step(self, most_s: float) -> None:
        """Run for `most_s` of emulated time, or about 5 ms of the host's if that comes first."""
        with self.lock:
            if not self.powered:
                raise PowerCutError("The power is cut.")
            self._end_of_step.schedule(max(most_s * 1e9, _CYCLE_NS))
            self.stopped = False
            execute_batch(self._simulator, 1)

    def end_step(self) -> None:
        """Make the step that is running return."""
        self.stopped = True

    def after(self, delay_s: float, action: Callable[[], None]) -> None:
        """Call `action` after `delay_s` of emulated time."""
        with self.lock:
            self.clock.create_alarm(action).schedule(delay_s * 1e9)

    def stall(self, seconds: float) -> None:
        """Pass time that the core would spend polling. Timers and DMA carry on."""
        cycles = int(seconds * CLOCK_HZ) + 1
        self.rp2040.core.cycles += cycles
        self.clock.tick(cycles * _CYCLE_NS)

    def stall_until_next_event(self) -> None:
        """Pass the time until the next alarm, as `stall` does."""
        self.stall(self.clock.nanos_to_next_alarm / 1e9)

    def cut_power(self) -> None:
        """Stop the chip where it is."""
        self.powered = False
        self.end_step()

    def _reset(self) -> None:
        self._busy_before_reset += self.rp2040.core.cycles
        # rp2040py's reset leaves the watchdog counting and DMA channels busy.
        self.rp2040.watchdog.alarm.enable = False
        for channel in self.rp2040.dma.channels:
            channel.abort()
        self.rp2040.dma.dreq.clear()
        self.rp2040.enter_reset(from_watchdog=True)
        self.rp2040.leave_reset()

    def _crash(self, code: int) -> None:
        raise EmulatorError(f"The firmware hit breakpoint {code} at {self.rp2040.core.pc:#x}.")

    def _keep_divider_off_the_count(self) -> None:
        """Undo the cycles that rp2040py counts for a division, since its clock does not advance."""
        core, sio = self.rp2040.core, self.rp2040.sio
        divide = sio.update_hardware_divider

        def divide_uncounted(signed: bool) -> None:
            cycles = core.cycles
            divide(signed)
            core.cycles = cycles

        sio.update_hardware_divider = divide_uncounted  # type: ignore[method-assign]


class Device(Protocol):
    """Something wired to the board, which shares its power."""

    def attach(self, chip: Chip) -> None:
        """Wire the device to a chip that has just been powered up."""


class _Resets(reset.RPReset):
    """Resets the ADC and I2C blocks when a driver asks. rp2040py only records the request."""

    def write_uint32(self, offset: int, value: int) -> None:
        super().write_uint32(offset, value)
        if offset != reset.RESET:
            return
        if value & reset.RESET_ADC:
            self.rp2040.adc.reset()
            self.rp2040.dma.clear_dreq(self.rp2040.adc.dreq)
        for bit, i2c in zip((reset.RESET_I2C0, reset.RESET_I2C1), self.rp2040.i2c, strict=True):
            if value & bit:
                i2c.reset()


class _Silence:
    """A logger that drops rp2040py's warnings about the many registers that it does not model."""

    def debug(self, component_name: str, message: str) -> None:
        pass

    info = warning = debug

    def error(self, component_name: str, message: str) -> None:
        raise EmulatorError(f"{component_name}: {message}")
