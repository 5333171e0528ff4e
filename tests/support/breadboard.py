"""The virtual board, wired to the emulator's models of chips, a button and an LED.

tests/board/peripherals.py is the board's end of the wires.
"""

import socket
import socketserver
import struct
import sys
import tempfile
import threading
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np

from emulator.lis3dh import Lis3dh
from emulator.spi import Port
from pacini.deploy.boards import find_board
from pacini.deploy.wiring import native_input, wire
from pacini.device.ports import connect
from pacini.device.repl import borrowed
from pacini.device.virtual import virtual_board

SDA, SCL, BUTTON, LED = "4", "5", "15", "25"
CS, SPI_PINS = "17", "sck=18,mosi=19,miso=16,cs=17"
BOARD_FILE = f"""
title = "breadboard"
clock_mhz = 2000
heap_kb = 1000
panel = {{ button = {BUTTON}, led = {LED} }}
sensors.lis3dh = {{ sda = {SDA}, scl = {SCL} }}
sensors.i2s = {{ sck = 10, ws = 11, sd = 12 }}
"""
_BYTE_US = 23  # as in peripherals.py
_PERIPHERALS = Path(__file__).parents[1] / "board" / "peripherals.py"


class _OnSpi:
    def __init__(self, model):
        self.model, self.port, self.idle = model, Port(model), 0

    def exchange(self, pins, sent):
        answers = (
            map(self.port.exchange, sent) if pins == ("18", "19", "16") else [None] * len(sent)
        )
        return bytes(self.idle if byte is None else byte for byte in answers)


