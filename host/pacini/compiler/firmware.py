"""The firmware's own modules, in the form that a target runs fastest."""

import ast
import re
from collections.abc import Collection
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pacini_fw

from ..classifiers import CLASSIFIERS
from .kept import kept
from .kernels.fold import folded_module
from .kernels.idle import without_idle
from .kernels.thumb.exports import kernel_sources, program_for
from .kernels.thumb.link import Program
from .kernels.viper import unrolled_twin, viper_source
from .link import layout
from .link.join import Joiner, commonest_first
from .link.kernel_calls import with_shared_stubs
from .link.layout import Uses
from .link.postpone import postponed
from .mpy import compile_module
from .strip import on_fewer_lines, stripped
from .target import Runtime, Target

_ROOT = Path(pacini_fw.__file__).parent
_ONLY_FOR = {
    "runtimes/on_micropython": "micropython",
    "esp32_heap": "micropython",
    "runtimes/courier": "micropython",
    "runtimes/fast_line": "micropython",
    "runtimes/on_circuitpython": "circuitpython",
    "runtimes/usb_host": "micropython",
    "teaching/nvm": "circuitpython",
    "teaching/two_pages": "circuitpython",
}
# When a module here is left out, so are those listed for it, since nothing else imports them.
_ONLY_BY = {
    "event_pipeline": ("features/gated",),
    "features/stream": ("features/slots", "features/window"),
    "features/spotting": ("features/spotter",),
    "metered_pipeline": ("features/metered", "watching/speed_limit"),
    "ui/journaling": ("journal/keeper", "journal/series", "journal/tally", "journal/telling"),
    "watching/watch": ("watching/bands",),
    "watching/learning": ("watching/clusters", "watching/states"),
}
_DRIVER = re.compile(r"^ *DRIVER = ", re.MULTILINE)
_RUNTIME_TEST = re.compile(r'sys\.implementation\.name == "(\w+)"')
# This matches the `try` with which `kernels/filters` finds out whether the runtime has viper.
_CHOICE = re.compile(r"^try:\n(?:[ e].*\n)+", re.MULTILINE)


def module_names() -> list[str]:
    """Every module of the firmware, by paths such as `sensors/source`."""
    paths = sorted(_ROOT.rglob("[!.]*.py"))  # This skips the `._` metadata files that macOS makes.
    return [path.relative_to(_ROOT).with_suffix("").as_posix() for path in paths]


@kept
def firmware_files(target: Target) -> dict[str, bytes]:
    """The firmware unjoined, by paths within the package, so that a test can import one module."""
    return dict(loadable(name, source, target) for name, source in _sources(target).items())


@kept
def source_files(target: Target) -> dict[str, bytes]:
    """The firmware as CircuitPython gets it, which is the same for every model."""
    sources = _chosen(_sources(target), target)
    sources |= layout.finders(CLASSIFIERS, _drivers(sources), ())
    joiner = Joiner(sources, layout.PUBLIC)
    files = joiner.files({module: layout.source_file_of(module) for module in joiner.modules})
    return {f"{name}.py": on_fewer_lines(stripped(text)).encode() for name, text in files.items()}


@kept
def joined_files(target: Target, uses: Uses) -> dict[str, bytes]:
    """MicroPython's .mpy files for a model that `uses` these parts, apart from `__init__`."""
    return {
        f"{name}.mpy": compile_module(f"{name}.py", source, target.architecture, asserts=False)
        for name, source in joined_sources(target, uses).items()
        if name != "__init__"
    }


@kept
def joined_sources(target: Target, uses: Uses) -> dict[str, str]:
    """The source of each of MicroPython's files, by name. A traceback's lines refer to these."""
    sources = _chosen(_sources(target, layout.left_out(uses), layout.idle_kernels(uses)), target)
    if target.kernel == "thumb":
        sources = with_shared_stubs(sources, thumb_program(target, uses).selectors)
    recordable = {name for name in _drivers(sources) if not name.endswith("_waking")}
    sources |= layout.finders(uses.classifiers, uses.drivers, recordable - set(uses.drivers))
    public = (*layout.PUBLIC, "memory")  # Postponed methods need `memory.added_to`.
    joiner = Joiner(sources, public, layout.settled_values(uses, target.kernel == "thumb"))
    files = joiner.files(layout.compiled_files_of(joiner, sources, uses))
    files = postponed(files, layout.CORE, layout.PASSING, layout.OFFERED, layout.EARLY)
    return {name: commonest_first(text) for name, text in files.items()}


