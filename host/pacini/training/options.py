"""The choices that a user can make in training."""

from dataclasses import dataclass
from typing import Literal

from ..frontend import Averaging, FeatureSet
from ..model import Classifier, TreeFeatures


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
    band_pass: int = 16
    costs: tuple[float, ...] = ()  # of the band-pass bands
    budget: float | None = None
    counting: Literal["once", "each"] = "once"
    tree_features: TreeFeatures | None = None  # None: whichever validates best in each context
    unit: str = ""  # of channels whose files state none
    lean: bool = False  # for a small board: no band-pass additions, and the fewest examples
    rates_hz: tuple[float, ...] = ()  # of the model, slowest sensor first; else the recordings'
