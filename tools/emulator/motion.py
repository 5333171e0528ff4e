"""What the models of motion sensors share: registers behind a bus, a clock and a log."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Mapping
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .playback import Playback
from .waking import Detector

AXES = ("x", "y", "z")
GYRO_AXES = ("gx", "gy", "gz")


def flags(conditions: Mapping[int, object]) -> int:
    """The value of a status register, in which each of these bits is set if its condition holds."""
    return sum(bit for bit, holds in conditions.items() if holds)


class Sample(NamedTuple):
    """One measurement."""

    number: int  # Samples are numbered from 0, including those that are never read.
    counts: tuple[int, ...]  # Each channel's count is as the chip's registers hold it.


class MotionChip(ABC):
    """A chip as an I2C `Target`. It takes its samples late, whenever `catch_up` is called."""

    name: ClassVar[str]
    addresses: ClassVar[tuple[int, int]]
    channels: ClassVar[tuple[str, ...]] = AXES
    boot_s: ClassVar[float]  # The chip first answers this long after it gets power.
    most_spi_hz: ClassVar[float] = 10e6

    _defaults: ClassVar[Mapping[int, int]]  # Every other register starts at zero.
    _writable: ClassVar[Container[int]]
    _refused_bits: ClassVar[Mapping[int, int]] = {}  # These bits are reserved, or not modelled.

    def __init__(
        self, now_s: Callable[[], float], playback: Playback, address: int, clock_error: float
    ) -> None:
        self.playback = playback
        self.delivered: list[Sample] = []  # A sample is delivered once its last byte is read.
        self.lost = 0  # A sample is lost if it finds the FIFO full.
        self.misuses: list[str] = []
        self._now_s = now_s
        self.address = address
        self._pace = 1 + clock_error
        self._taken = 0
        self.power_on()

    @classmethod
    def playback_of(cls, frames: ArrayLike, rate_hz: float | None = None) -> Playback:
        """Takes frames of x, y and z in g, with or without gx, gy and gz in degrees a second."""
        table = np.atleast_2d(np.asarray(frames, dtype=float))
        if table.shape[1] == len(AXES):
            table = np.hstack([table, np.zeros_like(table)])
        if table.shape[1] == len(AXES + GYRO_AXES):
            table = table[:, : len(cls.channels)]
        return Playback(table, rate_hz, len(cls.channels))

    @property
    def rate_hz(self) -> float:
        """The true rate, with the clock's error."""
        return self._nominal_hz * self._pace

    @property
    @abstractmethod
    def measuring(self) -> tuple[str, ...]:
        """The channels that are powered."""

    @property
    def interrupt(self) -> bool | None:
        """The level of its first interrupt pin at the last sample, or None if it is not driven."""
        return self._pin_level if self.powered else None

    @property
    def next_watch_s(self) -> float | None:
        """When the next sample is due, if that could change the pin."""
        rate_hz = self.rate_hz if self.powered and self._is_routed else 0
        return self._clock_began_s + (self._periods + 1) / rate_hz if rate_hz else None

    def power_on(self) -> None:
        """Reset every register. It answers again after `boot_s`."""
        self.powered = True
        self._booted_s = self._now_s() + self.boot_s
        self._pointer = 0
        self._pointer_is_next = False
        self._reset()

    def select(self, address: int) -> bool:
        if not self.powered or address != self.address or self._now_s() < self._booted_s:
            return False
        self._pointer_is_next = True
        self.catch_up()
        return True

    def write(self, byte: int) -> bool:
        """Take a transfer's first byte as a register's address, and later bytes as values."""
        if not self.powered:
            return False
        if self._pointer_is_next:
            self._pointer, self._pointer_is_next = byte, False
        else:
            self._check_and_store(self._next_register(), byte)
        return True

    def take_spi_command(self, command: int) -> None:
        """Take the seven bits after the first of an SPI transfer, which name a register."""
        self.write(command)

    def read(self) -> int:
        return self._load(self._next_register()) if self.powered else 0xFF

    def catch_up(self) -> None:
        """Take the samples that have fallen due."""
        rate_hz = self.rate_hz if self.powered else 0
        while self._periods + 1 <= (self._now_s() - self._clock_began_s) * rate_hz:
            self._periods += 1
            self._taken += 1
            at_s = self._clock_began_s + self._periods / rate_hz
            frame = self._sensed(at_s)
            self._keep(Sample(self._taken - 1, self._counts(frame)))
            self._watch(frame)

    @property
    def _is_routed(self) -> bool:
        """Whether an interrupt that is modelled is sent to the pin."""
        return False

    @property
    def _pin_level(self) -> bool | None:
        return None

    def _watch(self, frame: list[float]) -> None:  # noqa: B027 (a model need not have one)
        """Give a new frame to the motion detector."""

    @property
    @abstractmethod
    def _nominal_hz(self) -> float:
        """The rate that the registers ask for, or zero."""

    @abstractmethod
    def _counts(self, frame: list[float]) -> tuple[int, ...]:
        """A frame as the registers would hold it."""

    @abstractmethod
    def _keep(self, sample: Sample) -> None:
        """Put a new sample in the output registers and the FIFO."""

    @abstractmethod
    def _load(self, register: int) -> int:
        """A register's value, with whatever reading it causes."""

    @abstractmethod
    def _store(self, register: int, byte: int) -> None:
        """Set a writable register, with whatever that causes."""

    def _next_register(self) -> int:
        register = self._pointer & 0x7F
        self._pointer = self._after(register)
        return register

    def _after(self, register: int) -> int:
        """The register that a burst goes to after this one."""
        return register + 1

    def _reset(self) -> None:
        self.registers = bytearray(self._defaults.get(register, 0) for register in range(0x80))
        self._detector = Detector()
        self._restart_clock()

    def _restart_clock(self) -> None:
        self._clock_began_s, self._periods = self._now_s(), 0

    def _sensed(self, at_s: float) -> list[float]:
        measuring, frame = self.measuring, self.playback.sample(at_s)
        named = zip(self.channels, frame, strict=True)
        return [value if name in measuring else 0.0 for name, value in named]

    def _check_and_store(self, register: int, byte: int) -> None:
        if register not in self._writable:
            self.misuses.append(f"wrote to {register:#04x}, which is reserved or read-only")
            return
        if bits := byte & self._refused_bits.get(register, 0):
            self.misuses.append(f"set {bits:#04x} in {register:#04x}: reserved, or not modelled")
        self.catch_up()
        rate_hz = self.rate_hz
        self._store(register, byte)
        if self.rate_hz != rate_hz:
            self._restart_clock()


class GyroChip(MotionChip):
    """An accelerometer with a gyroscope, which reads zero until it has had time to start."""

    channels = AXES + GYRO_AXES
    gyro_start_s: ClassVar[float]

    @property
    def _gyro_is_on(self) -> bool:
        return any(name in GYRO_AXES for name in self.measuring)

    def _reset(self) -> None:
        super()._reset()
        self._gyro_ready_s = self._now_s() + self.gyro_start_s

    def _sensed(self, at_s: float) -> list[float]:
        frame = super()._sensed(at_s)
        return frame if at_s >= self._gyro_ready_s else [*frame[:3], 0, 0, 0]

    def _check_and_store(self, register: int, byte: int) -> None:
        was_on = self._gyro_is_on
        super()._check_and_store(register, byte)
        if not was_on:
            self._gyro_ready_s = self._now_s() + self.gyro_start_s
