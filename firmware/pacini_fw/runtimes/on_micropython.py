"""Time, the serial port, pins and the I2C bus on MicroPython."""

import select
import sys
import time

import machine
import micropython

from .. import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TICKS_MASK = 0x3FFFFFFF  # This masks a difference of ticks. Those in ms wrap after twelve days.
FINE_TICKS_A_SECOND = 1_000_000
WATCHDOG = "WDT_RESET"  # On an RP2040, `machine.reset` gives this cause too.
HAS_TIMERS = hasattr(machine, "Timer")
IS_ESP32 = sys.platform == "esp32"
_CHIP = getattr(sys.implementation, "_machine", "").replace("-", "").rpartition(" ")[2]
_RP2_CAN_SLEEP = sys.platform == "rp2" and sys.implementation.version[:2] >= limits.OLDEST_FOR_SLEEP

ticks_ms: "Callable[[], Any]" = time.ticks_ms
fine_ticks: "Callable[[], Any]" = time.ticks_us
sleep_ms = time.sleep_ms


def since_ms(start: "Any") -> int:
    """The milliseconds since `start`, a value of `ticks_ms`."""
    return time.ticks_diff(ticks_ms(), start) & TICKS_MASK


# A writable port promises room for only one byte, and a longer write could stall for 500 ms. But
# if every write is a whole USB packet, then any room that there is holds a whole packet too.
PACKET = 64
_SLICE = 4 * PACKET  # After writing this many bytes, the loop goes back to the sensors.
_STALLED_MS = 600_000  # After a write times out, writing pauses this long or until input comes.
# An ESP32's stdout polls as writable even when a write would block. The chips that have USB, whose
# names go on as in S3 or C3, may then wait for long. The first ESP32 only waits for its UART.
POLLING_LIES = IS_ESP32 and _CHIP[6:7].isdigit()


def _polling(stream: "Any", events: int) -> "Any":
    poller = select.poll()
    poller.register(stream, events)
    return poller


class Serial:
    """The serial port that the REPL uses, as bytes."""

    def __init__(self) -> None:
        from .usb_host import UsbHost

        self._host = UsbHost()
        self._stalled_at = None
        self._hand_over: Callable[[bytes], bool] | None = None
        if POLLING_LIES:
            from .courier import send

            self._hand_over = send
        self._input = _polling(sys.stdin, select.POLLIN)
        self._output = _polling(sys.stdout, select.POLLOUT)
        self._byte = bytearray(1)
        # MicroPython's `write` also takes an offset and a size, which its type stubs omit.
        self._write: Callable[..., int] = sys.stdout.buffer.write

    def is_readable(self, wait_ms: int) -> bool:
        """Whether a byte comes within `wait_ms`."""
        return any(self._input.ipoll(wait_ms))  # Unlike poll(), ipoll() allocates nothing.

    def read_byte(self, wait_ms: int) -> int:
        """The next byte, or -1 after waiting for `wait_ms`."""
        for _ in self._input.ipoll(wait_ms):
            if not sys.stdin.buffer.readinto(self._byte):
                raise EOFError
            self._stalled_at = None
            return self._byte[0]
        return -1

    def write_some(self, data: "bytes | bytearray", at: int, end: int) -> int:
        """Write from `data[at:end]` what the port takes without waiting; return how far it got.

        The data must be a whole number of packets.
        """
        # The port of a sleeping computer polls as writable, so `UsbHost` is asked as well.
        if not (any(self._output.ipoll(0)) and self._host.is_awake()):
            return at
        # A UART takes one packet within 15 ms, which even the shortest buffer of a sensor outlasts.
        end = min(at + (PACKET if IS_ESP32 and not self._hand_over else _SLICE), end)
        if self._hand_over:
            return end if self._hand_over(bytes(data[at:end])) else at
        if self._stalled_at is not None and since_ms(self._stalled_at) < _STALLED_MS:
            return at
        return self._write_packets(data, at, end)

    def write(self, data: "bytes | bytearray") -> None:
        """Write all of `data`, waiting for as long as that takes."""
        if not self._hand_over:
            sys.stdout.buffer.write(data)
            return
        while not self._hand_over(bytes(data)):
            time.sleep_ms(1)

    def _write_packets(self, data: "bytes | bytearray", at: int, end: int) -> int:
        size = min(PACKET, end - at)  # Working this out within the call would enlarge the frame.
        while size := self._write(data, at, size):
            at += size
            if not ((size := min(PACKET, end - at)) and any(self._output.ipoll(0))):
                return at
        self._stalled_at = ticks_ms()  # The write timed out: `UsbHost` missed a sleeping computer.
        return at


