"""Sensors with no model: what `pacini record`, `pacini check` and the rate check of `flash` run."""

import binascii
import json

from .arrays import Shorts
from .runtimes import runtime
from .sensors.sampler import Sampler
from .sensors.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_TIMING_MS = 700  # A sensor's rate is timed over this long.
_PATIENCE_MS = 4000  # A sensor that has not given enough samples by then is given up.
_FEWEST_FRAMES = 24  # `listen` waits for this many frames, however slow the sensor is.
_MOST_BYTES = 2400  # `listen` returns at most this much of the newest samples.


def stream_quickly(wirings: "list[dict[str, Any]]") -> None:
    """Do what `stream` does, on an ESP32's fast line."""
    from .runtimes.fast_line import FastLine

    with FastLine() as line:
        stream(wirings, line.write)


def stream(wirings: "list[dict[str, Any]]", write: "Callable[[bytes], None] | None" = None) -> None:
    """Print every sample until a byte arrives."""
    serial, began = runtime.Serial(), runtime.ticks_ms()
    lines = 0

    def send(message: "dict[str, object]") -> None:
        nonlocal lines
        message["line"] = lines  # By these numbers the host notices a line that went missing.
        lines += 1
        (write or serial.write)(json.dumps(message).encode() + b"\r\n")

    def take(counts: Shorts, at: int, end: int, sensor: int) -> None:
        data = binascii.b2a_base64(bytes(counts[at:end])).decode().strip()
        message = {"sensor": sensor, "ms": runtime.since_ms(began), "data": data}
        if late := sampler.sources[sensor].driver.late:
            message["late"] = late
        send(message)

    sampler = Sampler(wirings, take, lambda _: send({"event": "resumed"}), send)
    try:
        while serial.read_byte(sampler.nap_ms()) in (-1, ord("\n")):
            sampler.poll()
    finally:
        sampler.stop()


def measure(wiring: "dict[str, Any]") -> "tuple[float | None, str | None]":
    """A sensor's measured rate and any problem. It is read nonstop, to time samples exactly."""
    source, began = Source(wiring, 0, lambda _: None), runtime.ticks_ms()
    flowing_at = began
    try:
        while not source.problem and runtime.since_ms(began) < _PATIENCE_MS:
            source.read(runtime.ticks_ms())
            source.empty()
            if source.driver.is_polled and not source.problem:
                runtime.sleep_ms(source.wait_ms())
            if not source.flowing:
                flowing_at = runtime.ticks_ms()
            elif runtime.since_ms(flowing_at) > _TIMING_MS:
                break
    finally:
        source.stop()
    return source.measured_hz(), source.problem


def listen(wiring: "dict[str, Any]") -> "tuple[dict[str, object], bytes]":
    """The sensor's status, and its newest counts in base64. The earliest may be unsettled."""
    kept, frames = [b""], [0]

    def take(counts: Shorts, at: int, end: int, _: int) -> None:
        width = 2 * source.channels
        kept[0] = (kept[0] + bytes(counts[at:end]))[-(_MOST_BYTES // width * width) :]
        frames[0] += (end - at) // source.channels

    sampler = Sampler([wiring], take, lambda _: None, lambda _: None)
    source = sampler.sources[0]
    began = flowing_at = runtime.ticks_ms()
    try:
        while not source.problem and runtime.since_ms(began) < _PATIENCE_MS:
            # Reading this often times each sample's arrival.
            runtime.sleep_ms(min(sampler.nap_ms(), 2))
            sampler.poll()
            if not frames[0]:
                flowing_at = runtime.ticks_ms()
            elif frames[0] >= _FEWEST_FRAMES and runtime.since_ms(flowing_at) > _TIMING_MS:
                break
    finally:
        sampler.stop()
    return source.health(), binascii.b2a_base64(kept[0])
