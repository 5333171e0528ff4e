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

# The load is averaged over about this long.
_LOAD_TICKS = 4 * runtime.FINE_TICKS_A_SECOND
_ENDING = b" " * (runtime.PACKET - 1) + b"\r\n"


class Terminal:
    """Writes lines. The loop sleeps through `nap`, which measures how busy the board is."""

    def __init__(self) -> None:
        self.serial = runtime.Serial()
        # This tells whether a byte comes within so many ms. The core stays awake while it waits.
        self.wait_for_input = self.serial.is_readable
        # Lines are written in place: finding room on the heap takes longer than classifying does.
        self._text: Any = StringIO()
        self._outgoing = bytearray()
        self._size = self.unsent = 0  # Both count bytes of `_outgoing`.
        self.holds_answer = False
        self.is_sending = False  # This is True while the port is taking a line, piece by piece.
        self.heard_at = runtime.ticks_ms()
        self._woke_at = runtime.fine_ticks()
        self._awake = self._passed = 0

    def nap(self, sleep: "Callable[[int], object]", ms: int) -> None:
        """Call `sleep(ms)`, and record the time spent awake and asleep for `busy_share`."""
        woke_at = self._woke_at
        self._awake += runtime.fine_ticks() - woke_at & runtime.TICKS_MASK
        sleep(ms)
        self._woke_at = runtime.fine_ticks()
        self._passed += self._woke_at - woke_at & runtime.TICKS_MASK
        if self._passed > _LOAD_TICKS:
            self._awake, self._passed = self._awake >> 1, self._passed >> 1

    def drained(self) -> bool:
        """Send what the port will take now of the line on offer. True once it has all gone."""
        if self.unsent:
            at = self._size - self.unsent
            sent = self.serial.write_some(self._outgoing, at, self._size) - at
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
        self.holds_answer = True

    def busy_share(self) -> float:
        """The share of the last few seconds spent awake."""
        return self._awake / max(1, self._passed)

    def _send_text(self) -> None:
        text = self._text
        # The line ends with as many spaces as it takes to fill whole USB packets.
        text.write(_ENDING, (text.seek(0, 1) + 1) % runtime.PACKET, len(_ENDING))
        size = text.seek(0, 1)
        if size > len(self._outgoing):
            self._outgoing = bytearray(size)
        text.seek(0)
        text.readinto(self._outgoing)
        self._size = self.unsent = size
        self.holds_answer = False
