"""One line of a diagnosis."""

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


def ok(text: str) -> Finding:
    """Something that is as it should be."""
    return Finding("ok", "", text)


def note(text: str, remedy: str = "") -> Finding:
    """Something to know, which does not stop Pacini from working."""
    return Finding("note", "", text, remedy)


def fault(text: str, remedy: str) -> Finding:
    """Something that must be mended."""
    return Finding("fault", "", text, remedy)


def refusal(error: Exception) -> Finding:
    """A fault from one of Pacini's errors, whose first sentence is the cause."""
    cause, stop, remedy = str(error).partition(". ")
    return fault(cause + stop.strip(), remedy)