class I2cBus:
    """The registers of the chip at `address`, on the wiring's `sda` and `scl`, at 400 kHz.

    A transfer raises OSError if the chip does not answer.
    """

    def __init__(self, wiring: "dict[str, Any]") -> None:
        self._wiring = wiring
        self.native: Any = None  # This is the `machine.I2C`, once the bus has been opened.
        self._value = bytearray(1)
        self.address = 0

    def open(self) -> None:
        """Take the pins, and switch on any `power` pin, which then stays on."""
        wiring = self._wiring
        if wiring.get("power") is not None and not self.native:
            machine.Pin(wiring["power"], machine.Pin.OUT).value(1)
            time.sleep_ms(limits.POWER_UP_MS)
        sda, scl = machine.Pin(wiring["sda"]), machine.Pin(wiring["scl"])
        # If the controller that `bus` names does not reach these pins, the other one may.
        for number in (wiring["bus"], wiring["bus"] ^ 1):
            try:
                self.native = machine.I2C(number, sda=sda, scl=scl, freq=400_000)
                return
            except (ValueError, TypeError):
                pass  # The stm32, renesas-ra and mimxrt ports refuse any choice of pins.
        self.native = machine.SoftI2C(sda=sda, scl=scl, freq=400_000)

    def read(self, register: int, buffer: "Any") -> None:
        """Fill `buffer` from `register`, in one burst. This allocates nothing."""
        self.native.readfrom_mem_into(self.address, register, buffer)

    def write(self, register: int, value: int) -> None:
        """Set one register. This allocates nothing."""
        self._value[0] = value
        self.native.writeto_mem(self.address, register, self._value)

    def close(self) -> None:
        """Do nothing, since MicroPython can open a bus again without its pins being released."""


class SpiBus:
    """The registers of the chip on the wiring's `sck`, `mosi`, `miso` and `cs`, in SPI's mode 3.

    A read's command has its top bit set, and also the `burst_bit` that some chips need to step from
    register to register. A chip that is missing reads as zeros.
    """

    def __init__(self, wiring: "dict[str, Any]", hz: int = 1_000_000, burst_bit: int = 0) -> None:
        self._wiring, self._hz, self._read_bits = wiring, hz, 0x80 | burst_bit
        self.native: Any = None  # This is the `machine.SPI`, once the bus has been opened.
        self._command, self._setting = bytearray(1), bytearray(2)

    def open(self) -> None:
        """Take the pins."""
        wiring, pin = self._wiring, machine.Pin
        self._select = pin(wiring["cs"], pin.OUT, value=1)
        settings: Any = {"baudrate": self._hz, "polarity": 1, "phase": 1}
        settings.update(sck=pin(wiring["sck"]), mosi=pin(wiring["mosi"]))
        settings.update(miso=pin(wiring["miso"], pin.IN, pin.PULL_DOWN))
        # If the controller that `bus` names does not reach these pins, the other one may.
        for number in (wiring["bus"], wiring["bus"] ^ 1):
            try:
                self.native = machine.SPI(number, **settings)
                return
            except (ValueError, TypeError):
                pass  # Some ports refuse any choice of pins.
        self.native = machine.SoftSPI(**settings)

    def read(self, register: int, buffer: "Any") -> None:
        """Fill `buffer` from `register`, in one burst. This allocates nothing."""
        self._command[0] = register | self._read_bits
        self._select(0)
        self.native.write(self._command)
        self.native.readinto(buffer)
        self._select(1)

    def write(self, register: int, value: int) -> None:
        """Set one register."""
        self._setting[0], self._setting[1] = register, value
        self._select(1)  # Ctrl-C may have broken a read off, and the chip would ignore this write.
        self._select(0)
        self.native.write(self._setting)
        self._select(1)

    def close(self) -> None:
        """Do nothing, since MicroPython can open a bus again without its pins being released."""


# An interrupt cannot end `time.sleep`, but it can end a poll. So a nap polls a one-byte stream,
# the bell, to which the pins' interrupts write.
_bell: "Any" = hasattr(micropython, "RingIO") and micropython.RingIO(1)
_poller = _polling(_bell, select.POLLIN) if _bell else None
# An ESP32's `sleep_ms` spins through its last tick. A poll idles, but only ends with a tick.
_TICK_MS = 10
_polled_pins: "list[int | str]" = []
_held_in_sleep: "list[Any]" = []  # `light_sleep` holds these ESP32 outputs, or they would float.
# This is the address of GPIO 0's pad register on an RP2350, and zero on chips without erratum E9.
STICKY_PADS = 0x40038004 if "RP2350" in _CHIP else 0
_INPUT_ENABLE = 1 << 6
_DISCHARGE_US = 50


