"""The forms that every score is given in, and the confusion matrix of windows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import mean
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .recordings.coverage import Coverage

# These are the keys and values that `--json` prints.
Facts = dict[str, object]
# A table is a list of rows, and each row has its cells by their headings.
Table = list[dict[str, object]]
# A summary is what people are shown: sentences and tables, in order.
Summary = list[str | Table]


@dataclass
class Confusion:
    """Counts windows by (true class, best guess).

    A window that was called unknown has a best guess but no `label`. It is counted in both
    `counts` and `unknown`.
    """

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    unknown: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, truths: Iterable[str], guesses: Iterable[str], known: bool = True) -> None:
        """Count windows by true class and best guess; as unknown ones too, unless `known`."""
        pairs = list(zip(truths, guesses, strict=True))
        self.counts.update(pairs)
        if not known:
            self.unknown.update(pairs)

    def __add__(self, other: "Confusion") -> "Confusion":
        return Confusion(self.counts + other.counts, self.unknown + other.unknown)

    @property
    def windows(self) -> int:
        """How many windows were counted."""
        return self.counts.total()

    @property
    def classes(self) -> list[str]:
        """The true classes, sorted."""
        return sorted({true for true, _ in self.counts})

    def windows_of(self, label: str) -> int:
        """How many windows were truly of that class."""
        return sum(count for (true, _), count in self.counts.items() if true == label)

    def labels_of(self, label: str) -> Counter[str | None]:
        """The `label` that a class's windows were given, with None for unknown."""
        given: Counter[str | None] = Counter()
        for (true, guessed), count in self.counts.items():
            if true == label:
                given[guessed] += count - self.unknown[true, guessed]
                given[None] += self.unknown[true, guessed]
        return +given

    def label_recalls(self) -> dict[str, float]:
        """For each class, the share of its windows whose `label` is right."""
        return {name: self.labels_of(name)[name] / self.windows_of(name) for name in self.classes}

    def unknown_shares(self) -> dict[str, float]:
        """For each class, the share of its windows that were called unknown."""
        return {name: self.labels_of(name)[None] / self.windows_of(name) for name in self.classes}

    def recalls(self) -> dict[str, float]:
        """For each class, the share of its windows whose best guess is right."""
        return {name: self.counts[name, name] / self.windows_of(name) for name in self.classes}

    @property
    def label_accuracy(self) -> float:
        """The mean of `label_recalls`: what a program that acts on `label` can expect."""
        return mean(self.label_recalls().values())

    @property
    def balanced_unknown(self) -> float:
        """The mean of `unknown_shares`."""
        return mean(self.unknown_shares().values())

    @property
    def balanced_accuracy(self) -> float:
        """The mean of `recalls`."""
        return mean(self.recalls().values())

    def by_class(self) -> dict[str, dict[str, int]]:
        """For each true class, its best guesses, commonest first."""
        table: dict[str, dict[str, int]] = {label: {} for label in self.classes}
        for (true, guessed), count in self.counts.most_common():
            table[true][guessed] = count
        return table

    def facts(self) -> Facts:
        """Its keys for `--json`."""
        right, unknown = self.label_recalls(), self.unknown_shares()
        return {
            "label_accuracy": self.label_accuracy,
            "balanced_accuracy": self.balanced_accuracy,
            "classes": {
                name: {"windows": self.windows_of(name), "right": share, "unknown": unknown[name]}
                for name, share in right.items()
            },
            "confusion": self.by_class(),
        }

    def summary(self, windows: str, covered: "Coverage") -> Summary:
        """The headline, and a row for each class. `windows` says which were scored."""
        lines: Summary = [
            f"The label was right for {self.label_accuracy:.1%} of {windows}, "
            f"and {self.balanced_unknown:.1%} were unknown."
        ]
        if short := covered.short.total():
            lines += [
                f"That leaves out {short} of {covered.stretches} labelled stretches, as too short."
            ]
        return [*lines, list(map(self._row, self.classes))]

    def _row(self, name: str) -> dict[str, object]:
        given, count = self.labels_of(name), self.windows_of(name)
        others = (f"{other} ({n})" for other, n in given.most_common() if other not in (name, None))
        return {
            "Class": name,
            "Windows": count,
            "Right": f"{given[name] / count:.0%}",
            "Unknown": f"{given[None] / count:.0%}",
            "Taken for": ", ".join(others),
        }


def balanced_accuracy(truths: Iterable[Any], guesses: Iterable[Any]) -> float:
    """The mean share of right guesses over the true classes, which may be names or numbers."""
    confusion = Confusion()
    confusion.add(truths, guesses)
    return confusion.balanced_accuracy
