"""One line of a diagnosis."""

from functools import partial
from typing import Literal, NamedTuple, Self


class Finding(NamedTuple):
    """What was seen of one `subject`, such as the bus or a sensor, and what to do about it."""

    verdict: Literal["ok", "note", "fault"]
    subject: str  # This is empty until `about` sets it, usually to the name of the step.
    text: str
    remedy: str = ""

    def about(self, subject: str) -> Self:
        """The finding with this subject, unless it has one already."""
        return self._replace(subject=self.subject or subject)


# Each of these makes a finding with no subject yet, from its text and any remedy.
ok = partial(Finding, "ok", "")  # Something is as it should be.
note = partial(Finding, "note", "")  # Something is worth knowing, but does not stop Pacini.
fault = partial(Finding, "fault", "")  # Something must be mended.


def refusal(error: Exception) -> Finding:
    """A fault from one of Pacini's errors, whose first sentence is the cause."""
    cause, stop, remedy = str(error).partition(". ")
    return fault(cause + stop.strip(), remedy)
