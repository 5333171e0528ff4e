"""The three jobs that a model can do: tell states apart, raise an alarm, or report events.

The job `NAME` is the object that the package `NAME` calls `JOB`. `base` says what a job offers, and
`train` is the one path that every training takes.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..model import JobName

if TYPE_CHECKING:
    from .base import Job


def job_named(name: JobName) -> "Job[Any]":
    """The job of that name. Only that job is imported, so that a command starts sooner."""
    job: Job[Any] = import_module(f".{name}", __name__).JOB
    return job
