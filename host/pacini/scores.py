"""How often each class was taken for each other."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import mean


@dataclass
class Confusion:
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)  # (true, guessed): windows

    def add(self, truths: Iterable[str], guesses: Iterable[str]) -> None:
        self.counts.update(zip(truths, guesses, strict=True))

    @property
    def windows(self) -> int:
        return self.counts.total()

    def windows_of(self, label: str) -> int:
        return sum(count for (true, _), count in self.counts.items() if true == label)

    def recalls(self) -> dict[str, float]:
        labels = sorted({true for true, _ in self.counts})
        return {label: self.counts[label, label] / self.windows_of(label) for label in labels}

    @property
    def balanced_accuracy(self) -> float:
        return mean(self.recalls().values())

    def by_class(self) -> dict[str, dict[str, int]]:
        """For each true class, its guesses, commonest first."""
        table: dict[str, dict[str, int]] = {label: {} for label in self.recalls()}
        for (true, guessed), count in self.counts.most_common():
            table[true][guessed] = count
        return table
