"""Gives the unix port what it lacks of a board: pins and buses, led to support/breadboard.py.

Its clock is virtual. It moves only in sleeps and transfers, so a busy computer changes nothing.
"""

import binascii
import errno
import io
import select
import socket
import sys
import time

import micropython

_TRANSFER_US = 400  # about what a Pico spends on a call
_SPI_CALL_US = 15
_BYTE_US = 23  # nine bits at 400 kHz
_TICKS_MASK = 0x3FFFFFFF
_GET_FILENO = 10


class Wires:
    """Questions and answers carry the time, and a number, since Ctrl-C may orphan an answer."""

    now_us = asked = 0
    heap_locked = False

    def connect(self, address):
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
        self._socket.connect(address)
        self.ask("clock")

    def ask(self, question):
        self.asked += 1
        self._socket.send(f"{self.asked} {self.now_us} {question}\n".encode())
        heard, mine = b"\n", f"\n{self.asked} ".encode()
        while not (heard.endswith(b"\n") and mine in heard):
            more = self._socket.recv(4096)
            if not more:
                raise SystemExit("the breadboard is gone")
            heard += more
        now_us, answer = heard.split(mine)[1][:-1].decode().split(" ")
        self.now_us = int(now_us)
        return answer

    def lock_heap(self, locked):
        """Make any allocation raise MemoryError, but those of an I2C read's own plumbing."""
        self.heap_locked = locked
        (micropython.heap_lock if locked else micropython.heap_unlock)()


wires = Wires()


def _fill(buffer, data):
    io.BytesIO(binascii.unhexlify(data)).readinto(buffer)


class Pin:
    IN, OUT, PULL_UP, PULL_DOWN = range(4)

    def __init__(self, name, mode=IN, pull=None, value=None):
        self.name, self._mode, self._pull = name, mode, pull
        if value is not None:
            self.value(value)

    def __call__(self, level):
        self.value(level)

    def value(self, level=None):
        if level is None:
            return int(wires.ask(f"level {self.name} {int(self._pull == Pin.PULL_UP)}"))
        assert self._mode == Pin.OUT
        return wires.ask(f"drive {self.name} {int(bool(level))}")


class SoftI2C:
    def __init__(self, sda, scl, freq):
        self._pins = f"{sda.name} {scl.name}"

    def scan(self):
        return list(binascii.unhexlify(wires.ask(f"scan {self._pins}")))

    def readfrom_mem_into(self, address, register, buffer):
        if wires.heap_locked:
            micropython.heap_unlock()
        try:
            _fill(buffer, self._transfer(address, bytes([register]), len(bytes(buffer))))
        finally:
            if wires.heap_locked:
                micropython.heap_lock()

    def writeto_mem(self, address, register, data):
        if wires.heap_locked:
            micropython.heap_unlock()
        try:
            self._transfer(address, bytes([register]) + data, 0)
        finally:
            if wires.heap_locked:
                micropython.heap_lock()

    def _transfer(self, address, sent, wanted):
        wires.now_us += _TRANSFER_US + _BYTE_US * (len(sent) + wanted)
        answer = wires.ask(f"i2c {self._pins} {address} {sent.hex()} {wanted}")
        if answer == "nack":
            raise OSError(errno.EIO)
        return answer


class I2C(SoftI2C):
    """Each controller reaches the pins that an RP2040's does."""

    def __init__(self, bus, sda, scl, freq):
        if (sda.name % 4, scl.name % 4) != (2 * bus, 2 * bus + 1):
            raise ValueError("bad SCL pin")
        super().__init__(sda, scl, freq)
        self.bus = bus


class SoftSPI:
    def __init__(self, baudrate, sck, mosi, miso, polarity=0, phase=0):
        self._baudrate, self._pins = baudrate, f"{sck.name} {mosi.name} {miso.name}"

    def write_readinto(self, sent, received):
        wires.now_us += _SPI_CALL_US + 8_000_000 * len(sent) // self._baudrate
        _fill(received, wires.ask(f"spi {self._pins} {sent.hex()}"))

    def write(self, sent):
        self.write_readinto(sent, bytearray(len(sent)))

    def readinto(self, buffer, byte=0):
        self.write_readinto(bytes([byte]) * len(bytes(buffer)), buffer)


class SPI(SoftSPI):
    def __init__(self, bus, **settings):
        super().__init__(**settings)


class I2S(io.IOBase):
    RX = MONO = 0

    def __init__(self, bus, sck, ws, sd, mode, bits, format, rate, ibuf):
        self._rate, self._began_us, self._given = rate, wires.now_us, 0

    def readinto(self, buffer):
        due = (wires.now_us - self._began_us) * self._rate // 1_000_000 - self._given
        due = min(due, len(buffer))
        self._given += due
        data = wires.ask(f"i2s {due}")
        _fill(buffer, data)
        return len(data) // 2

    def ioctl(self, request, flags):
        return -errno.EINVAL if request == _GET_FILENO else flags

    def deinit(self):
        """It holds nothing."""


class Machine:
    Pin, I2C, SoftI2C, SPI, SoftSPI, I2S = Pin, I2C, SoftI2C, SPI, SoftSPI, I2S


class VirtualTime:
    ticks_diff = time.ticks_diff

    def ticks_us():
        return wires.now_us & _TICKS_MASK

    def localtime():
        return time.gmtime(1_609_459_200 + wires.now_us // 1_000_000)  # A Pico starts in 2021.

    def ticks_ms():
        return wires.now_us // 1000

    def sleep_ms(ms):  # noqa: N805
        wires.now_us += 1000 * ms

    def sleep(seconds):  # noqa: N805
        wires.now_us += round(1e6 * seconds)


class VirtualPoll:
    """The port's own poll, but a wait that nothing ends passes on the virtual clock."""

    def __init__(self):
        self._real = select.poll()
        self.register, self.poll = self._real.register, self._real.poll

    def ipoll(self, wait_ms):
        ready = self._real.poll(0)
        if not ready:
            VirtualTime.sleep_ms(wait_ms)
        return ready


class VirtualSelect:
    POLLIN, POLLOUT, poll = select.POLLIN, select.POLLOUT, VirtualPoll


def connect(address):
    """For boot.py, before the firmware is imported."""
    wires.connect(address)
    sys.modules.update(machine=Machine, time=VirtualTime, select=VirtualSelect)
