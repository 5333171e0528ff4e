"""Reading command lines and answering them. A board holds this only while lines come."""

from .. import limits
from ..runtimes import runtime
from .terminal import Terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .board import BoardPacini
    from .commands import Commands
    from .console import Console

# Once the port has taken nothing for this long, the rest of a line is left for a later turn.
_LIVE_PATIENCE_MS = 20
_REPLAY_PATIENCE_MS = 5000


class LineReader:
    """Gathers the bytes that come to a terminal into lines."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._line, self.length = bytearray(limits.LONGEST_LINE + 1), 0

    def read(self) -> "bytes | None":
        """A whole line, if one has come and the last answer has gone.

        A line that is too long is cut to one byte more than the longest.
        """
        terminal = self._terminal
        if terminal.holds_answer and terminal.unsent:
            return None
        while (byte := terminal.serial.read_byte(0)) >= 0:
            if byte in b"\r\n":
                length, self.length = self.length, 0
                if length:
                    terminal.heard_at = runtime.ticks_ms()
                    return bytes(self._line[:length])
            elif byte in b"\b\x7f":
                self.length = max(0, self.length - 1)
            elif self.length <= limits.LONGEST_LINE:
                self._line[self.length] = byte
                self.length += 1
        return None


class Answerer:
    """Has `commands` obey each line that comes to the console, and sends the answer."""

    def __init__(self, pacini: "BoardPacini", console: "Console") -> None:
        self._pacini, self._console, self._terminal = pacini, console, console.terminal
        self._reader = LineReader(console.terminal)
        self.commands: Commands | None = None

    def load_commands(self) -> "Commands":
        """The `commands`, which are loaded at their first use. May raise MemoryError."""
        if not self.commands:
            from .commands import Commands

            self.commands = Commands(self._pacini, self._terminal)
        return self.commands

    def attend(self) -> None:
        """Read what has come, and answer it if it ends a line."""
        if line := self._reader.read():
            self._console.garbage += 1
            self._pacini.attend()  # Loading this module may have kept the sensors waiting.
            try:
                commands = self.load_commands()
                self._pacini.attend()
                self._reply(commands.obey(line))
            except MemoryError:
                self._reply({"error": "there is no memory for that"})

    def is_done(self) -> bool:
        """End any abandoned replay, and say whether the commands can leave the heap for now."""
        pacini = self._pacini
        if self.commands and not pacini.listening:
            self.commands.end_abandoned_replay()
        if pacini.loads_ahead or pacini.is_replaying or self._reader.length:
            return False
        return runtime.since_ms(self._terminal.heard_at) > limits.ABANDONED_MS

    def _reply(self, reply: object) -> None:
        pacini, console = self._pacini, self._console
        pacini.attend()
        # Results and notices go first, so the answer to `data` tells the host that it has them all.
        while not pacini.listening and (pacini.pipeline.decisions.waiting or pacini.events):
            if console.callbacks:
                console.garbage += console.callbacks.hand_over()
            if not self._finish_line(_REPLAY_PATIENCE_MS):
                break
            console.offer_news()
        self._terminal.answer(reply)
        # Send the whole answer at once, or a callback's `print` could land in the middle of it.
        if console.callbacks:
            self._finish_line(_LIVE_PATIENCE_MS)

    def _finish_line(self, patience_ms: int) -> bool:
        """Send the rest of the line on offer, and read the sensors between its pieces.

        Returns False, with the rest still queued, once the port has taken nothing for that long.
        """
        moved_at = runtime.ticks_ms()
        while not self._terminal.drained():
            if self._terminal.is_sending:
                moved_at = runtime.ticks_ms()
            elif runtime.since_ms(moved_at) > patience_ms:
                return False
            else:
                runtime.sleep_ms(1)
            self._pacini.attend()
        return True
