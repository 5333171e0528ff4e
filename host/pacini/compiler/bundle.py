"""The firmware and a model as one package, compiled for a board."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from ..classifiers import held_by
from ..model import Model, Tree, walk
from .firmware import joined_files, joined_sources, loadable, native_bytes, source_files
from .kernels.thumb import votes
from .link.entry import entry_source
from .link.layout import USUAL_KINDS, Uses
from .model.source import TABLES_FILE, Setup, model_source, taught_source, trees_source
from .model.trees import cost_trees, module_source
from .target import Target

PACKAGE = "pacini_fw"
RECORD = "flashed.json"
MAIN = b"""import pacini_fw

pacini = pacini_fw.load()
pacini.run()
"""
# CircuitPython holds a whole module's parse tree at once, so a forest is cut into small modules.
_NODES_A_MODULE = 300


@dataclass(frozen=True)
class Bundle:
    """The files of the package for one board: the firmware, with a model inside it."""

    files: dict[str, bytes]  # The keys are paths within the package.
    sources: dict[str, str]  # These are the model's generated modules, for people to read.
    viper_forest: bool
    target: Target
    uses: Uses
    heap_bytes: int  # On an ESP32 this is what machine code and the drivers' buffers leave.

    @property
    def size(self) -> int:
        """The bytes of all its files."""
        return sum(map(len, self.files.values()))

    @property
    def main_name(self) -> str:
        """The name of the file that the board's runtime runs at the start."""
        return "code.py" if self.target.runtime == "circuitpython" else "main.py"


def build(model: Model, target: Target, setup: Setup, viper_forest: bool) -> Bundle:
    """Compile the firmware and a model. `viper_forest` asks for a native forest, if allowed."""
    viper_forest = viper_forest and target.viper_forest
    word_bits = target.word_bits if target.kernel == "viper" else 0
    sources: dict[str, str] = {}

    def add(name: str, source: str) -> str:
        if target.runtime == "circuitpython":
            # A hash in the name lets old and new files coexist, until model.py switches them all.
            name += f"_{hashlib.sha256(source.encode()).hexdigest()[:8]}"
        sources[name] = source
        return f"{PACKAGE}.{name}"

    if target.runtime == "circuitpython":
        groups = (
            module_source(model, {"forest": group}, adding=number > 0)
            for number, group in enumerate(_groups(model.forest))
        )
        parts = [add("model_forest", source) for source in groups]
        imports = [f"from {part} import forest as part_{n}" for n, part in enumerate(parts)]
        calls = [f"    part_{n}(x, votes, d)" for n in range(len(parts))] or ["    pass"]
        forest = "\n".join([*imports, "", "", "def forest(x, votes, d):", *calls, ""])
    else:
        forest = module_source(model, {"forest": model.forest}, word_bits if viper_forest else 0)
    trees = add("model_trees", module_source(model, cost_trees(model), word_bits))
    modules = trees, add("model_forest", forest), add("model_taught", taught_source(model))
    sources["model"] = model_source(model, setup, *modules)
    readable, uses = {f"{name}.py": source for name, source in sources.items()}, _uses(model, setup)
    if target.kernel == "thumb":
        sources["model_trees"] = votes.module_source(cost_trees(model), len(model.labels))
        if viper_forest:
            sources["model_forest"] = votes.module_source(
                {"forest": model.forest}, len(model.labels)
            )
    filed = bytearray()
    if target.runtime == "micropython":
        sources["model"] = model_source(model, setup, *modules, filed)
        sources["model_trees"] += trees_source(model)
    generated = dict(loadable(name, source, target) for name, source in sources.items())
    generated |= {TABLES_FILE: bytes(filed)} if filed else {}
    heap_bytes = None
    if target.runtime == "circuitpython":
        files = source_files(target) | generated
    else:
        files = joined_files(target, uses) | generated
        entry = joined_sources(target, uses)["__init__"]
        if target.native_bytes:
            heap_bytes = _esp32_heap_bytes(target, uses, setup, files, viper_forest)
        panel = setup.panel if model.can_watch else None
        files["__init__.py"] = entry_source(entry, files, panel, heap_bytes)
    if setup.record:
        files[RECORD] = setup.record
    return Bundle(files, readable, viper_forest, target, uses, heap_bytes or target.heap_bytes)


def _esp32_heap_bytes(
    target: Target, uses: Uses, setup: Setup, files: dict[str, bytes], viper_forest: bool
) -> int:
    assert target.native_bytes
    outside: int = sum(wiring.sensor.esp32_system_bytes for wiring in setup.sensors)
    if target.architecture:
        trees = ("model_trees", "model_forest") if viper_forest else ("model_trees",)
        outside += native_bytes(target, uses) + sum(len(files[f"{name}.mpy"]) for name in trees)
    return max(target.heap_bytes + target.native_bytes - outside, 1)


def _uses(model: Model, setup: Setup) -> Uses:
    return Uses(
        drivers=tuple(sorted({wiring.get("module", wiring["driver"]) for wiring in setup.sensors})),
        classifiers=tuple(held_by(model)),
        idle_classifiers=tuple(sorted(held_by(model).keys() - {"knn", model.classifier})),
        network=bool(model.network),
        events=model.job == "events",
        alarm=model.job == "alarm",
        blank=not model.labels,
        contexts=bool(model.contexts or model.background),
        eco=any(stream.pooled for stream in model.frontend.streams),
        panel=bool(setup.panel),
        battery=bool(setup.battery),
        watchdog=setup.watchdog,
        meter=setup.has_meter(model),
        journal=setup.journal and model.can_watch,
        several_streams=len(model.frontend.streams) > 1,
        ranges=bool(model.ranges or model.trees),
        rare_features=model.frontend.averaging != "sum"
        or any(stream.bins for stream in model.frontend.streams)
        or any(one.kind not in USUAL_KINDS for _, one in model.frontend.listed_features().values()),
    )


def _groups(trees: Sequence[Tree]) -> list[list[Tree]]:
    groups: list[list[Tree]] = []
    nodes = _NODES_A_MODULE
    for tree in trees:
        size = sum(1 for _ in walk(tree))
        if nodes + size > _NODES_A_MODULE:
            groups.append([])
            nodes = 0
        groups[-1].append(tree)
        nodes += size
    return groups
