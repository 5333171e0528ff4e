"""The host's end of the board's line protocol."""

import base64
import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from serial import Serial

from pacini_fw import limits

from ..errors import PaciniError
from ..recordings.clips import Clip

Message = dict[str, Any]

ANSWER_S = 60
_GREETING_S = 2
_PATIENCE_S = 20
_GLANCE_S = 0.005
_PROMPTS = (b">>> ", b"\x04>")  # A program that ends in the raw REPL leaves the second prompt.
# Base64 takes four characters for three bytes, and 16 of a line are left for the command.
_CHUNK_BYTES = (limits.LONGEST_LINE - 16) * 3 // 4
FLASH_AGAIN = (
    "The board has another release of Pacini. Flash its model again, which keeps its examples."
)


class SilenceError(PaciniError):
    """The board sent no line in time."""


class Link:
    """Sends commands to a board that runs Pacini, and reads its answers, results and notices."""

    def __init__(self, serial: Serial) -> None:
        self._serial = serial
        self._unread = bytearray()
        self._chatter = ""  # This is the last line that was not JSON, such as an exception.
        self.status: Message = {}  # This is the board's answer to `greet`.
        self._kept: list[Message] = []  # `ask` keeps results here, for `live` or `replay` to yield.
        # `live` and `replay` call this between their own commands, so that it may `ask` too.
        self.errand: Callable[[], None] = lambda: None

    def greet(self, patience_s: float = _PATIENCE_S) -> Message:
        """Get the board's status, and give its journal the time.

        A board at its REPL is restarted, and a busy one is awaited.
        """
        began, restarted, left_raw = time.monotonic(), False, False
        while (waited_s := time.monotonic() - began) < patience_s:
            with suppress(SilenceError):
                # The first carriage return ends any half-typed line.
                self._serial.write(b"\rstatus\r")
                # Ask less and less often, since a board that is starting will answer every request.
                within_s = max(_GREETING_S, min(waited_s, patience_s - waited_s))
                self.status = next(m for m in self.messages(within_s) if m.get("ok") == "status")
                if "not_healthy" not in self.status:  # Releases before 0.3 lack this key.
                    raise PaciniError(FLASH_AGAIN)
                # Wait for a different command's answer, to discard any repeated `status` answers.
                self._serial.write(b"features off\r")
                next(m for m in self.messages(ANSWER_S) if m.get("ok") == "features")
                if "clock" in (self.status.get("journal") or {}):
                    self.ask(f"clock {round(time.time())}")
                return self.status
            if not self._unread.endswith(b">>> "):
                if not left_raw:
                    self._serial.write(b"\x02")  # Ctrl-B leaves the raw REPL.
                left_raw = True
            elif restarted:
                break
            else:
                self._serial.write(b"\x04")  # Ctrl-D restarts the board.
                self._unread.clear()
                restarted = True
        raise PaciniError(
            "Pacini is not running on the board. Put a model on it with `pacini flash MODEL`; "
            "a main program of your own must call `pacini.run()`."
            + (f" The board last said: {self.last_error!r}" if self.last_error else "")
        )

    def peek(self, patience_s: float) -> Message | None:
        """The board's status; or None if Pacini does not answer. Nothing is restarted."""
        self._serial.write(b"\rstatus\r")
        deadline = time.monotonic() + patience_s
        while time.monotonic() < deadline and not self._unread.endswith(_PROMPTS):
            if not self._serial.in_waiting:
                time.sleep(_GLANCE_S)
            self._unread += self._serial.read(self._serial.in_waiting)
            while b"\n" in self._unread:
                message = self._message_in(self._line(deadline))
                if message and message.get("ok") == "status":
                    return message
                if message and "no memory" in message.get("error", ""):
                    self._chatter = f"Error: {message['error']}"
                    return None
        return None

    @property
    def last_error(self) -> str:
        """The last exception that the board printed, if any."""
        return self._chatter if "Error" in self._chatter else ""

    def set_context(self, name: str | None) -> None:
        """Have the board use the named context's tree; with None, it recognises the context."""
        self.ask("context " + ("auto" if name is None else json.dumps(name, ensure_ascii=False)))

    def ask(self, command: str, keep_news: bool = False) -> Message:
        """The answer to a command. Results and notices before it are dropped, unless kept."""
        self._serial.write(command.encode() + b"\r")
        for message in self.messages(ANSWER_S):
            if "error" in message:
                raise PaciniError(f"The board refused `{command[:30]}`: {message['error']}.")
            if message.get("ok") == command.split()[0]:
                break
            if keep_news and _is_news(message):
                self._kept.append(message)
        return message

    def live(self, quiet_s: float = 5) -> Iterator[Message]:
        """Yield results and notices for ever, and an empty message after each `quiet_s` of none."""
        while True:
            while kept := self._catch_up():
                yield from kept
            try:
                if _is_news(message := next(self.messages(quiet_s))):
                    yield message
            except SilenceError:  # A board may report only changes, so see whether it is alive.
                self.ask("levels", keep_news=True)
                self._kept.append({})

    def replay(self, clip: Clip, first: str = "", last: str = "") -> Iterator[Message]:
        """Feed the board a clip, from fresh state, and yield its results and notices.

        The command `first` is sent before the samples, and `last` after them.
        """
        self.ask("replay on")
        if first:
            self.ask(first)
        for sensor, frames in clip.chunks():
            step = _CHUNK_BYTES // frames[0].nbytes
            for at in range(0, len(frames), step):
                chunk = frames[at : at + step].astype("<i2")
                text = base64.b64encode(chunk.tobytes()).decode()
                if self.ask(f"data {sensor} {text}", keep_news=True)["counts"] != chunk.size:
                    raise PaciniError("Samples were lost on the way to the board. Try again.")
            yield from self._catch_up()
        if last:
            self.ask(last, keep_news=True)
        yield from self._catch_up()
        self.ask("replay off")

    def _catch_up(self) -> list[Message]:
        self.errand()
        kept, self._kept = self._kept, []
        return kept

    def messages(self, within_s: float) -> Iterator[Message]:
        """Yield messages as they come. Raises SilenceError when the time is up."""
        deadline = time.monotonic() + within_s
        while True:
            if (message := self._message_in(self._line(deadline))) is not None:
                yield message

    def _message_in(self, line: str) -> Message | None:
        with suppress(ValueError):
            message = json.loads(line[line.find("{") :])  # CircuitPython may put a title first.
            if isinstance(message, dict):
                return message
        # A REPL answers `status` with a NameError, which must not hide the error that ended Pacini.
        if "'status'" not in line and ("Error" in line or not self._chatter):
            self._chatter = line.strip("\x04> \r\n")
        return None

    def _line(self, deadline: float) -> str:
        while b"\n" not in self._unread:
            if time.monotonic() > deadline:
                raise SilenceError(
                    "The board stopped answering. Reset it and try again."
                    + (f" It last said: {self.last_error!r}" if self.last_error else "")
                )
            self._unread += self._serial.read(self._serial.in_waiting or 1)
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="replace")


def _is_news(message: Message) -> bool:
    return "t" in message or "event" in message


def is_of_events(status: Message) -> bool:
    """Whether the board's job is events. Its status names no job, but only they set `rest_hops`."""
    return bool(status["streams"][0]["rest_hops"])
