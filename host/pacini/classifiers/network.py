"""The network, which follows how a sound or a motion unfolds in time."""

from pacini_fw.event_pipeline import OTHER
from pacini_fw.kernels.wide_sums import OCTAVE

from ..model import Model
from ..model.network import NetworkSpec
from ..model.network_tables import listener_tables
from ..model.tables import Tables, needs_tables
from ..training import tuning
from ..words import counted
from .base import ClassifierKind, Work


class Network(ClassifierKind):
    """It reads a row of its own bands for every few milliseconds, and not a window's features.

    So each job fits it in a `network.py` of its own, and a model holds it only where it won.
    """

    name = "network"
    title = "network"
    reads_features = False

    def size(self, model: Model) -> str:
        return counted(_of(model).weight_count, "weight")

    def without(self, model: Model) -> Model:
        return model.model_copy(update={"network": None})

    def tables(self, model: Model) -> Tables:
        network, verdict = _of(model), len(model.frontend.feature_names())
        is_of_events = model.job == "events"
        needs = needs_tables(model.frontend, () if is_of_events else model.shared_features())
        needs["features"].append(verdict)
        return {
            "needs": needs,
            "bands": network.bands,
            "verdict": verdict,
            "limit": network.limit if is_of_events else None,
            "leeway": round(2 * OCTAVE * tuning.NETWORK_LEEWAY_OCTAVES),
        }

    def stream_tables(self, model: Model) -> Tables:
        network = _of(model)
        if model.job != "events":
            return {"network": listener_tables(model.frontend, network, -1)}
        listener = listener_tables(model.frontend, network, model.labels.index(OTHER))
        return {"network": listener, "limit": network.limit, "lengths": network.lengths}

    def own_cost(self, model: Model) -> float:
        return _of(model).cost

    def work(self, model: Model) -> Work:
        return Work() if model.job == "events" else super().work(model)

    def table_bytes(self, model: Model) -> int:
        tables = self.stream_tables(model)["network"]
        return 4 * (len(tables["net"]) + len(tables["weights"]))


def _of(model: Model) -> NetworkSpec:
    assert model.network
    return model.network


CLASSIFIER = Network()
