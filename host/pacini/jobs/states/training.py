"""Training a model of states, and what there is to tell of it."""

from dataclasses import dataclass

from ... import classifiers
from ...classifiers.base import Merit
from ...deploy.cost_units import cost_columns
from ...model import ContextTree
from ...progress import bar
from ...scores import Facts, Summary, Table
from ...training.background import fit_background
from ...training.prune import pruned
from ...training.tree_search import Trial
from ..results import Prepared
from ..window_advice import on_windows
from ..windows import MOST_WINDOWS, WindowTraining, measure
from .design import Design, choose_design, fit_model, validate


@dataclass(frozen=True, kw_only=True)
class StatesTraining(WindowTraining):
    """A trained model of states, with the design that validation chose for it."""

    design: Design

    def trade_off(self) -> list[tuple[ContextTree, Trial, bool]]:
        """Each context's tree with each trial of its search, and whether that trial was chosen."""
        return [
            (tree, trial, trial.choice == search.choice)
            for tree, search in zip(self.model.trees, self.design.settings["tree"], strict=True)
            for trial in search.distinct_trials()
        ]

    def own_advice(self) -> list[str]:
        remedy = "Record more of each, on other occasions, or try a longer --window."
        return on_windows(self, remedy)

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
        return super().facts() | {"trade_off": trials}

    def summary(self) -> Summary:
        lines = self.about_the_data("class")
        if not self.confusion:
            return lines
        lines += self.confusion.summary("held-out windows", self.coverage)
        if self.groups:
            lines += [f"Each of these {len(self.groups)} groups was held out whole:"]
            lines += [self.groups_table()]
        lines += [self.classifiers_table()]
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
    measured, most = measure(prepared), MOST_WINDOWS // len(prepared.labels)
    can_validate = bool(measured.folded.tested_folds())
    tried = (measured.folded if can_validate else measured.labelled).thinned(most)
    with bar("Choosing features"):
        design = choose_design(prepared, tried)
    validation = validate(prepared, design, tried) if can_validate else {}
    merits = {
        name: Merit(found.confusion.label_accuracy, found.confusion.balanced_accuracy)
        for name, found in validation.items()
    }
    with bar("Fitting"):
        model = fit_model(prepared, measured.labelled.thinned(most), design)
        model = model.model_copy(update={"classifier": classifiers.chosen(merits, prepared)})
        if len(prepared.contexts) > 1:
            background = fit_background(model, prepared.catalogue.groups["energy"], measured.whole)
            model = model.model_copy(update={"background": background})
    return StatesTraining(
        prepared=prepared,
        model=pruned(model),
        measured=measured,
        catalogue_model=model,
        validation=validation,
        design=design,
    )
