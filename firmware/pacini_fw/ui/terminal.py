"""Lines over the serial port, without ever holding up the sensors."""

from io import StringIO
from json import dump

from ..result import write_value
from ..runtimes import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..arrays import Words
    from ..result import Result

LONGEST = 240  # bytes; an ESP32 buffers 260
_LOAD_TICKS = 4 * runtime.FINE_TICKS_A_SECOND
_TALK_MS = 200
_ENDING = b" " * (runtime.PACKET - 1) + b"\r\n"


class Terminal:
    """Reads and writes lines. The loop sleeps in `nap`, so it also knows how busy that is."""

    def __init__(self) -> None:
        self._serial = runtime.Serial()
        # Whether a byte comes in so many ms. Watching for one keeps the core awake.
        self.wait_for_input = self._serial.is_readable
        self._line = bytearray(LONGEST + 1)
        self._length = 0
        # Lines are written in place: finding room on the heap takes longer than classifying does.
        self._text: Any = StringIO()
        self._outgoing = bytearray()
        self._size = self.unsent = 0  # bytes of what is outgoing
        self._answering = False  # whether what is outgoing holds an answer
        self.is_sending = False  # whether the port is taking a line, and would take more now
        self.heard_at = runtime.ticks_ms()
        self._woke_at = runtime.fine_ticks()
        self._awake = self._passed = 0

    def is_talking(self) -> bool:
        """Whether a line has just come."""
        return runtime.since_ms(self.heard_at) < _TALK_MS

    def nap(self, sleep: "Callable[[int], object]", ms: int) -> None:
        """Have `sleep` pass up to that long, and keep count of the load."""
        woke_at = self._woke_at
        self._awake += runtime.fine_ticks() - woke_at & runtime.TICKS_MASK
        sleep(ms)
        self._woke_at = runtime.fine_ticks()
        self._passed += self._woke_at - woke_at & runtime.TICKS_MASK
        if self._passed > _LOAD_TICKS:
            self._awake, self._passed = self._awake >> 1, self._passed >> 1

    def read(self) -> "bytes | None":
        """A whole line, if one has come and the last answer has gone.

        One that is too long is cut to one byte more than LONGEST.
        """
        while not (self._answering and self.unsent) and (byte := self._serial.read_byte(0)) >= 0:
            if byte in b"\r\n":
                length, self._length = self._length, 0
                if length:
                    self.heard_at = runtime.ticks_ms()
                    return bytes(self._line[:length])
            elif byte in b"\b\x7f":
                self._length = max(0, self._length - 1)
            elif self._length <= LONGEST:
                self._line[self._length] = byte
                self._length += 1
        return None

    def drained(self) -> bool:
        """Send what the port will take now of the line on offer. True once it has all gone."""
        if self.unsent:
            at = self._size - self.unsent
            sent = self._serial.write_some(self._outgoing, at, self._size) - at
            self.unsent -= sent
            self.is_sending = bool(sent and self.unsent)
        return not self.unsent

    def offer(self, message: object) -> None:
        """Queue a line of JSON that perhaps nobody reads, after what is left of the one before."""
        self._text.seek(0)
        self._text.write(self._outgoing, self._size - self.unsent, self.unsent)
        dump(message, self._text)
        self._send_text()

    def offer_result(self, result: "Result", features: "Words | None") -> None:
        """Queue a result, with any features. The line before must have drained."""
        text = self._text
        text.seek(0)
        result.write_keys(text)
        if features is not None:
            write_value(text, ', "features": ', list(features))
        text.write("}")
        self._send_text()

    def answer(self, message: object) -> None:
        """Queue a line that somebody waits for. No command is read until it has gone."""
        self.offer(message)
        self._answering = True

    def finish(self, patience_ms: int, meanwhile: "Callable[[], None]") -> bool:
        """Send the rest of the line on offer, and call `meanwhile` between its pieces.

        Returns False, with the rest still queued, once the port has taken nothing for that long.
        """
        moved_at = runtime.ticks_ms()
        while not self.drained():
            if self.is_sending:
                moved_at = runtime.ticks_ms()
            elif runtime.since_ms(moved_at) > patience_ms:
                return False
            else:
                runtime.sleep_ms(1)
            meanwhile()
        return True

    def busy_share(self) -> float:
        """The share of the last few seconds spent awake."""
        return self._awake / max(1, self._passed)

    def _send_text(self) -> None:
        text = self._text
        # Without as many of its spaces as it takes for the line to fill whole packets.
        text.write(_ENDING, (text.seek(0, 1) + 1) % runtime.PACKET, len(_ENDING))
        size = text.seek(0, 1)
        if size > len(self._outgoing):
            self._outgoing = bytearray(size)
        text.seek(0)
        text.readinto(self._outgoing)
        self._size = self.unsent = size
        self._answering = False
