"""What an I2S microphone such as the INMP441 does, however it is read."""

from ..kernels import convert
from .driver import Driver

_WAKING_FRAMES = (1 << 18) // 64  # The microphone is ready after 2^18 clocks, at 64 a frame.
_DEAD_FRAMES = 256  # A live microphone's own noise changes its output far sooner than this.
WARM_UP_FRAMES = _WAKING_FRAMES + _DEAD_FRAMES


class DataLine:
    """I2S has no acknowledgement: a missing microphone shows only as a line that never moves."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self.reset()

    def reset(self) -> None:
        """Start again, and give the microphone time to wake before its line can count as dead."""
        self._frames_to_doubt = WARM_UP_FRAMES

    def check(self, frames: int) -> None:
        """Look at the frames that the driver has just read. Raises OSError if the line is dead."""
        driver = self._driver
        idle = convert.idle_tail(driver.raw, driver.first, frames, driver.wrap)
        self._frames_to_doubt -= frames
        if idle < frames:
            self._frames_to_doubt = max(self._frames_to_doubt, _DEAD_FRAMES - idle)
        if self._frames_to_doubt <= 0:
            raise OSError("its data line does not move")
