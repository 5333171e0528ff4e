"""What the chips that have both an accelerometer and a gyroscope share."""

from ..arrays import Shorts
from .driver import OVERRUN, ChipDriver, Wiring


def bursts(values: Shorts, step: int, most: int) -> "list[memoryview]":
    """Views of the first 0 to `most` steps of `values`, since slicing during a read allocates."""
    return [memoryview(values)[: step * count] for count in range(most + 1)]


class ImuDriver(ChipDriver):
    """A frame holds three values from the accelerometer, the gyroscope or both, as is needed."""

    survives_overrun = True  # A restart would cost the gyroscope a tenth of a second.
    gyroscope_first = False

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self.accelerometer_axes = self.used_places() & 7  # Bits 0 to 2 stand for x, y and z.
        self.gyroscope_axes = self.used_places() >> 3
        self.width = 6 if self.accelerometer_axes and self.gyroscope_axes else 3

    def position(self, place: int) -> int:
        return (place + 3 if self.gyroscope_first else place) % self.width

    def overrun(self) -> int:
        """Empty the FIFO, whose oldest frame may be partly overwritten, and return OVERRUN."""
        self.empty_fifo()
        return OVERRUN

    def empty_fifo(self) -> None:
        """Drop the FIFO's contents, and collect again from the next whole frame."""
        raise NotImplementedError
