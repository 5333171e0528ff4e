"""Telling the user that a board's sensors clip, which otherwise shows only as unknown windows."""

import time
from collections.abc import Iterator

from ..device.link import Link, Message
from ..words import counted
from .output import note

ASK_EVERY_S = 2
_GROWTH = 10  # A sensor that goes on clipping is noted again at this many times its last count.


def clipped_in(status: Message) -> int:
    """How many samples all the sensors in a board's status have clipped."""
    return sum(sensor.get("clipped", 0) for sensor in status.get("sensors", ()))


class Clipping:
    """Follows how many samples a board has clipped, for output that has no live view."""

    def __init__(self, link: Link, status: Message) -> None:
        self._link = link
        self.total = 0
        self._noted: dict[str, int] = {}  # The count that was last noted, by sensor.
        self._hear(status, _GROWTH)
        self._asked_at = time.monotonic()

    def refresh(self) -> Iterator[Message]:
        """Ask the board, if that is due. Yields the results that come meanwhile."""
        if time.monotonic() - self._asked_at < ASK_EVERY_S:
            return
        # The status names the sensor, but costs the board more than the levels do. Older
        # firmware has no count in its levels.
        levels = yield from self._link.exchange("levels")
        if levels.get("clipped") != self.total:
            self._hear((yield from self._link.exchange("status")), _GROWTH)
        self._asked_at = time.monotonic()

    def finish(self, status: Message) -> None:
        """Note the count in the last status, for each sensor whose count has risen."""
        self._hear(status, growth=1)

    def added_to(self, message: Message) -> Message:
        """A result with the count as `clipped`, once there is any. Events stay as they are."""
        is_wanted = self.total and "event" not in message
        return message | {"clipped": self.total} if is_wanted else message

    def _hear(self, status: Message, growth: int) -> None:
        self.total = clipped_in(status)
        for sensor in status["sensors"]:
            name, count = sensor["sensor"], sensor.get("clipped", 0)
            if count > growth * self._noted.get(name, 0):
                self._noted[name] = count
                note(
                    f"The {name} has clipped {counted(count, 'sample')} since the board started. "
                    "If results suffer, give it a wider range or less gain."
                )
