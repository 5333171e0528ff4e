"""Trying a network for events, against the classifier that validation has chosen so far."""

import math
from dataclasses import dataclass

import numpy as np

from pacini_fw.event_pipeline import OTHER
from pacini_fw.kernels.wide_sums import OCTAVE

from ...hosted import runner
from ...model import Model
from ...model.frontend import StreamSpec
from ...progress import bar
from ...recordings.clips import Input
from ...scores import Facts, Table
from ...training import tuning
from ...training.folds import FOLDS
from ...training.gate import usual_stream
from ...training.network.examples import EventExamples
from ...training.network.layers import STEP_ROWS
from ...training.network.peaks import Audition, FalsePeaks
from ...training.network.picking import EventStretches
from ...words import duration, two_digits
from ..networks import Contest, NetworkTrainer, fullest_folds, is_worth_trying, tape_of
from ..results import Prepared
from .fitting import EventFitter, Limits
from .held_out import Division, long_others
from .scoring import EventScores, score_events

_FEWEST_ROWS, _MOST_ROWS, _SPARE_ROWS = 44, 160, 10
ENOUGH_OTHER_S = 600  # With less `other` than this, its held-out part says too little of a rate.
_SENSITIVITIES = (0.25, 0.35, 0.5, 0.7, 1, 1.4, 2)


@dataclass(frozen=True)
class Spotting:
    """A `model` whose network won, with its `scores` and its peaks on held-out recordings."""

    model: Model
    scores: EventScores
    true_peaks: np.ndarray
    false_peaks: FalsePeaks

    @property
    def has_enough_other(self) -> bool:
        """Whether enough was held out to give a rate of false events."""
        return FOLDS * self.false_peaks.held_out_s > 0.95 * ENOUGH_OTHER_S

    def trade_off(self) -> list[tuple[float, float, float]]:
        """For some sensitivities: that, the share of events heard, and the false ones an hour."""
        return [(one, *self._at(one)) for one in _SENSITIVITIES]

    def table(self) -> Table:
        """The trade-off for people."""
        return [
            {
                "--sensitivity": f"{one:g}",
                "Heard": f"{heard:.0%}",
                "False an hour": two_digits(false),
            }
            for one, heard, false in self.trade_off()
        ]

    def facts(self) -> Facts:
        """The false events to expect and the trade-off, as `--json` prints them."""
        if not self.has_enough_other:
            return {}
        keys = "sensitivity", "heard", "false_events_an_hour"
        rows = [dict(zip(keys, row, strict=True)) for row in self.trade_off()]
        return {"expected_false_events_an_hour": self._own_rate(), "sensitivities": rows}

    def in_words(self) -> str:
        """A sentence on the false events to expect, or on what is needed to tell."""
        kind = "talk" if self.model.frontend.streams[0].is_sound else "handling"
        if not self.has_enough_other:
            return (
                f"To say how many false events an hour to expect, it needs "
                f"{duration(ENOUGH_OTHER_S)} of {kind} in long recordings of {OTHER!r}. It has "
                f"{duration(FOLDS * self.false_peaks.held_out_s)}."
            )
        rate = self._own_rate()
        count = f"about {two_digits(rate)}" if rate >= 0.5 else "under 0.5"
        return (
            f"In an hour of {kind} like that in {OTHER!r}, false events should number {count}. "
            "A higher --sensitivity gives fewer, and misses more."
        )

    def _own_rate(self) -> float:
        return self._at(self.model.sensitivity / 100)[1]

    def _at(self, sensitivity: float) -> tuple[float, float]:
        assert self.model.network
        limit = max(self.model.network.limit + 2 * OCTAVE * math.log2(sensitivity), 1)
        return float(np.mean(self.true_peaks >= limit)), self.false_peaks.an_hour(limit)


