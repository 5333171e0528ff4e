"""An SPI bus with one motion chip on it, reached by the RP2040's controller."""

from rp2040py.gpio_pin import GPIOPinState
from rp2040py.peripherals import spi

from .chip import Chip
from .motion import MotionChip

PINS = 18, 19, 16, 17  # These are SCK, MOSI, MISO and CS.
PIO_FUNCTIONS = (6, 7)

_CONTROLLER_PAGES = (0x4003C, 0x40040)
_CLK_PERI_CTRL, _PLL_USB = 0x40008048, 2
_SPI_FUNCTION = 1
_READ = 0x80
_MODE_3 = spi.SPO | spi.SPH


class Port:
    """A chip's side of the bus. A transfer is a command, and then values in one direction."""

    def __init__(self, model: MotionChip) -> None:
        self.model = model
        self._is_selected = False
        self._command: int | None = None

    def select(self, is_selected: bool) -> None:
        """Follow the chip select line. A chip that is off or still booting ignores the transfer."""
        self._is_selected = is_selected and self.model.select(self.model.address)
        self._command = None

    def exchange(self, byte: int) -> int | None:
        """Take a byte, and give one; or None while the chip does not drive its output."""
        if not (self._is_selected and self.model.powered):
            return None
        if self._command is None:
            self._command = byte
            self.model.take_spi_command(byte & ~_READ)
        elif self._command & _READ:
            return self.model.read()
        else:
            self.model.write(byte)
        return None


class Controller(spi.RPSPI):
    """Joins a chip's `port` to the RP2040's controller, and gives each byte its time."""

    def __init__(self, chip: Chip, port: Port, pins: tuple[int, int, int, int]) -> None:
        mcu, index = chip.rp2040, pins[0] >> 3 & 1
        super().__init__(mcu, f"SPI{index}", mcu.spi[index].irq, mcu.spi[index].dreq)
        mcu.spi[index] = mcu.peripherals[_CONTROLLER_PAGES[index]] = self
        self._chip, self._port = chip, port
        *self._wires, self._select = (mcu.gpio[pin] for pin in pins)
        self._answer, self._byte_ns = 0, 0.0
        self._end_of_byte = chip.clock.create_alarm(lambda: self.complete_transmit(self._answer))
        self.on_transmit = self._exchange
        self._select.add_listener(self._select_moved)

    @property
    def clock_frequency(self) -> float:
        """rp2040py always divides the system's clock, but MicroPython chooses USB's."""
        is_from_usb = self.rp2040.read_uint32(_CLK_PERI_CTRL) >> 5 & 7 == _PLL_USB
        return super().clock_frequency * (48e6 / self.rp2040.clk_peri if is_from_usb else 1)

    def reset(self) -> None:
        super().reset()
        self._end_of_byte.cancel()

    def read_uint32(self, offset: int) -> int:
        if self._busy and offset == spi.SSPSR and self.rx_fifo.empty and self.tx_fifo.empty:
            self._chip.stall_until_next_event()
        return super().read_uint32(offset)

    def _select_moved(self, state: GPIOPinState, _: GPIOPinState) -> None:
        if self._select.function_select in PIO_FUNCTIONS:
            return
        is_selected, model = state == GPIOPinState.LOW, self._port.model
        is_selected &= all(pin.function_select == _SPI_FUNCTION for pin in self._wires)
        self._port.select(is_selected)
        if is_selected:
            self._byte_ns = 8e9 / self.clock_frequency
            if self._control0 & _MODE_3 != _MODE_3:
                model.misuses.append("used another SPI mode than 3")
            if self.clock_frequency > model.most_spi_hz:
                model.misuses.append(f"clocked SPI at {self.clock_frequency:.0f} Hz")

    def _exchange(self, byte: int) -> None:
        answer = self._port.exchange(byte)
        idle = 0xFF if self._wires[2].pullup_enabled else 0
        self._answer = idle if answer is None else answer
        self._end_of_byte.schedule(self._byte_ns)
