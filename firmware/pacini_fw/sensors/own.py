"""A sensor with a buffer, read by the functions of a user's driver file."""

from ..arrays import shorts
from .driver import OVERRUN, Driver, Wiring
from .user_code import FAULTS, UserCode


class OwnDriver(Driver):
    """Trusts nothing that the user's `read` gives, since the kernels check no bounds."""

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self.width, self.capacity = wiring["width"], wiring["capacity"]
        self.raw = shorts(self.capacity * self.width)
        # The user's `read` gets a view, since it could shorten the array itself.
        self._values = memoryview(self.raw)
        self._code = UserCode(wiring)

    def start(self) -> None:
        self._code.start(native=False)

    def read(self, elapsed_ms: int) -> int:
        if self.is_late(elapsed_ms):
            return OVERRUN
        code = self._code
        try:
            frames = code.names["read"](code.bus, self._values)
        except FAULTS as error:
            raise code.fault(error)
        if type(frames) is not int or not OVERRUN <= frames <= self.capacity:
            found = frames if type(frames) is int else "a " + type(frames).__name__
            raise code.complaint(
                f"returned {found} from read. Return the number of frames, up to {self.capacity}"
            )
        return frames

    def stop(self) -> None:
        self._code.stop()


DRIVER = OwnDriver
