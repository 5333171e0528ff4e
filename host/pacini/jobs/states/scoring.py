"""Scoring a model of states on labelled recordings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from statistics import mean

from ...classifiers import CLASSIFIERS
from ...deploy.cost_units import cost_in_words
from ...hosted import runner
from ...model import ClassifierName, Model
from ...progress import each
from ...recordings.clips import Clip, labels_in
from ...recordings.coverage import Coverage, coverage
from ...recordings.labels import respelled
from ...recordings.silence import with_silence_marked
from ...scores import Confusion, Facts, Summary
from ...words import listed
from ..base import EvaluateOptions
from ..results import Scores


@dataclass(kw_only=True)
class Evaluation(Scores):
    """How a model of states did. `bands_on` and `cost` are means over time, then over contexts."""

    classifier: ClassifierName
    confusion: Confusion
    bands_on: float
    cost: float
    cost_in_words: str
    context_accuracy: float | None  # It is None unless the context was left to be recognised.
    coverage: Coverage

    @property
    def unknown(self) -> float:
        """The share of all windows that were called unknown."""
        return self.confusion.unknown.total() / self.confusion.windows

    def facts(self) -> Facts:
        keys = ("classifier", "unknown", "bands_on", "cost", "context_accuracy")
        own = {key: getattr(self, key) for key in keys} | {"windows": self.confusion.windows}
        return self.confusion.facts() | own | self.coverage.facts() | super().facts()

    def summary(self) -> Summary:
        confusion, title = self.confusion, CLASSIFIERS[self.classifier].title
        lines = [
            *confusion.summary(f"{confusion.windows} windows", self.coverage),
            f"The best guess of the {title} was right for {confusion.balanced_accuracy:.1%}.",
            f"Bands on: {round(self.bands_on, 2):g}, costing {self.cost_in_words}.",
        ]
        if self.context_accuracy is not None:
            lines.append(f"The context was right {self.context_accuracy:.1%} of the time.")
        return lines


def score_states(model: Model, clips: Sequence[Clip], options: EvaluateOptions) -> Evaluation:
    """Run the firmware on the clips, and count its verdict on each labelled window."""
    pacini, confusion = runner.start(model, options), Confusion()
    clips = with_silence_marked(clips, model.frontend)
    spellings = respelled(labels_in(clips) - set(model.labels), model.labels)
    prices = [model.cost_of([lane]) for lane in model.frontend.lanes()]
    name = options.classifier or model.classifier
    own_cost = CLASSIFIERS[name].own_cost(model)
    banks = [stream.bank for stream in pacini.pipeline.streams]
    spent: dict[str, list[tuple[int, float, bool]]] = defaultdict(list)
    for clip in each(clips, "Scoring"):
        pacini.set_context(runner.context_for(model, clip, options.detect_context))
        results = runner.classify(pacini, clip)
        for label, result in zip(clip.labels(model.frontend.hops), results, strict=True):
            cost = sum(compress(prices, b"".join(bank.on for bank in banks)))
            is_in_context = result.context == clip.context
            spent[clip.context].append((result.bands_on, cost + own_cost, is_in_context))
            if label is not None:
                truth = spellings.get(label, label)
                confusion.add([truth], [result.best or ""], known=result.label is not None)
    covered = coverage(clips, model.frontend.hops)
    if not confusion.windows:
        raise covered.refusal()
    bands, cost, contexts_right = (
        mean(mean(row[n] for row in rows) for rows in spent.values()) for n in range(3)
    )
    advice = covered.advice()
    if strangers := sorted(set(confusion.classes) - set(model.labels)):
        advice.insert(0, f"{listed(strangers)}: not among the model's classes, so never right.")
    is_detected = options.detect_context and CLASSIFIERS[name].follows_context
    return Evaluation(
        classifier=name,
        confusion=confusion,
        bands_on=bands,
        cost=cost,
        cost_in_words=cost_in_words(model, cost),
        context_accuracy=contexts_right if is_detected else None,
        coverage=covered,
        advice=advice,
    )