def waking_input(pin: "int | str", level: int) -> "Callable[[], bool]":
    """A function that tells whether `pin` is at `level`. A change to it ends a nap or a sleep."""
    line = machine.Pin(pin, machine.Pin.IN, machine.Pin.PULL_DOWN if level else machine.Pin.PULL_UP)
    try:
        edge = machine.Pin.IRQ_RISING if level else machine.Pin.IRQ_FALLING
        ring = _bell.write
        line.irq(lambda _: ring(b"!"), edge)
    except (AttributeError, OSError, ValueError):  # There is no bell, or no free interrupt.
        _polled_pins.append(pin)
    if level and STICKY_PADS:
        pad = STICKY_PADS + 4 * int(str(line).split("GPIO")[1].split(",")[0])
        return lambda: bool(line.value() and _is_driven_high(line, pad))
    return lambda: line.value() == level


def _is_driven_high(line: "Any", pad: int) -> bool:
    """An RP2350's input buffer can hold a released pin high against its pull-down (erratum E9).

    Switching the buffer off for a moment lets the pull-down win.
    """
    machine.mem32[pad] &= ~_INPUT_ENABLE
    time.sleep_us(_DISCHARGE_US)
    machine.mem32[pad] |= _INPUT_ENABLE
    return bool(line.value())


def inputs_wake() -> bool:
    """Whether every `waking_input` has its interrupt."""
    return not _polled_pins


def nap(ms: int) -> None:
    """Sleep for up to `ms`. The interrupt of a `waking_input` ends the nap early."""
    if not _poller or (IS_ESP32 and ms < _TICK_MS):
        time.sleep_ms(ms)
        return
    for _ in _poller.ipoll(max(1, ms - _TICK_MS) if IS_ESP32 else ms):
        _bell.read()


def light_sleep(ms: int) -> None:
    """Sleep for up to `ms`, with the clocks stopped if the port can. An interrupt may end it."""
    if _bell and _bell.any():
        _bell.read()
    elif IS_ESP32:  # Only some of its pins could end the sleep, so it wakes to poll them all.
        # Pins are held only while asleep: a hold outlasts a crash, and could still show "healthy".
        try:
            for line in _held_in_sleep:
                line.init(hold=True)
            machine.lightsleep(min(ms, limits.POLLING_MS))
        finally:
            for line in _held_in_sleep:
                line.init(hold=False)
    elif _RP2_CAN_SLEEP:
        machine.lightsleep(min(ms, limits.POLLING_MS) if _polled_pins else ms)
    else:  # Elsewhere, light sleep may stop the ticks or stop USB for good.
        nap(min(ms, limits.POLLING_MS))


class Timer:
    """From `start` to `stop`, it runs `action` every `ms`, between bytecodes and within waits."""

    def __init__(self, ms: int, action: "Callable[[], None]") -> None:
        self._ms, self._action, self._callback = ms, action, self._tick
        self._timer: Any = None
        self._is_wanted = self._is_running = False

    def start(self) -> None:
        """Begin, unless it has begun already."""
        self._is_wanted = True
        if self._is_running:
            return
        timer = self._timer = self._timer or machine.Timer(0 if IS_ESP32 else -1)
        try:
            timer.init(period=self._ms, callback=self._callback, hard=False)
        except TypeError:  # A port that has no `hard` argument has only soft timers.
            timer.init(period=self._ms, callback=self._callback)
        self._is_running = True

    def stop(self) -> None:
        """Stop the calls. The timer itself stops too, or it would wake a sleeping board.

        An ESP32's timer runs on, since on MicroPython 1.26 to 1.28 its 256th start stops the clock.
        """
        self._is_wanted = False
        if self._is_running and not IS_ESP32:
            self._timer.deinit()
            self._is_running = False

    def _tick(self, _: object) -> None:
        if self._is_wanted:
            self._action()


def start_watchdog(ms: int) -> "Callable[[], None]":
    """Have the chip reset unless the function that this returns is called every `ms`."""
    return machine.WDT(timeout=ms).feed


def was_reset_by(cause: str) -> bool:
    """Whether the last reset had the cause of that name, such as `WATCHDOG`."""
    return hasattr(machine, cause) and machine.reset_cause() == getattr(machine, cause)


def output(pin: "int | str") -> "Callable[[bool], object]":
    """A function that drives `pin` high or low. It starts low."""
    line: Any = machine.Pin(pin, machine.Pin.OUT)
    line.value(0)
    if IS_ESP32:
        line.init(hold=False)  # A reset during light sleep leaves the pin held.
        _held_in_sleep.append(line)
    return line.value  # type: ignore[no-any-return]
