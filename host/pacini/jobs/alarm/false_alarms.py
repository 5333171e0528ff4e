"""Counting the alarms that a healthy machine raises, and estimating their true rate."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise, takewhile

from ...scores import Facts
from ...words import counted, duration, in_digits, two_digits

_CONFIDENCE = 0.95


@dataclass(frozen=True)
class FalseAlarms:
    """`count` alarms came in `hours` of healthy running. `flagged` windows passed the limit."""

    count: int = 0
    hours: float = 0
    windows: int = 0
    flagged: int = 0
    raised_hours: float = 0  # The alarm stayed raised for this part of `hours`.

    @classmethod
    def of(
        cls, raised: Sequence[bool | None], flagged: Sequence[bool | None], wait: int, hop_s: float
    ) -> "FalseAlarms":
        """Count a run of windows. One shorter than `wait` cannot alarm, so it adds no time."""
        count = sum(bool(now and not before) for before, now in pairwise([raised[0], *raised]))
        window_hours = hop_s / 3600 if len(raised) >= wait else 0
        # An alarm that a fault raised just before this run needs `wait` windows to clear.
        clearing = len(list(takewhile(bool, raised[:wait])))
        return cls(
            count=count,
            hours=len(raised) * window_hours,
            windows=len(flagged),
            flagged=sum(map(bool, flagged)),
            raised_hours=sum(map(bool, raised[clearing:])) * window_hours,
        )

    def __add__(self, other: "FalseAlarms") -> "FalseAlarms":
        return FalseAlarms(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def an_hour(self) -> float | None:
        """The false alarms an hour; None if no recording was long enough to raise one."""
        return self.count / self.hours if self.hours else None

    @property
    def flagged_share(self) -> float | None:
        """The share of single windows that were past the limit; None if there were no windows."""
        return self.flagged / self.windows if self.windows else None

    @property
    def share_of_time(self) -> float | None:
        """The share of the hours spent in alarm, which a low rate of long alarms would hide."""
        return self.raised_hours / self.hours if self.hours else None

    @property
    def at_most_an_hour(self) -> float | None:
        """An upper bound on the true rate, with 95 % confidence, if alarms come at random."""
        from scipy.special import gammaincinv

        return float(gammaincinv(self.count + 1, _CONFIDENCE)) / self.hours if self.hours else None

    @property
    def is_enough(self) -> bool:
        """Whether the data proves a rate under one an hour, or has enough alarms to give one."""
        return self.count >= 5 or (self.at_most_an_hour or 1) < 1

    def facts(self) -> Facts:
        """The figures, under the keys that `--json` prints."""
        return {
            "false_alarms": self.count,
            "healthy_hours": self.hours,
            "false_alarms_an_hour": self.an_hour,
            "false_alarms_an_hour_at_most": self.at_most_an_hour,
            "enough_data": self.is_enough,
            "healthy_in_alarm": self.share_of_time,
            "healthy_flagged": self.flagged_share,
        }

    def __str__(self) -> str:
        if not (most := self.at_most_an_hour):
            return (
                "There is too little data to know the false alarms an hour: no healthy stretch "
                "that was tested lasts long enough to raise one."
            )
        # The bound is rounded up, since "under" must stay true.
        bound = in_digits(most, significant=2, round_up=True)
        alarms = counted(self.count, "false alarm") if self.count else "No false alarm"
        seen = f"{alarms} in {duration(3600 * self.hours)} of healthy running"
        if self.count:
            seen += f", which is {two_digits(self.count / self.hours)} an hour"
        if share := self.share_of_time:
            seen += f". The alarm stayed raised for {two_digits(100 * share)}% of that time"
        if self.is_enough:
            return f"{seen}. Expect under {bound} an hour."
        return (
            f"{seen}. That is too little data to know the rate: it shows only that it is under "
            f"{bound} an hour. Three hours with none would show under one."
        )