def challenge(
    prepared: Prepared, fitter: EventFitter, limits: Limits, model: Model, own: EventScores | None
) -> tuple[Contest | None, Spotting | None]:
    """Try a network against the `model`, whose scores are `own`, if there is cause to."""
    folds, is_sound = fullest_folds(fitter.windows), not fitter.is_motion
    obstacle = None if own and folds else "there are too few events to hold any out"
    if not is_worth_trying(prepared, obstacle, _is_promising(prepared, fitter, own)):
        return None, None
    labels = tuple(dict.fromkeys((*prepared.labels, OTHER)))
    rows = _rows_for(model.frontend.streams[0], is_sound and len(labels) > 2)
    division = Division(prepared.clips, fitter.cuts, fitter.windows, folds[0])
    tape = tape_of(prepared, rows, prepared.clips)
    held, more = division.stretches(tape, labels, "held"), division.stretches(tape, labels, "more")
    examples = EventExamples(tape, division.stretches(tape, labels, "learned"), _window_rows(more))
    trainer = NetworkTrainer(prepared, rows, examples, len(labels), reads_means=True)

    def audition() -> Audition:
        return Audition(trainer.layers, trainer.fitter.inputs, examples, trainer.fitter.random)

    @bar("Counting false events")
    def with_network() -> tuple[Model, FalsePeaks]:
        false = audition().false_peaks(held.gaps, model.frontend.hop_s)
        limit = false.limit_for(tuning.FALSE_AN_HOUR_A_CLASS * (len(labels) - 1), is_sound)
        network = trainer.network.model_copy(
            update={"limit": limit, "lengths": _lengths(more, labels)}
        )
        changes = {"labels": labels, "network": network, "classifier": "network"}
        return model.model_copy(update=changes), false

    rival = limits.applied_to(fitter.fit(division.learned(fitter.windows)))
    rivals = with_network()[0], rival.model_copy(update={"classifier": model.classifier})
    parts = [[*division.held_clips()]]
    parts += [[amid]] if is_sound and (amid := division.amid_others()) else []
    found = [[score_events(runner.start(one), one, clips) for clips in parts] for one in rivals]
    worths = [float(np.mean([one.worth for one in own])) for own in found]
    contest = Contest(worths[0], model.classifier, worths[1], _measure(len(parts) > 1))
    if not (contest.is_won or prepared.options.classifier):
        return contest, None
    true_peaks = audition().true_peaks(held.events[held.events.label != held.other])
    trainer.train_again(EventExamples(tape, more, examples.rows))
    final, false_peaks = with_network()
    return contest, Spotting(final, found[0][0], true_peaks, false_peaks)


def _rows_for(gated: StreamSpec, are_words: bool) -> StreamSpec:
    """The gate's own rows, or for several words those with finer bands."""
    if not are_words:
        return gated
    wanted = Input(gated.channels, gated.rate_hz, gated.hop_frames)
    finer = usual_stream(wanted, most_bands=tuning.BANDS_FOR_WORDS).resonators
    return gated.model_copy(update={"resonators": finer})


def _measure(has_talk: bool) -> str:
    amid = f", both apart and amid {OTHER!r}" if has_talk else ""
    return f"the right events less the false ones{amid}"


def _is_promising(prepared: Prepared, fitter: EventFitter, own: EventScores | None) -> bool:
    """Whether there are enough events, and either mistakes or talk that the gate cannot part."""
    cuts = fitter.cuts
    has_talk = not fitter.is_motion and long_others(prepared.clips, cuts)
    has_enough = np.median([*cuts.labelled().values()]) >= tuning.NETWORK_EVENTS
    return bool(has_enough and own and (has_talk or own.worth < 1 - 2 * tuning.MARGIN))


def _window_rows(found: EventStretches) -> int:
    """A window holds nearly every event whole, even at a slower pace."""
    lengths = found.events.length[found.events.label != found.other]
    rows = np.quantile(lengths, 0.9) * (1 + tuning.NETWORK_PACE) + _SPARE_ROWS
    return STEP_ROWS * round(float(np.clip(rows, _FEWEST_ROWS, _MOST_ROWS)) / STEP_ROWS)


def _lengths(found: EventStretches, labels: tuple[str, ...]) -> tuple[int, ...]:
    """Each class's usual number of rows."""
    by_class = (found.events.length[found.events.label == n] for n in range(len(labels)))
    return tuple(min(int(np.median(own)), _MOST_ROWS) if len(own) else 0 for own in by_class)
