"""The model of a board that learns everything by button."""

from ..model import Model, Neighbours, Whitening
from ..recordings.conform import Input
from .costs import band_costs
from .featuresets import build_catalogue
from .options import TrainOptions
from .prune import pruned

# With no covariance to whiten by, plain distance between the log features serves.
_SHIFT = 4
_RADIUS_OCTAVES = 2  # until there are taught examples to calibrate it


def blank_model(inputs: list[Input], hops: int) -> Model:
    catalogue = build_catalogue(inputs, hops, TrainOptions(band_pass=0))
    basis = catalogue.groups["basis"]
    whitening = Whitening(
        inputs=tuple(basis), centres=(0,) * len(basis), shifts=(_SHIFT,) * len(basis)
    )
    radius = (_RADIUS_OCTAVES * 1024 >> _SHIFT) ** 2
    return pruned(
        Model(
            labels=(),
            classifier="knn",
            frontend=catalogue.frontend,
            costs=band_costs(catalogue.frontend, ()),
            neighbours=Neighbours(whitening=whitening, classes=(), examples=(), radius=radius),
        )
    )
