"""Telling the user that a board's sensors clip, which otherwise shows only as unknown windows."""

import time
from contextlib import suppress

from ...device.link import Link, Message
from ...errors import PaciniError
from ...words import counted
from ..messages import print_notice
from ..output import note

ASK_EVERY_S = 2
_GROWTH = 10  # Clipping is reported again only once its count has grown by this factor.


class Clipping:
    """Follows how many samples a board has clipped, for output that has no live view."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._noted: dict[str, int] = {}  # This holds each sensor's count when it was last noted.
        self._hear(link.status, _GROWTH)
        self._asked_at = time.monotonic()

    def refresh(self) -> None:
        """Ask the board every so often how many samples it has clipped."""
        if time.monotonic() - self._asked_at < ASK_EVERY_S:
            return
        # `levels` is cheap for the board. `status`, which names the sensor, is not.
        if self._link.ask("levels", keep_news=True)["clipped"] != self.total:
            self._hear(self._link.ask("status", keep_news=True), _GROWTH)
        self._asked_at = time.monotonic()

    def close(self) -> None:
        """Note the final counts of samples that were clipped, or that were polled late."""
        if not (self.total or any("late" in sensor for sensor in self._link.status["sensors"])):
            return  # Asking would only delay the end, by a minute if the board has hung.
        with suppress(PaciniError, OSError):
            self._hear(status := self._link.ask("status"), growth=1)
            for sensor in (one for one in status["sensors"] if one.get("late")):
                print_notice(sensor | {"event": "late", "samples": sensor["late"]})

    def _hear(self, status: Message, growth: int) -> None:
        self.total = sum(sensor["clipped"] for sensor in status["sensors"])
        for sensor in status["sensors"]:
            name, count = sensor["sensor"], sensor["clipped"]
            if count > growth * self._noted.get(name, 0):
                self._noted[name] = count
                note(
                    f"The {name} has clipped {counted(count, 'sample')} since the board started. "
                    "If results suffer, give it a wider range or less gain."
                )
