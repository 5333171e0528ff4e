"""A motion sensor's breakout board, wired to the Pico."""

from numpy.typing import ArrayLike

from . import i2c
from .adxl345 import Adxl345
from .chip import Chip
from .lis3dh import Lis3dh
from .lsm6ds import Lsm6ds3trc, Lsm6dsox
from .motion import MotionChip
from .mpu6050 import Mpu6050, Mpu6500
from .spi import Controller as SpiController
from .spi import Port
from .spi_by_pio import PioBus

MOTION_CHIPS: dict[str, type[MotionChip]] = {
    kind.__name__.lower(): kind
    for kind in (Lis3dh, Mpu6050, Mpu6500, Lsm6ds3trc, Lsm6dsox, Adxl345)
}

_AT_REST_G = (0, 0, 1)
_MARGIN_NS = 20  # An alarm is set this much late, so that rounding cannot put it before its sample.


class Accelerometer:
    """Plays frames of x, y and z in g, with or without gx, gy and gz in degrees a second.

    `chip` is a name in MOTION_CHIPS. A `clock_error` of 0.04 makes the chip sample 4 % fast.
    `interrupt` is the GPIO to which the chip's first interrupt pin is wired, if any. `spi` puts it
    on that bus, with the GPIOs of SCK, MOSI, MISO and CS. The attribute `model` has the chip's
    registers, and the samples that it has delivered since power-up.
    """

    pio_bus = PioBus

    def __init__(
        self,
        frames_g: ArrayLike = _AT_REST_G,
        rate_hz: float | None = None,
        sda: int = 4,
        scl: int = 5,
        address: int | None = None,
        clock_error: float = 0.0,
        *,
        chip: str = "lis3dh",
        interrupt: int | None = None,
        spi: tuple[int, int, int, int] | None = None,
    ) -> None:
        if chip not in MOTION_CHIPS:
            raise ValueError(f"There is no model of {chip}. Choose from {', '.join(MOTION_CHIPS)}.")
        self._kind = kind = MOTION_CHIPS[chip]
        usual, other = kind.addresses
        if address not in (None, usual, other):
            raise ValueError(
                f"The {kind.name} answers at {usual:#x} or {other:#x}, not {address:#x}."
            )
        self._playback = kind.playback_of(frames_g, rate_hz)
        self._sda, self._scl, self._spi = sda, scl, spi
        self._interrupt = interrupt
        self._address = address or usual
        self._clock_error = clock_error
        self._plugged = True

    def attach(self, chip: Chip) -> None:
        self._chip = chip
        self._playback.rewind()
        self.model = self._kind(
            lambda: chip.seconds, self._playback, self._address, self._clock_error
        )
        pin = self._interrupt
        self._wire = None if pin is None else _InterruptWire(chip, self.model, pin)
        self._pull_up = None
        if self._spi:
            port = Port(self.model)
            SpiController(chip, port, self._spi)
            self.pio_bus(chip, port, self._spi)
        else:
            self._pull_up = i2c.wire(chip, self._wire or self.model, self._sda, self._scl)
        if not self._plugged:
            self.unplug()

    def play(self, frames_g: ArrayLike, rate_hz: float | None = None) -> None:
        """Play these frames from now on."""
        playback = self._kind.playback_of(frames_g, rate_hz)
        with self._chip.lock:
            self.model.catch_up()
            self.model.playback = self._playback = playback

    def unplug(self) -> None:
        """Disconnect the breakout, which takes the bus's pull-ups with it."""
        with self._chip.lock:
            self.model.catch_up()
            self.model.powered = self._plugged = False
            self._show_pins()

    def plug(self) -> None:
        """Reconnect the breakout, which starts with every register at its default."""
        with self._chip.lock:
            self._plugged = True
            self.model.power_on()
            self._show_pins()

    def _show_pins(self) -> None:
        if self._pull_up:
            self._pull_up(self._plugged)
        if self._wire:
            self._wire.refresh()


class _InterruptWire:
    """Drives a GPIO from `model`, and relays its I2C transfers, since any may change the pin."""

    def __init__(self, chip: Chip, model: MotionChip, pin: int) -> None:
        self._chip = chip
        self._model = model
        self._pin = chip.rp2040.gpio[pin]
        self._level: bool | None = None
        self._due_s: float | None = None
        self._alarm = chip.clock.create_alarm(self._sample)
        self.refresh()

    def select(self, address: int) -> bool:
        return self._model.select(address)

    def write(self, byte: int) -> bool:
        acknowledged = self._model.write(byte)
        self.refresh()
        return acknowledged

    def read(self) -> int:
        byte = self._model.read()
        self.refresh()
        return byte

    def refresh(self) -> None:
        """Update the pin, and set an alarm for the next sample: a model samples only when asked."""
        if (level := self._model.interrupt) != self._level:
            self._level = level
            if level is None:
                self._pin.release_input()
            else:
                self._pin.set_input_value(level)
        if (due_s := self._model.next_watch_s) != self._due_s:
            self._due_s = due_s
            self._alarm.cancel()
            if due_s is not None:
                self._alarm.schedule(max(0, due_s - self._chip.seconds) * 1e9 + _MARGIN_NS)

    def _sample(self) -> None:
        self._due_s = None
        self._model.catch_up()
        self.refresh()
