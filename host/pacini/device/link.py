"""The host's end of the board's line protocol."""

import base64
import json
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Any

from serial import Serial

from ..errors import PaciniError
from ..frontend import Channel
from ..recordings.conform import Clip, Input

Message = dict[str, Any]

ANSWER_S = 15
_GREETING_S = 2
_GREETINGS = 4
_CHUNK_BYTES = 168  # as base64, with its command, within the board's longest line


class SilenceError(PaciniError):
    pass


class Link:
    def __init__(self, serial: Serial) -> None:
        self._serial = serial
        self._unread = bytearray()
        self._chatter = ""  # the last line that was not a message, such as an exception

    def greet(self) -> Message:
        """The board's status. A board left at its REPL is restarted; a busy one is let be."""
        for attempt in range(_GREETINGS):
            with suppress(SilenceError):
                # The first return ends any half-typed line.
                self._serial.write(b"\rstatus\r")
                return next(m for m in self.messages(_GREETING_S) if m.get("ok") == "status")
            if self._unread.endswith(b">>> "):
                if attempt > 1:
                    break
                self._serial.write(b"\x04")
                self._unread.clear()
            else:
                self._serial.write(b"\x02")  # leaves the raw REPL, should it be there
        said = "" if "'status'" in self._chatter else self._chatter
        raise PaciniError(
            "Pacini is not running on the board. Put a model on it with `pacini flash MODEL`; "
            "a main.py of your own must call `pacini.run()`."
            + (f" The board last said: {said!r}" if "Error" in said else "")
        )

    def ask(self, command: str) -> Message:
        """The answer to a command. Results that come before it are passed over."""
        exchange = self.exchange(command)
        while True:
            try:
                next(exchange)
            except StopIteration as end:
                answer: Message = end.value
                return answer

    def exchange(self, command: str) -> Generator[Message, None, Message]:
        """Yields the results that come before a command's answer, and returns the answer."""
        self._serial.write(command.encode() + b"\r")
        for message in self.messages(ANSWER_S):
            if "error" in message:
                raise PaciniError(f"The board refused `{command[:30]}`: {message['error']}.")
            if message.get("ok") == command.split()[0]:
                break
            if "t" in message:
                yield message
        return message

    def replay(self, clip: Clip) -> Iterator[Message]:
        """The board's results for a clip, from fresh filter state."""
        self.ask("replay on")
        for sensor, frames in clip.chunks():
            step = _CHUNK_BYTES // frames[0].nbytes
            for at in range(0, len(frames), step):
                chunk = frames[at : at + step].astype("<i2")
                text = base64.b64encode(chunk.tobytes()).decode()
                answer = yield from self.exchange(f"data {sensor} {text}")
                if answer["counts"] != chunk.size:
                    raise PaciniError("Samples were lost on the way to the board. Try again.")
        self.ask("replay off")

    def messages(self, within_s: float) -> Iterator[Message]:
        """Messages as they come, until the time is up."""
        deadline = time.monotonic() + within_s
        while True:
            line = self._line(deadline)
            try:
                message = json.loads(line)
            except ValueError:
                message = None
            if isinstance(message, dict):
                yield message
            elif "Error" in line or not self._chatter:
                self._chatter = line.strip("\x04> \r\n")

    def _line(self, deadline: float) -> str:
        while b"\n" not in self._unread:
            if time.monotonic() > deadline:
                raise SilenceError(
                    "The board stopped answering. Reset it and try again."
                    + (f" It last said: {self._chatter!r}" if "Error" in self._chatter else "")
                )
            self._unread += self._serial.read(self._serial.in_waiting or 1)
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="replace")


def inputs_in(status: Message) -> list[Input]:
    """What the model on a board expects, from its status."""
    return [
        Input(
            tuple(
                Channel(name=name, unit=unit, scale_bits=bits)
                for name, unit, bits in zip(s["channels"], s["units"], s["scale_bits"], strict=True)
            ),
            s["rate_mhz"] / 1000,
            s["hop_frames"],
        )
        for s in status["streams"]
    ]
