"""Progress bars on standard error. They show only on a terminal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

Item = TypeVar("Item")


@contextmanager
def bar(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yields the function that advances the bar. With no `total`, the bar only pulses."""
    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as progress:
        yield partial(progress.advance, progress.add_task(description, total=total))


def each(items: Sequence[Item], description: str) -> Iterator[Item]:
    """Yield the items, with a bar that advances after each."""
    with bar(description, len(items)) as advance:
        for item in items:
            yield item
            advance(1)
