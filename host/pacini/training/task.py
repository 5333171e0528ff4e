"""What a model is to be fitted for."""

from dataclasses import dataclass
from typing import Any

from ..model import Model, NeighboursSpec
from ..model.frontend import Lane
from .featuresets import Catalogue
from .options import TrainOptions


@dataclass(frozen=True, kw_only=True)
class Task:
    """The classes and contexts to learn, the features on offer, and the user's options."""

    labels: tuple[str, ...]
    contexts: tuple[str, ...]
    catalogue: Catalogue
    costs: tuple[tuple[float, ...], ...]  # There is one for each band of each stream.
    options: TrainOptions
    # This is True if training includes taught examples, which hold only the default features.
    has_taught: bool
    has_taught_tilt: bool = False  # Those examples hold the sensor's tilt too.

    def lane_costs(self) -> dict[Lane, float]:
        """Each lane's cost, which is that of its band."""
        lanes = self.catalogue.frontend.lanes()
        return {lane: self.costs[lane.stream][lane.band] for lane in lanes}

    def model(self, neighbours: NeighboursSpec, **more: Any) -> Model:
        """A model with these examples and `more` fields. Its only classifier so far is `knn`."""
        more.setdefault("frontend", self.catalogue.frontend)
        return Model(
            labels=self.labels,
            classifier="knn",
            costs=self.costs,
            sensitivity=round(100 * self.options.sensitivity),
            neighbours=neighbours,
            **more,
        )
