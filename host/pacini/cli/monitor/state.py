"""What the live view knows of a board."""

import time
from collections import deque

from ...device.link import Link, Message, is_of_events
from ..messages import notice_text
from .trend import LiveTrend

REFRESH_S = 0.5
_RECENT = 4


class BoardState:
    """A board's latest status, result and band levels, and what has happened lately."""

    def __init__(self, status: Message) -> None:
        self.status = status
        self.result: Message = {}
        self.levels: Message = {}
        self.recent: deque[tuple[float, str]] = deque(maxlen=_RECENT)  # Each has a time and a text.
        self.trend = LiveTrend()
        self.alarm_reason: str | None = None
        self._asked_at = -REFRESH_S
        self._is_status_stale = True

    @property
    def is_watching(self) -> bool:
        """Whether the board has an alarm that is on."""
        return bool(self.status["alarm"] and self.status["alarm"]["on"])

    def hear(self, message: Message) -> None:
        """Take in one result or notice from the board."""
        if "event" in message:
            if message["event"] == "alarm":
                self.alarm_reason = message.get("why")
            self.recent.append((self.result.get("t", 0), notice_text(message)))
            self._is_status_stale = True
            return
        last, self.result = self.result, message
        if message.get("anomaly") is not None:
            self.trend.add(message["t"], message["anomaly"])
        if not last or message["label"] != last["label"] or is_of_events(self.status):
            self.recent.append((message["t"], message["label"] or "unknown"))
        if any(message.get(key) != last.get(key) for key in ("context", "bands_on")):
            self._is_status_stale = True

    def refresh(self, link: Link) -> None:
        """Ask the board for its levels every so often, and for its status if that has changed."""
        if self._is_status_stale:
            self.status = link.ask("status", keep_news=True)
        if self._is_status_stale or time.monotonic() - self._asked_at >= REFRESH_S:
            self.levels = link.ask("levels", keep_news=True)
            self._asked_at, self._is_status_stale = time.monotonic(), False
