"""An I2C bus with one target, reached by the chip's controller or by toggling the pins.

Both runtimes toggle the pins for an empty write, and so for `scan()` and for probes.
"""

from collections.abc import Callable, Generator
from typing import Protocol

from rp2040py.gpio_pin import GPIOPinState
from rp2040py.peripherals import i2c

from .chip import CLOCK_HZ, Chip

_CONTROLLER_PAGES = (0x40044, 0x40048)
_I2C_FUNCTION = 3
_BYTE_CLOCKS = 9
_START_AND_STOP_CLOCKS = 2
_POLLED = (i2c.IC_RAW_INTR_STAT, i2c.IC_RXFLR)


class Target(Protocol):
    """A chip as an I2C bus sees it."""

    def select(self, address: int) -> bool:
        """Take a start condition and an address, and return whether the chip acknowledges."""

    def write(self, byte: int) -> bool:
        """Take a byte, and return whether the chip acknowledges."""

    def read(self) -> int:
        """Return the next byte that the chip sends."""


class Controller(i2c.RPI2C):
    """Joins `target` to the RP2040's I2C controller, and gives each byte its time on the wire."""

    def __init__(self, chip: Chip, target: Target, sda: int, scl: int) -> None:
        mcu, index = chip.rp2040, sda // 2 % 2
        super().__init__(mcu, f"I2C{index}", mcu.i2c[index].irq)
        mcu.i2c[index] = mcu.peripherals[_CONTROLLER_PAGES[index]] = self
        self._chip = chip
        self._target = target
        self._wires = mcu.gpio[sda], mcu.gpio[scl]
        self._finish: Callable[[], None] | None = None  # This is set while a byte is on the wire.
        self._end_of_byte = chip.clock.create_alarm(self._byte_ended)
        self.on_connect = self._address
        self.on_write_byte = self._write
        self.on_read_byte = self._read

    def reset(self) -> None:
        super().reset()
        self._end_of_byte.cancel()
        self._finish = None

    def read_uint32(self, offset: int) -> int:
        if self._finish and offset in _POLLED:
            self._chip.stall_until_next_event()
        value = super().read_uint32(offset)
        if offset == i2c.IC_RAW_INTR_STAT:
            # The Pico SDK takes TX_EMPTY to mean that the byte has been sent or refused.
            sent = self._tx_fifo.empty and not self._finish
            return value | i2c.R_TX_EMPTY if sent else value & ~i2c.R_TX_EMPTY
        return value

    def _address(self, address: int, _: i2c.I2CMode) -> None:
        wired = all(pin.function_select == _I2C_FUNCTION for pin in self._wires)
        found = wired and self._target.select(address)
        self._take(_BYTE_CLOCKS + _START_AND_STOP_CLOCKS, lambda: self.complete_connect(found))

    def _write(self, byte: int) -> None:
        self._take(_BYTE_CLOCKS, lambda: self.complete_write(self._target.write(byte)))

    def _read(self, _: bool) -> None:
        byte = self._target.read()
        self._take(_BYTE_CLOCKS, lambda: self.complete_read(byte))

    def _take(self, clocks: int, finish: Callable[[], None]) -> None:
        self._finish = finish
        cycles = clocks * (self.scl_low_period + self.scl_high_period)
        self._end_of_byte.schedule(cycles * 1e9 / CLOCK_HZ)

    def _byte_ended(self) -> None:
        finish, self._finish = self._finish, None
        if finish:
            finish()


class _Pins:
    """Joins `target` to the two open-drain pins, for when the firmware toggles them itself."""

    def __init__(self, chip: Chip, target: Target, sda: int, scl: int) -> None:
        self._target = target
        self._sda, self._scl = chip.rp2040.gpio[sda], chip.rp2040.gpio[scl]
        self._sda_high = self._scl_high = True  # These are the levels that the RP2040 drives.
        self._answer = True
        self._transfer: Generator[bool, bool, None] | None = None
        self._sda.add_listener(self._sda_moved)
        self._scl.add_listener(self._scl_moved)
        self.pull_up(True)

    def pull_up(self, fitted: bool) -> None:
        """Fit or remove the pull-up resistors, which are on the sensor's breakout."""
        self._fitted = fitted
        self._transfer, self._answer = None, True
        if not fitted:
            for pin in (self._sda, self._scl):
                pin.set_input_value(False)
                pin.release_input()
        self._show()

    def _sda_moved(self, state: GPIOPinState, _: GPIOPinState) -> None:
        high = state != GPIOPinState.LOW
        # While SCL is high, a rise of SDA is a stop condition, and a fall is a start condition.
        if self._scl_high and high != self._sda_high:
            self._transfer = None if high else self._converse()
            self._answer = next(self._transfer) if self._transfer else True
        self._sda_high = high
        self._show()

    def _scl_moved(self, state: GPIOPinState, _: GPIOPinState) -> None:
        high = state != GPIOPinState.LOW
        if self._transfer and self._scl_high and not high:
            self._answer = self._transfer.send(self._sda_high)
        self._scl_high = high
        self._show()

    def _show(self) -> None:
        if self._fitted:
            self._sda.set_input_value(self._sda_high and self._answer)
            self._scl.set_input_value(self._scl_high)

    def _converse(self) -> Generator[bool, bool, None]:
        """Yields the target's SDA level for each clock, and is sent the RP2040's as SCL falls."""
        yield True  # The first fall of SCL only ends the start condition.
        address, reading = divmod((yield from self._hear_byte()), 2)
        selected = self._target.select(address)
        yield not selected
        while selected and reading:
            byte = self._target.read()
            for bit in reversed(range(8)):
                yield bool(byte >> bit & 1)
            selected = not (yield True)
        while selected:
            selected = self._target.write((yield from self._hear_byte()))
            yield not selected
        while True:
            yield True

    def _hear_byte(self) -> Generator[bool, bool, int]:
        byte = 0
        for _ in range(8):
            byte = byte << 1 | (yield True)
        return byte


def wire(chip: Chip, target: Target, sda: int, scl: int) -> Callable[[bool], None]:
    """Put a target on the bus. Returns the function that connects or removes its pull-ups."""
    Controller(chip, target, sda, scl)
    return _Pins(chip, target, sda, scl).pull_up
