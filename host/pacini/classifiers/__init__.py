"""The classifiers that a model can hold, a file each. `base` says what such a file offers.

The classifier `NAME` is the object that `NAME.py` calls `CLASSIFIER`. The board runs it by the file
of the same name in the firmware's `classify/`.

`export` imports these files and must start quickly, so they import NumPy only within `fit`.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, get_args

from ..model import ClassifierName, JobName, Model
from .base import ClassifierKind, Merit

if TYPE_CHECKING:
    from ..training.task import Task

CLASSIFIERS: dict[ClassifierName, ClassifierKind] = {
    name: import_module(f".{name}", __name__).CLASSIFIER for name in get_args(ClassifierName)
}


def for_job(job: JobName) -> dict[ClassifierName, ClassifierKind]:
    """The classifiers that can do that job."""
    return {name: one for name, one in CLASSIFIERS.items() if job in one.jobs}


def on_features(job: JobName) -> dict[ClassifierName, ClassifierKind]:
    """Those of the job's classifiers that are fitted on features, as each of its trainings does."""
    return {name: one for name, one in for_job(job).items() if one.reads_features}


def held_by(model: Model) -> dict[ClassifierName, ClassifierKind]:
    """The classifiers that this model holds. A blank model holds none."""
    return {name: one for name, one in CLASSIFIERS.items() if model.holds(name)}


def active_in(model: Model) -> ClassifierKind:
    """The classifier that this model starts with."""
    return CLASSIFIERS[model.classifier]


def only(model: Model, active: ClassifierName) -> Model:
    """A copy of `model` with that classifier active, and no other beside the nearest neighbours."""
    for name in held_by(model).keys() - {active}:
        model = CLASSIFIERS[name].without(model)
    return model.model_copy(update={"classifier": active})


def chosen(merits: Mapping[ClassifierName, Merit], task: "Task") -> ClassifierName:
    """The best of the classifiers on features: the user's choice, or else validation's.

    Nearest neighbours lead at first, since they need least of a board and do best with few
    recordings. Each of the others then challenges the leader in turn.
    """
    leader: ClassifierName = "knn"
    for name, merit in merits.items():
        if CLASSIFIERS[name].beats(merit, merits[leader], task):
            leader = name
    wanted = task.options.classifier
    return wanted if wanted and CLASSIFIERS[wanted].reads_features else leader
