"""From takes to a validated model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from threadpoolctl import threadpool_limits

from ..deploy.wiring import Wiring
from ..errors import PaciniError
from ..hosted.scores import Confusion
from ..model import MOST_CLASSES, ClassifierName, ContextTree, Model
from ..model.examples import Lesson
from ..progress import bar
from ..recordings.clips import Clip, clips_of, passed_over
from ..recordings.coverage import Coverage, coverage
from ..recordings.digests import digests_of
from ..recordings.recording import Take
from . import folds
from .alarm import AlarmFindings, fit_alarm
from .background import fit_background
from .confounds import confounds
from .copies import Copy
from .featuresets import build_catalogue
from .fitting import Design, Fitter
from .inputs import choose_inputs, fitted_window_s, prepared
from .options import TrainOptions
from .origin import origin_of
from .prune import pruned
from .taught import learned_states, taught_windows
from .tree import Choice, Trial
from .validation import Validation, best_classifier, validate
from .windows import Windows, joined

MOST_CONTEXTS = 32
_MOST_WINDOWS = 20_000  # to fit on; more adds time and nothing else


@dataclass(frozen=True)
class Training:
    """A trained model, with all that the report and the advice tell of how it came about."""

    model: Model
    clips: list[Clip]
    windows: Windows  # with every feature of `catalogue_model`
    catalogue_model: Model  # the model before its unused features were dropped
    design: Design
    validation: dict[ClassifierName, Validation]  # empty where no class could be held out
    single_recording: list[str]  # classes validated on stretches of their only recording
    unvalidated: list[str]  # classes too short for even that
    coverage: Coverage
    copies: list[Copy]
    confounds: list[str]
    grouped: list[bool]  # for each clip, whether it was held out with its group
    is_window_fitted: bool  # to clips that are too short for the usual one
    alarm: AlarmFindings | None
    is_alarm_implied: bool  # by there being only one class
    # Once it is matched to a board: what `flash` would wire it to, and why it would refuse.
    sensors: list[Wiring] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)

    def held_out_groups(self) -> dict[str, Confusion]:
        """How the active classifier did on each group, when it had learned from none of it."""
        found: dict[str, Confusion] = defaultdict(Confusion)
        validation = self.validation.get(self.model.classifier, Validation())
        for source, confusion in validation.by_clip.items():
            if source >= 0 and self.grouped[source]:
                found[self.clips[source].group] += confusion
        return dict(sorted(found.items()))

    def trade_off(self) -> list[tuple[ContextTree, Choice, Trial]]:
        """For each context's tree and the choice behind it, the trials that differ."""
        rows = []
        parts = zip(self.model.trees, self.design.trees, self.design.trade_offs, strict=True)
        for tree, choice, trials in parts:
            # Of trials with as many bands on, the chosen one, or else the cheapest.
            ordered = sorted(trials, key=lambda trial: (trial.choice == choice, -trial.cost))
            distinct = {trial.bands_on: trial for trial in ordered}
            rows += [(tree, choice, distinct[count]) for count in sorted(distinct)]
        return rows


def train(takes: list[Take], options: TrainOptions, lessons: Sequence[Lesson] = ()) -> Training:
    """Design, validate and fit a model on takes and any taught lessons. Raises PaciniError."""
    takes = prepared(takes, options)
    of_states = [lesson for lesson in lessons if lesson.is_of_states]
    lessons = [lesson for lesson in lessons if not lesson.is_of_states]
    labels, contexts = _labels(takes, lessons), _contexts(takes)
    is_alarm_implied = len(labels) == 1 and not options.alarm
    options = replace(options, alarm=options.alarm or is_alarm_implied)
    options.check_for_training()
    _check_job(options, contexts, of_states)
    if options.alarm:
        _check_healthy(takes, lessons)
    inputs, hops = choose_inputs(takes, options)
    catalogue = build_catalogue(inputs, hops, options)
    taught = [taught_windows(catalogue, lessons, labels)] if lessons else []
    learned = learned_states(catalogue, of_states)
    clips = clips_of(takes, inputs, hops)
    measured = folds.measure(catalogue.frontend, clips, labels, contexts, in_order=options.alarm)
    windows = joined([measured.whole.labelled(), *taught])
    covered = coverage(clips, hops)
    _check_lengths(takes, clips)
    _check_coverage(windows, labels, contexts, covered)
    folded = joined([measured.folded, *taught])

    # With one thread, sums are taken in one order, and a seed gives one model.
    with threadpool_limits(1):
        if options.alarm:
            model, scores, alarm = fit_alarm(catalogue, labels, windows, folded, options, learned)
            design, validation = Design((), 0, [], []), {model.classifier: scores}
        else:
            fitter, alarm = Fitter(catalogue, labels, contexts, options), None
            model, design, validation = _fit_states(fitter, windows, folded, options)
        if len(contexts) > 1:
            background = fit_background(model, catalogue.groups["energy"], measured.whole)
            model = model.model_copy(update={"background": background})
    model = model.model_copy(update={"origin": origin_of(clips, inputs)})
    model = model.model_copy(update={"trained_on": digests_of(clips)})
    validated = set(validation["knn"].confusion.classes) if validation else set()
    return Training(
        pruned(model),
        clips,
        windows,
        model,
        design,
        validation,
        single_recording=sorted(measured.single_recording & validated),
        unvalidated=sorted(set(labels) - validated),
        coverage=covered,
        copies=measured.copies,
        confounds=confounds(takes, inputs),
        grouped=measured.grouped,
        is_window_fitted=not options.window_s
        and bool(fitted_window_s(takes, inputs[0].rate_hz, options.hop_s)),
        alarm=alarm,
        is_alarm_implied=is_alarm_implied,
    )


