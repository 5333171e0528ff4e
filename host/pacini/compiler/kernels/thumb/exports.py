"""The modules that stand in for the kernels on an Arm board."""

import ast
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.util import resolve_name
from types import ModuleType

import pacini_fw

from .. import portable_kernels
from ..subset import kernel_for
from . import link


def kernel_sources(
    callers: Mapping[str, str], idle: frozenset[str] = frozenset()
) -> dict[str, str]:
    """The source of the `kernels` package that serves the firmware modules in `callers`.

    Both mappings hold source by paths such as `sensors/adc`. The package has only the kernels and
    constants that the callers use, since each takes up memory.
    """
    program = program_for(callers, idle)
    sources = {"kernels/__init__": "", "kernels/thumb": link.program_source(program)}
    for module, members in _wanted(callers).items():
        name = module.__name__.rpartition(".")[2]
        sources[f"kernels/{name}"] = link.module_source(module, members, program)
    return sources


def program_for(callers: Mapping[str, str], idle: frozenset[str]) -> link.Program:
    """The kernels that these modules use, with those that they call in turn."""
    members = ((vars(m).get(name), m) for m, names in _wanted(callers).items() for name in names)
    used = filter(None, (kernel_for(*member) for member in members))
    wanted = frozenset(kernel.name for kernel in used)
    return link.linked(*portable_kernels(), wanted=wanted, idle=idle)


def _wanted(callers: Mapping[str, str]) -> dict[ModuleType, set[str]]:
    """The names that the callers use from each kernel module."""
    modules = {module.__name__: module for module in portable_kernels()}
    wanted: dict[ModuleType, set[str]] = defaultdict(set)
    for path, source in callers.items():
        for name in _imported_names(path, source):
            parts = name.split(".")  # A kernel's name is pacini_fw.kernels.module.member.
            if module := modules.get(".".join(parts[:3])):
                wanted[module] |= vars(module).keys() & parts[3:4]
    return wanted


@cache
def _imported_names(path: str, source: str) -> tuple[str, ...]:
    """The full name of everything that a module imports, and of each attribute read from those."""
    package = ".".join([pacini_fw.__name__, *path.split("/")[:-1]])
    nodes = list(ast.walk(ast.parse(source)))
    origins = defaultdict(set)  # Two functions may import different things under one name.
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                origins[alias.asname or alias.name].add(f"{module}.{alias.name}")
        elif isinstance(node, ast.Import):
            for alias in node.names:
                origins[alias.asname or alias.name].add(alias.name)
    found = [name for names in origins.values() for name in names]
    for node in nodes:
        if isinstance(node, ast.Attribute):
            found += (f"{name}.{node.attr}" for name in origins.get(ast.unparse(node.value), ()))
    return tuple(found)
