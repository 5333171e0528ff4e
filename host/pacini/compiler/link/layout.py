"""Which parts of the firmware a model needs, and which files they are joined into."""

import re
from collections.abc import Collection, Mapping
from fnmatch import fnmatch
from typing import NamedTuple

from ...classifiers import CLASSIFIERS
from .join import Joiner, module_of
from .settle import Facts

CORE, SERVICE = "engine", "service"
# Programs and the host's commands import these modules by name.
PUBLIC = ("__init__", "selftest", SERVICE)
# A board lets go of these files after use. They may hold no viper, which an ESP32 never frees.
PASSING = ("building", "commands")
# These files run before the core is loaded.
EARLY = ("__init__", "esp32_heap")
# For each class that programs use, this matches the methods that the manual offers them.
OFFERED = {
    "Pacini": "[a-z].*",
    "Result": "json",
    "Watch": "stop_learning|set_after|set_warning|set_velocity_limit",
}
# These modules run only while a model is being built. They share a file, which is then freed.
_BUILDING = "loading starting features/bank_building features/slots"
# Each file for MicroPython holds the modules listed for it. Any other function or class goes to the
# first file that needs it, so a file imports only from those above it.
_COMPILED_FILES = {
    # The core gets all that the modules of `building` import.
    CORE: f"{_BUILDING} memory",
    "journal": "journal/keeper",
    "speed_limit": "watching/speed_limit",
    "status": "controls/status headroom journal/telling teaching/room text",
    "settings": "controls/feeding controls/settings classify/smoothing features/regulation",
    "controls": "controls/lessons teaching/files ui/button",
    "store": "teaching/store",
    "teaching": "teaching/teacher",
    # It needs none of the files above, since to load two at once would outlast a sensor's buffer.
    "commands": "features/levels ui/answering ui/commands",
    "watching": "watching/watch watching/learning",
    "callbacks": "ui/callbacks",
    "tasks": "ui/tasks",
    "esp32_heap": "esp32_heap",
    "selftest": "selftest",
    SERVICE: "service sensors/others",
    "__init__": "__init__",
}
# A module that matches this imports hardware that some ports lack, so it gets a file of its own.
_NEEDS_HARDWARE = re.compile(r"^(?:(?:import|from) (?:machine|rp2|_thread)\b|if sys\.)", re.M)
# Each of these modules is imported only by the file that it is put in.
_SHARING = {"sensors/i2s_program": "i2s_pio", "sensors/adxl345_program": "adxl345_pio"}
# CircuitPython needs heap of five times a file's size to compile it, so its files are smaller.
_SOURCE_FILES = {
    "base": (
        "headroom limits memory text runtimes/* teaching/room "
        "teaching/__init__ teaching/media teaching/nvm teaching/records"
    ),
    "building": _BUILDING,
    "rows": "features/rows kernels/gate",
    "events": "event_pipeline features/gated kernels/parts",
    "listener": "features/listener kernels/convolve kernels/network_layout kernels/waking",
    "network_stream": "features/network_stream",
    "spotting": "features/spotter features/spotting",
    "metered": (
        "features/metered kernels/metering kernels/reading kernels/spectrum metered_pipeline"
    ),
    "journal": "journal/*",
    "kernels": "arrays kernels/*",
    "store": "classify/codec classify/taught teaching/store",
    "classify": "classify/* decisions result",
    "commands": "features/levels ui/commands",
    "stream": "features/stream features/window",
    "pipeline": "features/* pipeline",
    CORE: "engine ui/board",
    "sampler": "sensors/__init__ sensors/driver sensors/sampler sensors/source",
    "console": "ui/answering ui/console ui/terminal",
    "panel": "ui/gestures ui/panel",
    "lookout": "ui/heartbeat ui/lookout ui/unattended",
    "battery": "ui/battery",
    SERVICE: "recorder service",
}
# Few models need these modules, so on CircuitPython each stays a file of its own.
_SELDOM_USED = ("context", "regulation", "smoothing", "spreads", "unpack")
# Features of these kinds, in a plain window, do without several kernels.
USUAL_KINDS = {"power", "ratio", "mean_abs", "peak", "trough", "envelope", "correlation"}


class Uses(NamedTuple):
    """What a model and its board make use of."""

    drivers: tuple[str, ...] = ()  # Each is the name of a module in `sensors`.
    classifiers: tuple[str, ...] = ()  # Each is the name of a module in `classify`.
    idle_classifiers: tuple[str, ...] = ()  # The model starts without these.
    events: bool = False
    network: bool = False
    alarm: bool = False
    blank: bool = False
    contexts: bool = False
    eco: bool = False
    panel: bool = False
    battery: bool = False
    watchdog: bool = False
    meter: bool = False
    journal: bool = False
    ranges: bool = False
    rare_features: bool = False  # Its window or one of its features is not of the usual kinds.
    several_streams: bool = False

    @property
    def can_watch(self) -> bool:
        """Whether the model is an alarm, or can become one by learning."""
        return self.alarm or (self.blank and not self.events)