@kept
def native_bytes(target: Target, uses: Uses) -> int:
    """The size of the viper code that a model runs, which an ESP32 keeps outside its heap."""
    files = joined_sources(target, uses)
    running = (text for name, text in files.items() if name not in (layout.SERVICE, "selftest"))
    lines = (line for text in running for line in ast.parse(text).body)
    native = [text for text in map(ast.unparse, lines) if text.startswith("@micropython.viper")]
    return len(compile_module("native.py", "\n".join(native), target.architecture))


def thumb_program(target: Target, uses: Uses) -> Program:
    """The machine code that the firmware holds on an Arm board."""
    return program_for(_callers(target, layout.left_out(uses)), layout.idle_kernels(uses))


def _callers(target: Target, left_out: Collection[str]) -> dict[str, str]:
    """The source of each module that may call kernels, apart from those that are left out."""
    names = [n for n in module_names() if _ONLY_FOR.get(n, target.runtime) == target.runtime]
    gone = {
        "integrity",  # The host copies this module into `__init__`, as source.
        *target.left_out,
        *left_out,
        *(only for name in left_out for only in _ONLY_BY.get(name, ())),
    }
    return {
        name: _read(name) for name in names if name not in gone and not name.startswith("kernels/")
    }


def _sources(
    target: Target, left_out: Collection[str] = (), idle: frozenset[str] = frozenset()
) -> dict[str, str]:
    sources = _callers(target, left_out)
    kernels = [name for name in module_names() if name.startswith("kernels/")]
    if target.kernel == "thumb":
        return sources | kernel_sources(sources, idle)
    wanted = (name for name in kernels if target.architecture or not name.endswith("_viper"))
    return sources | {name: _kernel(name, target, idle) for name in wanted}


def _chosen(sources: dict[str, str], target: Target) -> dict[str, str]:
    """Fix the choice of runtime and of `sweep` in the sources, so that a board need not make it."""
    sources["runtimes/__init__"] = f"from . import on_{target.runtime} as runtime"
    if target.kernel == "thumb":
        for only_for_an_esp32 in ("esp32_heap", "runtimes/courier", "runtimes/fast_line"):
            del sources[only_for_an_esp32]
    else:
        twin = "sweep_viper" if target.architecture else "sweep"
        sources["kernels/filters"] = _CHOICE.sub(
            f"from .{twin} import KERNEL, sweep\n", sources["kernels/filters"]
        )
    return {
        name: _RUNTIME_TEST.sub(lambda test: str(test[1] == target.runtime), source)
        for name, source in sources.items()
    }


def _drivers(sources: dict[str, str]) -> set[str]:
    return {name.removeprefix("sensors/") for name in sources if _DRIVER.search(sources[name])}


def runtime_source(runtime: Runtime) -> str:
    """The module of time, pins and buses for that runtime, to run by itself on a board."""
    module = f"runtimes/on_{runtime}"
    joiner = Joiner({name: _read(name) for name in (module, "limits")}, [module])
    return stripped(joiner.files(dict.fromkeys(joiner.modules, "runtime"))["runtime"])


def loadable(name: str, source: str, target: Target) -> tuple[str, bytes]:
    """A module's file. CircuitPython gets source: only its own mpy-cross can compile for it."""
    if target.runtime == "circuitpython":
        return f"{name}.py", stripped(source).encode()
    return f"{name}.mpy", compile_module(f"{Path(name).name}.py", source, target.architecture)


def _read(name: str) -> str:
    return (_ROOT / f"{name}.py").read_text(encoding="utf-8")


def _module(name: str) -> ModuleType:
    return import_module(f"pacini_fw.{name.replace('/', '.').removesuffix('.__init__')}")


@cache
def _kernel(name: str, target: Target, idle: frozenset[str]) -> str:
    if name.endswith("_viper"):
        # Unrolling pays for Eco-CMB's many bands. Without those, an ESP32 needs the memory more.
        is_spared = "measure.histogram" in idle and target.architecture in ("xtensawin", "rv32imc")
        return _read(name) if is_spared else unrolled_twin(_read(name))
    # Where there is viper, the hand-written `sweep_viper` takes the place of `sweep`.
    if target.architecture and name != "kernels/sweep":
        source = viper_source(_module(name), target.word_bits)
    else:
        source = ast.unparse(folded_module(_module(name)))
    return without_idle(source, name.removeprefix("kernels/"), idle) if idle else source
