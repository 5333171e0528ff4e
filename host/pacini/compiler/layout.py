"""Which parts of the firmware a model needs, and which files they are joined into."""

from collections.abc import Collection
from fnmatch import fnmatch
from typing import NamedTuple

from ..classifiers import CLASSIFIERS
from .placing import Plan

CORE, BUILDING, CONTROLS, SERVICE = "engine", "building", "controls", "service"
_PUBLIC = ("Pacini", "BoardPacini", "UnattendedPacini", "Result", "EventResult", "Watch", "I2cBus")
# CircuitPython takes five times a file's size to compile it, so it gets more and smaller ones.
_SOURCE_FILES = {
    "base": "memory text runtimes/* teaching/__init__ teaching/media teaching/nvm teaching/records",
    "events": "event_pipeline features/gated kernels/gate kernels/parts",
    "kernels": "arrays kernels/*",
    "store": "classify/codec classify/taught teaching/store",
    "classify": "classify/* decisions result",
    "stream": "features/slots features/stream features/window",
    "pipeline": "features/* pipeline",
    CORE: "engine loading ui/board",
    "sampler": "sensors/__init__ sensors/driver sensors/sampler sensors/source",
    "console": "ui/console ui/terminal",
    "commands": "status ui/commands",
    "panel": "ui/gestures ui/panel",
    "lookout": "ui/heartbeat ui/lookout ui/unattended",
    "battery": "ui/battery*",
    SERVICE: "recorder service",
}
_SELDOM_USED = ("context", "regulation", "smoothing", "spreads", "unpack")


class Uses(NamedTuple):
    """What a model and its board make use of."""

    drivers: tuple[str, ...] = ()  # modules of `sensors`
    classifiers: tuple[str, ...] = ()  # modules of `classify`
    events: bool = False
    alarm: bool = False
    blank: bool = False
    contexts: bool = False
    panel: bool = False
    battery: bool = False
    watchdog: bool = False


def left_out(uses: Uses) -> set[str]:
    """The modules that it can never import."""
    can_watch = uses.alarm or (uses.blank and not uses.events)
    wanted = {
        "event_pipeline": uses.events,
        "features/stream": not uses.events,
        "watching/watch": can_watch,
        "ui/watch_panel": can_watch and uses.panel,
        "ui/lookout": can_watch,
        "ui/unattended": can_watch or uses.watchdog,
        "ui/heartbeat": can_watch or uses.watchdog,
        "ui/panel": uses.panel,
        "ui/battery": uses.battery,
        "classify/context": uses.contexts,
    }
    return {module for module, is_wanted in wanted.items() if not is_wanted}


def plan_for(uses: Uses, deferred: Collection[str]) -> Plan:
    """The groups: the loop; teaching; the console's commands; and what only the host runs."""
    entries = {
        "loading": BUILDING,
        "teaching/teacher": "teaching",
        "ui/commands": "commands",
        **dict.fromkeys(("classify/smoothing", "features/regulation", "ui/tasks"), CONTROLS),
        "status": CONTROLS,
        "sensors/others": "service",
    }
    if not uses.alarm:
        entries["watching/watch"] = "watching"
    if not uses.drivers:
        entries["sensors/sampler"] = "service"
    whole = {"__init__": "__init__", "selftest": "selftest", SERVICE: "service"}
    return Plan(CORE, BUILDING, CONTROLS, SERVICE, entries, whole, _PUBLIC, deferred)


def source_file_of(module: str) -> str:
    """The file that it goes to on CircuitPython: the first that claims it, or one of its own."""
    name = module.rpartition("/")[2]
    claiming = (
        file
        for file, patterns in _SOURCE_FILES.items()
        if any(fnmatch(module, pattern) for pattern in patterns.split())
    )
    return name if name in (*_SELDOM_USED, *CLASSIFIERS) else next(claiming, name)


def driver_tables(own: Collection[str], others: Collection[str]) -> dict[str, str]:
    """Stand-ins for the modules that find a driver by name, since nothing else imports those."""
    further = "from .others import other_driver; return other_driver(name)"
    return {
        "sensors/__init__": _finder("driver_named", "DRIVER", own, further),
        "sensors/others": _finder("other_driver", "DRIVER", others),
    }


def classifier_table(names: Collection[str]) -> dict[str, str]:
    """A stand-in for the module that finds a classifier by name."""
    return {"classify/__init__": _finder("classifier_named", "CLASSIFIER", names)}


def _finder(
    function: str, member: str, names: Collection[str], otherwise: str = "raise ImportError(name)"
) -> str:
    lines = [f"def {function}(name):"]
    for name in sorted(names):
        lines += [
            f"    if name == {name!r}:",
            f"        from . import {name}",
            f"        return {name}.{member}",
        ]
    return "\n".join([*lines, f"    {otherwise}"])