def _fit_states(
    fitter: Fitter, windows: Windows, folded: Windows, options: TrainOptions
) -> tuple[Model, Design, dict[ClassifierName, Validation]]:
    most = _MOST_WINDOWS // len(set(windows.classes))
    with bar("Choosing features"):
        design = fitter.design((folded if folded.tested_folds() else windows).thinned(most))
    validation = validate(fitter, design, folded.thinned(most)) if folded.tested_folds() else {}
    tree_may = options.features == "default" and bool((windows.sources >= 0).all())
    active = options.classifier or best_classifier(validation, tree_may)
    with bar("Fitting"):
        model = fitter.fit(windows.thinned(most), design)
    return model.model_copy(update={"classifier": active}), design, validation


def _check_job(options: TrainOptions, contexts: tuple[str, ...], of_states: list[Lesson]) -> None:
    if options.alarm and any(contexts):
        raise PaciniError(
            "An alarm has no contexts: each is a healthy state. Leave --contexts out."
        )
    if of_states and not options.alarm:
        raise PaciniError(
            f"The examples of {of_states[0].label!r} are healthy states, which only an alarm can "
            "hold. If every class is healthy, add --alarm."
        )


def _check_healthy(takes: list[Take], lessons: Sequence[Lesson]) -> None:
    """A board may have been taught anything by button, a fault included."""
    recorded = {span.label for take in takes for span in take.spans}
    if strangers := sorted({lesson.label for lesson in lessons} - recorded):
        raise PaciniError(
            f"The examples of {strangers[0]!r} were taught as a class, and an alarm would take "
            "them for healthy. If they are, rename them on the board to a class of the recordings; "
            "if not, forget them there. Then pull the examples into a new file."
        )


def _labels(takes: list[Take], lessons: Sequence[Lesson]) -> tuple[str, ...]:
    labels = {span.label for take in takes for span in take.spans}
    labels.update(lesson.label for lesson in lessons)
    if not labels:
        raise PaciniError(
            "The recordings have no labelled stretch. Put each class in a subfolder, or name a "
            "column of labels with --label-column."
        )
    if len(labels) > MOST_CLASSES:
        raise PaciniError(
            f"The recordings have {len(labels)} classes, and the limit is {MOST_CLASSES}. "
            "Put all recordings of one class in one subfolder."
        )
    return tuple(sorted(labels))


def _contexts(takes: list[Take]) -> tuple[str, ...]:
    contexts = sorted({take.context for take in takes})
    if len(contexts) > MOST_CONTEXTS:
        raise PaciniError(f"There are {len(contexts)} contexts; the limit is {MOST_CONTEXTS}.")
    return tuple(contexts)


def _check_lengths(takes: list[Take], clips: list[Clip]) -> None:
    """A short recording is passed over, unless its class has no other."""
    kept, short = {span.label for clip in clips for span in clip.spans}, dict(passed_over(clips))
    for take in takes:
        if take.path in short and (lost := {span.label for span in take.spans} - kept):
            raise PaciniError(
                f"No recording of {min(lost)!r} is long enough. {take.path} {short[take.path]}"
            )


def _check_coverage(
    windows: Windows, labels: tuple[str, ...], contexts: tuple[str, ...], covered: Coverage
) -> None:
    absent = [f"labelled {name!r}" for n, name in enumerate(labels) if n not in windows.classes]
    recorded = windows.contexts[windows.sources >= 0]
    absent += [f"with a label in {name!r}" for n, name in enumerate(contexts) if n not in recorded]
    if absent:
        raise PaciniError(
            f"No stretch {absent[0]} covers a whole window of {covered.window_s:.4g} s. "
            + covered.remedy
        )