class Breadboard:
    """What is wired to the board. Change it only while the board waits at its REPL."""

    def __init__(self, port, board_file):
        self.port, self.board_file = port, board_file
        self.now_us = 0  # of the virtual clock, which the board also moves
        self.clear()

    @property
    def now_s(self):
        return self.now_us / 1e6

    def clear(self):
        self.chip = None  # on the I2C bus: an emulator.i2c.Target
        self.spi_chip = None  # It has `exchange(pins, sent)`, which returns as many bytes.
        self.sda, self.scl = SDA, SCL  # where the chip is wired
        self.pull_ups = True  # they are on the chip's board
        self.supply = None  # a pin that powers the chip, if it has no supply of its own
        self.interrupt = None  # the pin that the chip's own is wired to
        self.grounded, self.driven_high = set(), set()  # pins
        self.pressed = False
        self.led = []  # each level that it changed to
        self.sound = np.zeros(1)  # in 16-bit counts, played in a loop
        self.sound_sent = self.sound_to_drop = 0

    def fit(self, model, frames, address=None, clock_error=0.0):
        """Put a chip on the bus. Each sample is the next frame: g, then degrees a second."""
        address = address or model.addresses[0]
        self.chip = model(lambda: self.now_s, model.playback_of(frames), address, clock_error)
        self.now_us += 5_000 + round(model.boot_s * 1e6)
        return self.chip

    def fit_on_spi(self, model, frames):
        """As `fit`, but on the pins of SPI_PINS."""
        self.spi_chip, self.chip = _OnSpi(self.fit(model, frames)), None
        return self.spi_chip.model

    def fit_lis3dh(self, frames_g, address=0x18, clock_error=0.0):
        return self.fit(Lis3dh, frames_g, address, clock_error)

    @contextmanager
    def repl(self):
        with connect(self.port) as transport, borrowed(transport) as repl:
            yield repl

    def answer(self, now_us, question, *arguments):
        self.now_us = max(self.now_us, int(now_us))
        answer = getattr(self, f"_{question}")(*arguments)
        return f"{self.now_us} {answer}"

    def _clock(self):
        return self.now_us

    def _level(self, pin, pulled_up):
        if pin in self.grounded or (pin == BUTTON and self.pressed):
            return 0
        if pin == self.interrupt and self._powered:
            self.chip.catch_up()
            return int(bool(self.chip.interrupt))
        return 1 if pin in (self.sda, self.scl) and self._powered and self.pull_ups else pulled_up

    @property
    def _powered(self):
        return self.chip and (not self.supply or self.supply in self.driven_high)

    def _reaches(self, sda, scl):
        return self._powered and (sda, scl) == (self.sda, self.scl) and not self.grounded

    def _scan(self, sda, scl):
        reached = range(0x08, 0x78) if self._reaches(sda, scl) else ()
        return bytes(address for address in reached if self.chip.select(address)).hex()

    def _drive(self, pin, level):
        has_changed = (pin in self.driven_high) != (level == "1")
        (self.driven_high.add if level == "1" else self.driven_high.discard)(pin)
        if pin == CS and isinstance(self.spi_chip, _OnSpi):
            self.spi_chip.port.select(level == "0")
        if pin == LED and has_changed:
            self.led.append(level == "1")

    def _i2c(self, sda, scl, address, sent, wanted):
        """The board asks once the transfer's time has passed, but a FIFO drains from its start."""
        burst_us = _BYTE_US * int(wanted)
        self.now_us -= burst_us
        answer = self._transfer(sda, scl, address, sent, wanted)
        self.now_us += burst_us
        return answer

    def _transfer(self, sda, scl, address, sent, wanted):
        chip, address = self.chip, int(address)
        heard = self._reaches(sda, scl) and chip.select(address)
        if not (heard and all(map(chip.write, bytes.fromhex(sent))) and chip.select(address)):
            return "nack"
        return bytes(chip.read() for _ in range(int(wanted))).hex()

    def _spi(self, sck, mosi, miso, sent):
        if not self.spi_chip:
            return bytes(len(sent) // 2).hex()
        return self.spi_chip.exchange((sck, mosi, miso), bytes.fromhex(sent)).hex()

    def _i2s(self, frames):
        dropped = min(int(frames), self.sound_to_drop)
        at = np.arange(self.sound_sent + dropped, self.sound_sent + int(frames))
        self.sound_sent += int(frames)
        self.sound_to_drop -= dropped
        return self.sound[at % len(self.sound)].astype("<i2").tobytes().hex()


class _Wires(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # a soft reset ends the board's process
            for line in self.rfile:
                number, *question = line.decode().split()
                self.wfile.write(f"{number} {self.server.breadboard.answer(*question)}\n".encode())


@contextmanager
def breadboard(folder):
    """A board with no Pacini on it, and a main.py of its own that does nothing."""
    (folder / "breadboard.toml").write_text(BOARD_FILE)
    with ExitStack() as stack:
        path = stack.enter_context(tempfile.TemporaryDirectory()) + "/wires"  # it must be short
        server = stack.enter_context(socketserver.UnixStreamServer(path, _Wires))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        stack.callback(server.shutdown)
        port = stack.enter_context(virtual_board(folder / "board"))
        server.breadboard = wired = Breadboard(port, folder / "breadboard.toml")
        with wired.repl() as repl:
            repl.write("peripherals.py", _PERIPHERALS.read_bytes())
            repl.write("main.py", b"pass\n")
            boot = f"import peripherals; peripherals.connect({_sockaddr(path)!r})\n"
            repl.write("boot.py", boot.encode())
        yield wired


def _sockaddr(path):
    """MicroPython takes the C structure, which starts with its length on macOS."""
    if sys.platform == "darwin":
        return bytes([len(path) + 3, socket.AF_UNIX]) + path.encode() + b"\0"
    return struct.pack("H", socket.AF_UNIX) + path.encode() + b"\0"


class Sampling:
    """The firmware's sampler on one sensor, in that sensor's own unit."""

    def __init__(self, repl, wiring):
        self.repl = repl
        repl.run(_SAMPLING % {"wiring": wiring})

    def run(self, ms):
        """The values and the events that come in this time."""
        return self.repl.value(f"run({ms})")

    def stall(self, ms):
        self.repl.run(f"time.sleep_ms({ms})")

    @property
    def status(self):
        return self.repl.value("sampler.sources[0].health()")


_SAMPLING = """
import time
from pacini_fw.service import Sampler
values, events = [], []
take = lambda counts, at, end, _: values.extend(counts[at:end])
sampler = Sampler([%(wiring)r], take, lambda _: None, events.append)

def run(ms):
    del values[:], events[:]
    end = time.ticks_ms() + ms
    while time.ticks_ms() < end:
        time.sleep_ms(sampler.nap_ms())
        sampler.poll()
    return values, events
"""


@contextmanager
def sampling(wired, sensor, rate_hz=None, **settings):
    board = find_board(str(wired.board_file))
    pins = board.sensors[sensor].model_copy(update=settings)
    board = board.model_copy(update={"sensors": {sensor: pins}})
    (wiring,) = wire([native_input(sensor, rate_hz, 1)], board, [sensor])
    with wired.repl() as repl:
        yield Sampling(repl, wiring)


def ramp(frames=1000):
    """Distinct frames in digits, short of a 10-bit sensor's limits."""
    at = np.arange(frames)
    return np.column_stack([at - 500, 500 - at, at * 37 % 1001 - 500])


def is_run_of(values, frames):
    """Whether there are values, and they are consecutive frames of a loop of distinct ones."""
    values = np.reshape(values, (-1, frames.shape[1]))
    starts = np.flatnonzero((frames == values[0]).all(axis=1)) if len(values) else ()
    at = np.arange(len(values))
    return any(np.array_equal(values, frames[(start + at) % len(frames)]) for start in starts)
