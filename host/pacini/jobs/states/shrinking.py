"""The steps by which a design for states is made smaller, until its model fits a board."""

from dataclasses import replace

from ...classifiers import active_in
from ...model import Model
from ...training import tuning
from ...training.task import Task
from .design import FINER, Design

# A board whitens into at least this many directions beyond those that separate the classes.
_SPARE_DIMENSIONS = 4


def smaller(task: Task, design: Design, model: Model, is_slow: bool) -> Design | None:
    """The next smaller design after the one that gave `model`, or None if there is none.

    The steps that cost least accuracy come first. Bands take most of the time and little of the
    memory, so a model that `is_slow` loses those first.
    """
    for_memory = (_without_inactive, _smaller_active, _fewer_examples, _fewer_dimensions)
    steps = (_fewer_groups, *for_memory[1:]) if is_slow else (*for_memory, _fewer_groups)
    found = (step(task, design, model) for step in (*steps, _without_active, _half_the_bands))
    return next((one for one in found if one != design), None)


def _without_inactive(task: Task, design: Design, model: Model) -> Design:
    # The contexts belong to the tree, so a model that has any keeps it.
    needed = {"knn", model.classifier, *(["tree"] if model.contexts else [])}
    return replace(design, settings={n: one for n, one in design.settings.items() if n in needed})


def _smaller_active(task: Task, design: Design, model: Model) -> Design:
    if model.classifier not in design.settings:
        return design
    settings = active_in(model).smaller(design.settings[model.classifier])
    return replace(design, settings=design.settings | {model.classifier: settings})


def _without_active(task: Task, design: Design, model: Model) -> Design:
    if task.options.classifier or active_in(model).follows_context:
        return design
    if design.won:
        return design.won.runner_up
    return _without_inactive(task, design, model.model_copy(update={"classifier": "knn"}))


def _fewer_examples(task: Task, design: Design, model: Model) -> Design:
    fewer = (count for count in tuning.EXAMPLES_A_CLASS if count < design.examples_a_class)
    return replace(design, examples_a_class=max(fewer, default=design.examples_a_class))


def _fewer_dimensions(task: Task, design: Design, model: Model) -> Design:
    has = len(model.neighbours.whitening.matrix)
    fewer = max(has // 2, len(model.labels) - 1 + _SPARE_DIMENSIONS)
    return replace(design, dimensions=fewer) if fewer < has else design


def _fewer_groups(task: Task, design: Design, model: Model) -> Design:
    """Go from the fine bands to the wide ones, then drop their signs, and then the bands."""
    groups, coarser = design.added_groups, {fine: wide for wide, fine in FINER.items()}
    if "fine" in groups:
        return replace(design, added_groups=tuple(coarser.get(one, one) for one in groups))
    dropped = "signs" if "signs" in groups else "additions"
    return replace(design, added_groups=tuple(one for one in groups if one != dropped))


def _half_the_bands(task: Task, design: Design, model: Model) -> Design:
    """Halve the budget, but leave enough for the cheapest feature."""
    costs, needs = task.lane_costs(), task.catalogue.frontend.lanes_by_feature()
    least = min(sum(map(costs.__getitem__, needs[one])) for one in task.catalogue.groups["chosen"])
    spent = model.cost_of(model.frontend.lanes_for(model.neighbours.whitening.inputs))
    half = min(spent, design.budget or spent) / 2
    return replace(design, budget=half) if half >= least > 0 else design
