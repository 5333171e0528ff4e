"""What the scripts share: their command line, and how they give tables and plots."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, pstdev

from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

Row = Sequence[object]


@dataclass(frozen=True)
class Run:
    data: Path
    repeats: int
    plots: Path

    def save(self, figure: Figure, name: str) -> None:
        self.plots.mkdir(parents=True, exist_ok=True)
        figure.savefig(self.plots / f"{name}.png", dpi=90)


def start(description: str, corpus: str, repeats: int = 0) -> Run:
    """A script with nothing random in it gives no `repeats`, and gets no such option."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help=f"the folder that holds {corpus}/")
    parser.set_defaults(repeats=repeats or 1)
    if repeats:
        parser.add_argument("--repeats", type=int, help="default: %(default)s")
    parser.add_argument(
        "--plots", type=Path, default="docs/internals/plots", help="default: %(default)s"
    )
    given = parser.parse_args()
    if not (given.data / corpus).is_dir():
        parser.error(f"{given.data} has no folder {corpus}")
    if given.repeats < 1:
        parser.error("--repeats must be 1 or more")
    # With one thread, sums are taken in one order, and a seed gives one result.
    threadpool_limits(1)
    return Run(given.data / corpus, given.repeats, given.plots)


def print_table(headings: Row, rows: Iterable[Row]) -> None:
    """In Markdown, each row as soon as it is known."""
    print("|", " | ".join(map(str, headings)), "|")
    print("|---" * len(headings) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def percent(shares: Iterable[float]) -> str:
    return f"{100 * mean(map(float, shares)):.1f}"


def percent_with_spread(shares: Sequence[float]) -> str:
    return f"{percent(shares)} ± {100 * pstdev(map(float, shares)):.1f}"