def left_out(uses: Uses) -> set[str]:
    """The modules that a model with these `uses` never imports."""
    can_watch = uses.can_watch
    wanted = {
        "event_pipeline": uses.events,
        "features/stream": not uses.events,
        "features/listener": uses.network,
        "features/network_stream": uses.network and not uses.events,
        "features/spotting": uses.network and uses.events,
        "features/rows": uses.network or uses.events,
        "watch_pipeline": can_watch,
        "metered_pipeline": uses.meter,
        "ui/journaling": uses.journal,
        "watching/watch": can_watch,
        "watching/learning": can_watch,
        "teaching/repetitions": uses.events,
        "ui/watch_panel": can_watch and uses.panel,
        "ui/lookout": can_watch,
        "ui/unattended": can_watch or uses.watchdog,
        "ui/heartbeat": can_watch or uses.watchdog,
        "ui/panel": uses.panel,
        "features/regulation": uses.eco,
        "ui/battery": uses.battery,
        "classify/context": uses.contexts,
    }
    return {module for module, is_wanted in wanted.items() if not is_wanted}


def idle_kernels(uses: Uses) -> frozenset[str]:
    """The kernels that the code can call, but never does for a model with these `uses`."""
    wanted = {
        "kinds.above_floor kinds.positives measure.histogram window.blend": uses.rare_features,
        "moments.pool moments.run": uses.rare_features or uses.meter,
        "nearest.outside": uses.ranges,
    }
    return frozenset(name for names in wanted if not wanted[names] for name in names.split())


def settled_values(uses: Uses, is_arm: bool) -> Facts:
    """The values that never change for a model with these `uses`, as `settle` takes them."""
    lacks = {
        "watch watch_tables lookout review model['watch']": not uses.can_watch,
        "heartbeat": not (uses.can_watch or uses.watchdog),
        "_detector model['background']": not uses.contexts,
        "regulator": not uses.eco,
        "_pooled": not uses.rare_features,
        "battery": not uses.battery,
        "_hand_over": is_arm,
    }
    is_false = {
        "model['metered']": not uses.meter,
        "has_slept _has_slept": not uses.battery,
        "_has_streams": not uses.several_streams,
        "_by_context": not uses.contexts,
        "IS_ESP32 POLLING_LIES": is_arm,
        "model['watchdog']": not uses.watchdog,
        "_bins": not uses.rare_features,
    }
    groups = ((lacks, None), (is_false, False))
    return {n: value for of, value in groups for names in of if of[names] for n in names.split()}


def compiled_files_of(joiner: Joiner, sources: Mapping[str, str], uses: Uses) -> dict[str, str]:
    """The file that each part goes to on MicroPython."""
    patterns = dict(_COMPILED_FILES)
    if not uses.drivers:
        patterns[SERVICE] += " sensors/sampler"
    if uses.alarm:  # A trained alarm always watches, but may never learn.
        patterns["watching"] = "watching/learning"
    patterns["settings"] += "".join(f" classify/{name}" for name in uses.idle_classifiers)
    if uses.network and uses.events:  # Only teaching and the idle classifiers need the examples.
        patterns["settings"] += " classify/knn classify/neighbours classify/whitening"
    if uses.blank:  # A blank board's lookout looks at the store as it starts.
        patterns[CORE] += " teaching/files"
    entries = {part: _file_claiming(part, patterns) for part in joiner.parts}
    homes = dict[str, str]()
    for file in patterns:
        waiting = [part for part, claimant in entries.items() if claimant == file]
        while waiting:
            if (part := waiting.pop()) not in homes:
                homes[part] = file
                waiting += joiner.needs(part)
                waiting += (later for later in joiner.needs_later(part) if not entries[later])
    for part in homes:
        module = module_of(part)
        if _file_claiming(part, {"building": _BUILDING}):
            homes[part] = "building"
        is_optional = module.startswith(("sensors/", "runtimes/courier", "runtimes/fast_line"))
        if is_optional and _NEEDS_HARDWARE.search(sources[module]):
            homes[part] = _SHARING.get(module, module.rpartition("/")[2])
    return homes


def source_file_of(module: str) -> str:
    """The file that a module goes to on CircuitPython, which is the same for every model."""
    name = module.rpartition("/")[2]
    if name in _SELDOM_USED or name in CLASSIFIERS:
        return name
    return _file_claiming(module, _SOURCE_FILES) or name


def _file_claiming(part: str, files: Mapping[str, str]) -> str | None:
    """The first of the files that has a pattern which matches the part, or its whole module."""
    for file, patterns in files.items():
        if any(part == one or fnmatch(module_of(part), one) for one in patterns.split()):
            return file
    return None


def finders(
    classifiers: Collection[str], drivers: Collection[str], other_drivers: Collection[str]
) -> dict[str, str]:
    """Replacements for the modules that call `__import__`, which the joiner cannot follow.

    Only the host's commands use the `other_drivers`, so a separate module imports those.
    """
    further = "from .others import other_driver; return other_driver(name)"
    return {
        "classify/__init__": _finder("classifier_named", "CLASSIFIER", classifiers),
        "sensors/__init__": _finder("driver_named", "DRIVER", drivers, further),
        "sensors/others": _finder("other_driver", "DRIVER", other_drivers),
    }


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
