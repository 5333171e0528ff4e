"""Taking raw samples from a board."""

import base64
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacini_fw import limits

from ..compiler.bundle import PACKAGE
from ..deploy import wiring
from ..deploy.boards import Board
from ..deploy.noise import recorder_of
from ..errors import PaciniError
from ..recordings.clips import Input
from ..recordings.writing import write_take
from . import detect
from .link import Link, Message
from .repl import Repl

_SILENCE_S = 30
_STOPPING_S = 0.3  # A board ends its stream within this time.
_BYTES_A_SAMPLE = 3.5  # This counts a sample's base64, and its share of the rest of the line.
_SHORTEST_PIECE_S = 2  # A shorter piece between two gaps would not hold a window.


@dataclass
class Track:
    """One sensor's samples with no gap among them, and the board's time as it read each chunk."""

    wanted: Input
    has_own_clock: bool
    chunks: list[NDArray[np.int16]] = field(default_factory=list)
    times_ms: list[int] = field(default_factory=list)
    frames: int = 0

    def add(self, ms: int, data: str) -> None:
        """Keep a chunk, given in base64, that the board read at the time `ms`."""
        chunk = np.frombuffer(base64.b64decode(data), "<i2").astype(np.int16)
        self.chunks.append(chunk.reshape(-1, len(self.wanted.channels)))
        self.times_ms.append(ms)
        self.frames += len(self.chunks[-1])

    def rate_hz(self, quick: bool = False) -> float:
        """The rate as measured, if the sensor has its own clock and has run for a second.

        Otherwise it is the nominal rate. The `quick` measure uses only the first and last times.
        """
        times = self.times_ms
        if len(times) < 2 or times[-1] - times[0] < 1000 or not self.has_own_clock:
            return self.wanted.rate_hz
        if quick:
            return 1000 * (self.frames - len(self.chunks[0])) / (times[-1] - times[0])
        frames_so_far = np.cumsum([len(chunk) for chunk in self.chunks])
        return round(1000 * float(np.polyfit(times, frames_so_far, 1)[0]), 2)


class Capture:
    """Samples from the sensors that the user's --sensor, --rate and --columns ask for.

    Each gap starts another of its `pieces`, which have a Track for each sensor.
    """

    def __init__(
        self,
        repl: Repl,
        board: Board,
        sensor: str | None,
        rate: float | None,
        columns: Sequence[str],
    ) -> None:
        self.news = list[str]()
        if wiring.leaves_chip_open(sensor):
            board, self.news = detect.fitted(repl, board, must_answer=True)
        names = wiring.sensor_names(sensor, board) if sensor else list(board.sensors)[:1]
        if not names:
            raise PaciniError(f"The {board.title} has no sensor to record. See `pacini boards`.")
        inputs = [wiring.native_input(name, rate, 1, board) for name in names]
        inputs = wiring.with_only(inputs, columns)
        self._is_quick = needs_fast_line(inputs, board)
        self._repl, self.board, self.wirings = repl, board, wiring.wire(inputs, board, names)
        clocks = (one.sensor.own_clock for one in self.wirings)
        self.pieces = [list(map(Track, inputs, clocks))]

    @property
    def seconds(self) -> float:
        """How long all the pieces last together."""
        return sum(map(_seconds_of, self.pieces))

    def run(self, seconds: float, watch: Callable[[Message], None]) -> None:
        """Record, and show `watch` each message. Whatever ends this, the pieces can be saved."""
        if self.board.native_kb:  # A full heap would grow into the memory that the drivers need.
            self._repl.enter()
        name = "stream_quickly" if self._is_quick else "stream"
        self._repl.run(f"from {PACKAGE}.service import {name}; _wirings = {self.wirings!a}")
        self._repl.start(f"{name}(_wirings)")
        link, serial = Link(self._repl.transport.serial), self._repl.transport.serial
        with _on_fast_line(link, serial) if self._is_quick else nullcontext():
            self._gather(link, seconds, watch)

    def _gather(self, link: Link, seconds: float, watch: Callable[[Message], None]) -> None:
        line = 0
        while self.seconds < seconds:
            message, piece = next(link.messages(_SILENCE_S)), self.pieces[-1]
            if message.get("event") == "unplugged":
                raise PaciniError(
                    f"The {message['sensor']} is not working: {message['problem']}. "
                    "`pacini check` says why."
                )
            # The board numbers its lines, so that one that is lost on the cable is noticed.
            if is_out_of_turn := message.get("line") != line:
                watch({"event": "lost", "sensor": "cable", "samples": "some"})
            if (is_out_of_turn or "event" in message) and any(track.frames for track in piece):
                self.pieces.append([Track(track.wanted, track.has_own_clock) for track in piece])
            line = message.get("line", line) + 1
            if "data" in message:
                self.pieces[-1][message["sensor"]].add(message["ms"], message["data"])
            watch(message)

    def save(self, folder: Path, tell: Callable[[str], None]) -> list[dict[str, object]]:
        """Write the longest piece, and each other that would hold a window. Lists the files."""
        pieces, saved = self.pieces, list[dict[str, object]]()
        longest = max(pieces, key=_seconds_of)
        kept = [one for one in pieces if _seconds_of(one) >= _SHORTEST_PIECE_S or one is longest]
        if (count := len(pieces)) > 1:
            tell(f"Gaps split the recording in {count}; {len(kept)} were long enough to keep.")
        for piece in filter(_seconds_of, kept):
            parts = [(one.wanted.channels, one.rate_hz(), np.vstack(one.chunks)) for one in piece]
            paths = write_take(folder, parts, recorder_of(self.wirings, self.board))
            for path, (_, rate_hz, frames) in zip(paths, parts, strict=True):
                seconds = len(frames) / rate_hz
                saved.append({"path": str(path), "seconds": seconds, "rate_hz": rate_hz})
        return saved


def _seconds_of(piece: list[Track]) -> float:
    """The time for which every sensor has delivered samples."""
    return min(track.frames / track.rate_hz(quick=True) for track in piece)


def needs_fast_line(inputs: Sequence[Input], board: Board) -> bool:
    """Whether an ESP32's serial line must be made faster. Raises PaciniError if no line will do."""
    needed = _BYTES_A_SAMPLE * sum(one.rate_hz * len(one.channels) for one in inputs)
    if not (usual := board.serial_bytes_per_s) or needed <= usual:
        return False
    has_fast_line = board.gpio.chip in ("esp32", "esp32s3", "esp32c3")
    most = usual * limits.FAST_BAUD // limits.USUAL_BAUD if has_fast_line else usual
    if needed > most:
        raise PaciniError(
            f"That is {needed:.0f} bytes a second, and the {board.title}'s serial port carries "
            f"{most}. Use a lower --rate or fewer --columns, or record on a Pico."
        )
    return True


@contextmanager
def _on_fast_line(link: Link, serial: Any) -> Iterator[None]:
    """Follow the board's `stream_quickly` to the fast line, and afterwards bring both back."""
    next(link.messages(_SILENCE_S))
    serial.baudrate = limits.FAST_BAUD
    try:
        yield
    finally:
        with suppress(OSError):  # An unplugged board starts again at the usual speed.
            serial.write(b" ")
            serial.flush()
            time.sleep(_STOPPING_S)
            serial.baudrate = limits.USUAL_BAUD
