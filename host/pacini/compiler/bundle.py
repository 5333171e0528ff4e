"""The firmware and a model as one package, compiled for a board."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

import pacini_fw

from ..errors import PaciniError
from ..model import Model
from .mpy import CompileError, compile_module
from .source import model_source
from .target import Target
from .trees import trees_source
from .viper import viper_source

PACKAGE = "pacini_fw"
MAIN = b"""import pacini_fw

pacini = pacini_fw.load()
pacini.run()
"""
# The share of the heap that the program may take with its forest as viper. The rest is for
# loading it, for its working arrays and for the user's own code.
_VIPER_HEAP_SHARE = 0.5


@dataclass(frozen=True)
class Bundle:
    files: dict[str, bytes]  # by path within the package
    sources: dict[str, str]  # the generated modules, for reading
    viper_forest: bool

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))


def build(model: Model, target: Target, viper_forest: bool = True) -> Bundle:
    """With the forest as viper where that is allowed and fits, otherwise as bytecode."""
    if viper_forest and target.architecture:
        try:
            bundle = _bundle(model, target, viper_forest=True)
        except CompileError:  # a tree longer than the architecture's branches reach
            pass
        else:
            if _fits_as_viper(bundle, target):
                return bundle
    bundle = _bundle(model, target, viper_forest=False)
    if bundle.size > target.heap_bytes:
        raise PaciniError(
            f"The model and firmware take {bundle.size // 1000} kB, and the board has "
            f"{target.heap_bytes // 1000} kB. Train with fewer classes, --columns or --bands."
        )
    return bundle


@cache
def firmware_files(target: Target) -> dict[str, bytes]:
    root, files = Path(pacini_fw.__file__).parent, {}
    for path in sorted(root.rglob("*.py")):
        name, source = path.relative_to(root).with_suffix(""), path.read_text(encoding="utf-8")
        if path.stem.endswith("_viper"):
            if not target.architecture:
                continue
        elif target.architecture and path.parent.name == "kernels" and not _has_twin(path):
            module = import_module(".".join((PACKAGE, *name.parts)).removesuffix(".__init__"))
            source = viper_source(module, target.word_bits)
        files[f"{name.as_posix()}.mpy"] = compile_module(path.name, source, target.architecture)
    return files


def _has_twin(path: Path) -> bool:
    return path.with_stem(path.stem + "_viper").exists()


def _bundle(model: Model, target: Target, viper_forest: bool) -> Bundle:
    names, word_bits = model.frontend.feature_names(), target.word_bits if viper_forest else 0
    sources = {
        "model.py": model_source(model),
        "trees.py": trees_source(model.forest, model.labels, names, word_bits),
    }
    generated = {
        name.replace(".py", ".mpy"): compile_module(name, source, target.architecture)
        for name, source in sources.items()
    }
    return Bundle(firmware_files(target) | generated, sources, viper_forest)


def _fits_as_viper(bundle: Bundle, target: Target) -> bool:
    if target.native_bytes is None:
        return bundle.size <= _VIPER_HEAP_SHARE * target.heap_bytes
    native = (name for name in bundle.files if name.startswith(("kernels/", "trees.")))
    return sum(len(bundle.files[name]) for name in native) <= target.native_bytes
