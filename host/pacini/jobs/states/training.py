"""Training a model of states, and what there is to tell of it."""

from dataclasses import dataclass, replace

from ... import classifiers
from ...classifiers.base import Merit
from ...deploy.cost_units import cost_columns
from ...model import ClassifierName, ContextTree, Model
from ...model.bands import is_band_pass
from ...progress import bar
from ...recordings.silence import with_silence_marked
from ...scores import Facts, Summary, Table
from ...training import tuning
from ...training.background import fit_background
from ...training.folds import Measured
from ...training.prune import pruned, without_unused_bands
from ...training.tree_search import Trial
from ...training.windows import Windows
from ..results import MisfitOf, Prepared
from ..window_advice import on_windows
from ..windows import MOST_WINDOWS, Validation, WindowTraining, measure
from .choosing import choose_design
from .design import Design, fit_model, validate
from .network import challenge
from .shrinking import smaller


@dataclass(frozen=True, kw_only=True)
class StatesTraining(WindowTraining):
    """A trained model of states, with the design that validation chose for it."""

    design: Design

    @property
    def band_pass_bands(self) -> int:
        """How many band-pass bands the nearest neighbours and the forest read."""
        streams = self.model.frontend.streams
        lanes = self.model.frontend.lanes_for(self.model.shared_features())
        return len({band for stream, _, band in lanes if is_band_pass(streams[stream], band)})

    def trade_off(self) -> list[tuple[ContextTree, Trial, bool]]:
        """Each context's tree with each trial of its search, and whether that trial was chosen."""
        searches = self.design.settings.get("tree", ())
        return [
            (tree, trial, trial.choice == search.choice)
            for tree, search in zip(self.model.trees, searches, strict=True)
            for trial in search.distinct_trials()
        ]

    def own_advice(self) -> list[str]:
        remedy = "Record more of each, on other occasions, or try a longer --window."
        found = on_windows(self, remedy)
        if (gain := self.design.unproven_tilt_gain) > tuning.MARGIN:
            found.append(
                f"The sensor's tilt would gain {100 * gain:.0f} points, but it was left out. With "
                "one mounting a class, it may only show how the sensor lay that day. If the "
                "classes are postures, record each with other people or mountings, or add --offset."
            )
        return found

    def facts(self) -> Facts:
        trials = [
            {
                "context": tree.context,
                "features": tree.feature_set,
                "balanced_accuracy": trial.accuracy,
                "bands_on": trial.bands_on,
                "cost": trial.cost,
                "chosen": is_chosen,
            }
            for tree, trial, is_chosen in self.trade_off()
        ]
        read = {"band_pass_bands": self.band_pass_bands, "tilt": self.model.reads_tilt}
        return super().facts() | read | {"trade_off": trials}

    def summary(self) -> Summary:
        lines = self.about_the_data("class")
        if {"fine", "additions"} & {*self.design.added_groups}:
            lines += [f"Validation chose to read {self.band_pass_bands} band-pass bands."]
        if "tilt" in self.design.added_groups:
            lines += ["It reads the sensor's tilt, so mount the sensor as it was recorded."]
        if not self.confusion:
            return lines
        lines += self.confusion.summary("held-out windows", self.coverage)
        if self.groups:
            lines += [f"Each of these {len(self.groups)} groups was held out whole:"]
            lines += [self.groups_table()]
        lines += [self.classifiers_table()]
        lines += [self.contest.in_words()] if self.contest else []
        if classifiers.active_in(self.model).follows_context:
            lines += [
                "The trees that were tried. These scores made the choice, so they are optimistic:",
                self.trade_off_table(),
            ]
        return lines

    def groups_table(self) -> Table:
        """The active classifier's score on each group that was held out whole."""
        return [
            {"Group": name, "Windows": found.windows, "Right": f"{found.label_accuracy:.1%}"}
            for name, found in self.groups.items()
        ]

    def classifiers_table(self) -> Table:
        """Every classifier's validated scores."""
        return [
            {
                "Classifier": name,
                "Right": f"{found.confusion.label_accuracy:.1%}",
                "Unknown": f"{found.confusion.balanced_unknown:.1%}",
                "Best guess right": f"{found.confusion.balanced_accuracy:.1%}",
                "": "<- active" if name == self.model.classifier else "",
            }
            for name, found in self.validation.items()
        ]

    def trade_off_table(self) -> Table:
        """The trees that were tried: what each one's bands cost, and how well it did."""
        return [
            {
                **({"Context": tree.context} if self.model.contexts else {}),
                "Bands on": trial.bands_on,
                **cost_columns(self.model, trial.cost),
                "Best guess right": f"{trial.accuracy:.1%}",
                "": "<- chosen" if is_chosen else "",
            }
            for tree, trial, is_chosen in self.trade_off()
        ]


