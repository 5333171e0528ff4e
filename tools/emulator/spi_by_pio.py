"""An SPI bus that a PIO program drives, as Pacini's for the ADXL345 does.

Emulating that program takes millions of PIO instructions a second, which suits only short tests.
Otherwise its state machine is parked at its first transfer, and its RX FIFO is fed what it would
have read.
"""

from rp2040py.gpio_pin import GPIOPinState
from rp2040py.peripherals.state_machine import StateMachine

from .chip import Chip
from .spi import PIO_FUNCTIONS, Port

_READ_FIFO_STATUS, _ENTRIES, _READ_FRAME = 0xB9, 0x3F, 0xF2
_BYTE_NS, _ASKING_NS = 3_500, 150_000


class PioBus:
    """Joins a chip's `port` to the pins of SCK, MOSI, MISO and CS, while a PIO block has them."""

    def __init__(self, chip: Chip, port: Port, pins: tuple[int, int, int, int]) -> None:
        self._chip, self._port, self._select_pin = chip, port, pins[3]
        self._clock, self._mosi, self._miso, self._select = (chip.rp2040.gpio[n] for n in pins)
        self._next_byte = chip.clock.create_alarm(self._send_byte)
        self._frame: list[int] = []
        self._select.add_listener(self._select_moved)

    def _select_moved(self, state: GPIOPinState, _: GPIOPinState) -> None:
        for pio in self._chip.rp2040.pio:
            running = [machine for machine in pio.machines if machine.enabled]
            for machine in running:
                if machine.set_base == self._select_pin and state == GPIOPinState.LOW:
                    pio.stopped = len(running) == 1  # Stopping an idle PIO speeds up the emulator.
                    self._take_over(machine)

    def _take_over(self, machine: StateMachine) -> None:
        machine.waiting, self._machine, self._frame = True, machine, []
        self._next_byte.schedule(_BYTE_NS)

    def _send_byte(self) -> None:
        machine = self._machine
        if not machine.enabled:
            machine.waiting = False
            return
        if not self._frame and self._read(_READ_FIFO_STATUS, 1)[0] & _ENTRIES:
            self._frame = self._read(_READ_FRAME, 6)
        while self._frame and not machine.rx_fifo.full:
            machine.rx_fifo.push(self._frame.pop(0))
            self._chip.rp2040.dma.set_dreq(machine.dreq_rx)
        self._next_byte.schedule(4 * _BYTE_NS if self._frame else _ASKING_NS)

    def _read(self, command: int, size: int) -> list[int]:
        self._port.select(True)
        self._port.exchange(command)
        return [self._port.exchange(0) or 0 for _ in range(size)]


class BitwisePioBus(PioBus):
    """A bus that works only through its pins, in SPI's mode 3, so that the program really runs."""

    def __init__(self, chip: Chip, port: Port, pins: tuple[int, int, int, int]) -> None:
        super().__init__(chip, port, pins)
        self._clocks: int | None = None  # It is None while the chip is not selected.
        self._command = self._answer = 0
        self._clock.add_listener(self._clock_moved)

    def _select_moved(self, state: GPIOPinState, _: GPIOPinState) -> None:
        if self._select.function_select not in PIO_FUNCTIONS:
            self._clocks = None
            return
        if self._clock.value != GPIOPinState.HIGH or (self._clocks or 0) % 8:
            self._port.model.misuses.append("moved CS within a byte")
        self._port.select(is_selected := state == GPIOPinState.LOW)
        self._clocks, self._command = 0 if is_selected else None, 0

    def _clock_moved(self, state: GPIOPinState, _: GPIOPinState) -> None:
        if self._clocks is None:
            return
        if state == GPIOPinState.LOW:
            if self._clocks and not self._clocks % 8:
                self._answer = self._port.exchange(0) or 0
            bit = self._answer >> 7 - self._clocks % 8 & 1
            self._miso.set_input_value(self._clocks < 8 or bool(bit))
            return
        self._clocks += 1
        self._command = self._command << 1 & 0xFF | (self._mosi.value == GPIOPinState.HIGH)
        if self._clocks == 8:
            self._port.exchange(self._command)
