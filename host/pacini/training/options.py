"""The choices that a user can make in training."""

from dataclasses import dataclass

from ..frontend import Averaging, FeatureSet
from ..model import Classifier


@dataclass(frozen=True)
class TrainOptions:
    window_s: float | None = None
    hop_s: float | None = None
    columns: tuple[str, ...] = ()
    features: FeatureSet = "default"
    bands: int | None = None
    bins: int = 20
    averaging: Averaging = "sum"
    offset: bool = False
    classifier: Classifier | None = None  # None: whichever validates best
    seed: int = 0