def fit_states(prepared: Prepared) -> StatesTraining:
    """Choose a design, validate it, and fit it on all the windows."""
    prepared = replace(
        prepared, clips=with_silence_marked(prepared.clips, prepared.catalogue.frontend)
    )
    measured = measure(prepared)
    with bar("Choosing features"):
        design = choose_design(prepared, _tried(prepared, measured), measured)
    done = _trained(prepared, measured, design)
    name = done.model.classifier
    own = done.validation.get(name, Validation())
    design, contest = challenge(prepared, measured, design, name, own)
    return replace(_trained(prepared, measured, design) if design.won else done, contest=contest)


def shrink_states(done: StatesTraining, misfit_of: MisfitOf) -> StatesTraining:
    """The training of the first smaller design that fits, or else of the smallest."""
    prepared, measured, design, model = done.prepared, done.measured, done.design, done.model
    while (misfit := misfit_of(model)) and (
        step := smaller(prepared, design, model, misfit.is_slow)
    ):
        design, active = step, model.classifier if model.classifier in step.settings else "knn"
        model = _for_a_board(prepared, _fitted(prepared, measured, design, active))
    # A classifier that was made smaller may now lose to another that the model holds.
    freely = replace(_trained(prepared, measured, design), contest=done.contest)
    if freely.model.classifier == model.classifier or not misfit_of(freely.model):
        return freely
    return replace(freely, model=model)


def _trained(prepared: Prepared, measured: Measured, design: Design) -> StatesTraining:
    can_validate = bool(measured.folded.tested_folds())
    validation = validate(prepared, design, _tried(prepared, measured)) if can_validate else {}
    merits = {
        name: Merit(found.confusion.label_accuracy, found.confusion.balanced_accuracy)
        for name, found in validation.items()
    }
    model = _fitted(prepared, measured, design, classifiers.chosen(merits, prepared))
    if design.won:
        validation["network"] = design.won.validation
    return StatesTraining(
        prepared=prepared,
        model=_for_a_board(prepared, model),
        measured=measured,
        catalogue_model=model,
        validation=validation,
        design=design,
    )


def _tried(prepared: Prepared, measured: Measured) -> Windows:
    """The windows that designs are tried on."""
    windows = measured.folded if measured.folded.tested_folds() else measured.labelled
    return windows.thinned(MOST_WINDOWS // len(prepared.labels))


@bar("Fitting")
def _fitted(prepared: Prepared, measured: Measured, design: Design, name: ClassifierName) -> Model:
    """The design's model on all the windows, with its network active, or else that classifier."""
    windows = measured.labelled.thinned(MOST_WINDOWS // len(prepared.labels))
    model = fit_model(prepared, windows, design).model_copy(update={"classifier": name})
    if design.won:
        model = model.model_copy(update={"classifier": "network", "network": design.won.network})
    if len(prepared.contexts) == 1:
        return model
    background = fit_background(model, prepared.catalogue.groups["energy"], measured.whole)
    return model.model_copy(update={"background": background})


def _for_a_board(prepared: Prepared, model: Model) -> Model:
    # Users know the tree's bands by number, from their file of costs, so those all stay with it.
    return without_unused_bands(pruned(model), prepared.options.band_pass if model.trees else 0)
