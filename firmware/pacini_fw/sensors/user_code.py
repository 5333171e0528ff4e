"""The code of a user's driver file, run so that all its faults become OSErrors with a text."""

import io
import sys

from ..runtimes import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FAULTS = (Exception, SystemExit)  # The user's code may raise anything. Only Ctrl-C is let through.
_LONGEST_TEXT = 160
_LINE = 'File "<string>", line '


class UserCode:
    """Runs the wiring's `source`, the text of its `file`. It has an I2C `bus` if it has `sda`."""

    def __init__(self, wiring: "dict[str, Any]") -> None:
        self._wiring = wiring
        self.bus = runtime.I2cBus(wiring) if "sda" in wiring else None
        self.names: dict[str, Any] = {}  # These are the globals that the file defines.
        self._given: tuple[object, ...] = ()  # The file's `stop` gets the bus that its `start` got.
        try:
            self._load()  # Compile the file's libraries early, before the model fills the heap.
        except FAULTS:
            pass  # `start` tries again, and reports the fault.

    def start(self, native: bool) -> "Any":
        """Return the result of the file's `start`. With `native`, pass it the runtime's I2C."""
        bus = self.bus
        try:
            self._load()
            if bus:
                bus.open()
            self._given = (bus.native if bus and native else bus,)
            settings = dict(self._wiring["settings"], rate_hz=self._wiring["rate_hz"])
            return self.names["start"](self._given[0], settings)
        except FAULTS as error:
            raise self.fault(error)

    def stop(self) -> None:
        """Call the file's `stop`, if it has one and `start` was called, and let the bus go."""
        given, self._given = self._given, ()
        try:
            if given and "stop" in self.names:
                self.names["stop"](*given)
        except FAULTS:
            pass  # A sensor that is unplugged cannot be told to stop.
        if self.bus:
            self.bus.close()

    def fault(self, error: BaseException) -> OSError:
        """An OSError that reports an exception of the user's code, with its text and line."""
        text = str(error)[:_LONGEST_TEXT]
        if isinstance(error, ImportError) and text.startswith("no module named "):
            tool = "circup" if sys.implementation.name == "circuitpython" else "mpremote mip"
            return self.complaint(
                f"needs {text[16:]}, which is not on the board. Install it with `{tool} install`, "
                "or copy it to lib/"
            )
        return self.complaint(f"raised {type(error).__name__}{_line_of(error)}: {text}")

    def complaint(self, text: str) -> OSError:
        """An OSError whose message is the file's name, followed by `text`."""
        return OSError(self._wiring["file"] + " " + text)

    def _load(self) -> None:
        if not self.names:
            names = {"__name__": "driver"}
            exec(self._wiring["source"], names)
            self.names = names


def _line_of(error: BaseException) -> str:
    """Such as " at line 7", for the last line of the user's file that the traceback names."""
    try:
        printed = io.StringIO()
        if sys.implementation.name == "circuitpython":
            __import__("traceback").print_exception(error, file=printed)
        else:
            sys.print_exception(error, printed)
        _, found, rest = printed.getvalue().rpartition(_LINE)
    except MemoryError:
        return ""
    return " at line " + rest.split()[0].rstrip(",") if found else ""
