"""The classifiers that a model can hold, a file each. `base` says what such a file offers.

The classifier `NAME` is the object that `NAME.py` calls `CLASSIFIER`. The board runs it by the file
of the same name in the firmware's `classify/`.
"""

from importlib import import_module
from typing import get_args

from ..model import ClassifierName, Model
from .base import Classifier

CLASSIFIERS: dict[ClassifierName, Classifier] = {
    name: import_module(f".{name}", __name__).CLASSIFIER for name in get_args(ClassifierName)
}


def held_by(model: Model) -> dict[ClassifierName, Classifier]:
    """The classifiers that this model holds. A blank model holds none."""
    return {name: one for name, one in CLASSIFIERS.items() if one.is_in(model)}


def active_in(model: Model) -> Classifier:
    """The classifier that this model starts with."""
    return CLASSIFIERS[model.classifier]
