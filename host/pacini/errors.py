"""Failures that are the user's to mend."""

from pydantic import ValidationError

_PLAINER = {"extra_forbidden": "there is no such key", "missing": "it is missing"}


class PaciniError(Exception):
    """A failure whose message names the cause and the remedy. It is shown with no traceback."""


def first_problem(error: ValidationError) -> str:
    """The first of pydantic's complaints, as `where: what`."""
    # A misspelt key is the likely cause of whatever else is missing.
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    where = ".".join(map(str, problem["loc"][:6]))
    what = problem["msg"].removeprefix("Value error, ")
    what = _PLAINER.get(problem["type"], what)
    return f"{where}: {what}" if where else what
