"""All kernels as one `asm_thumb` function, and the modules through which Python calls it."""

import re
import textwrap
from collections.abc import Collection, Iterable
from functools import cache
from types import ModuleType
from typing import NamedTuple

from ..subset import MOST_ARGUMENTS, check, kernel_for, kernels_in, reachable
from . import division, loops
from .assembler import assemble
from .codegen import function_assembly

_CALL = re.compile(r"\bbl (\S+)")
_POINTERS = {"Words": "ptr32", "Shorts": "ptr16", "int": "int"}

# The program starts here, by pushing the arguments that r0 points at and calling one kernel. r1 is
# that kernel's selector: its distance from the label `kernels`, plus one to stay in Thumb mode.
_ENTRY = f"""
    ldr r2, [r0, #{4 * (MOST_ARGUMENTS - 1)}]
    push {{r2}}
    ldm r0!, {{r2, r3, r4, r5, r6, r7}}
    push {{r2, r3, r4, r5, r6, r7}}
    add r1, pc
    blx r1
kernels:
    add sp, #{4 * MOST_ARGUMENTS}
    bl end
"""


class Program(NamedTuple):
    """Thumb code, with each kernel's selector (see `_ENTRY`) and the offset of its first byte."""

    halfwords: list[int]
    selectors: dict[str, int]
    offsets: dict[str, int]


@cache
def linked(
    *modules: ModuleType, wanted: frozenset[str] | None = None, idle: frozenset[str] = frozenset()
) -> Program:
    """Compile and join these modules' kernels, or only the `wanted` ones and their callees.

    The `idle` kernels will never be called, and do nothing.
    """
    parts = {
        name: f"{name}:\npush {{lr}}\npop {{pc}}" if name in idle else text
        for module in (division, *modules)
        for name, text in _assembly(module).items()
    }
    kept = reachable(parts if wanted is None else wanted, lambda name: _CALL.findall(parts[name]))
    code, labels = assemble("\n".join([_ENTRY, *(parts[n] for n in parts if n in kept), "end:"]))
    offsets = {name: 2 * labels[name] for name in parts if name in kept}
    selectors = {name: at - 2 * labels["kernels"] + 1 for name, at in offsets.items()}
    return Program(code, selectors, offsets)


@cache
def _assembly(module: ModuleType) -> dict[str, str]:
    check(module)
    return {k.name: loops.BY_HAND.get(k.name) or function_assembly(k) for k in kernels_in(module)}


def asm_thumb(signature: str, halfwords: Iterable[int]) -> str:
    """The source of an `asm_thumb` function that holds this code."""
    lines = textwrap.wrap(", ".join(map(hex, halfwords)), 200)
    body = "".join(f"\n    data(2, {line.rstrip(',')})" for line in lines)
    return f"@micropython.asm_thumb\ndef {signature}:{body}"


def program_source(program: Program) -> str:
    """The module `kernels/thumb`, whose function `run_kernel` holds a program."""
    head = f"from array import array\nkernel_arguments = array('i', bytes({4 * MOST_ARGUMENTS}))\n"
    return head + asm_thumb("run_kernel(r0, r1)", program.halfwords)


def module_source(module: ModuleType, wanted: Collection[str], program: Program) -> str:
    """A stand-in for a kernel module, with only its `wanted` constants and kernels.

    Each kernel is a viper stub that passes its arguments in an array, since `asm_thumb` allows only
    four arguments and a kernel may have seven.
    """
    values = vars(module) | {"KERNEL": "thumb"}
    constants, stubs = [], []
    for name in sorted(wanted):
        if kernel := kernel_for(values[name], module):
            stubs.append(stub(name, kernel.parameters.values(), program.selectors[kernel.name]))
        else:
            constants.append(f"{name} = {values[name]!r}")
    imports = ["from .thumb import kernel_arguments, run_kernel"] if stubs else []
    return "\n".join([*constants, *imports, *stubs])


def stub(name: str, kinds: Collection[str], selector: int | None = None) -> str:
    """A viper function that calls a kernel. Given no `selector`, it takes one as an argument."""
    parameters = [] if selector else ["selector"]
    parameters += (f"a{at}: {_POINTERS[kind]}" for at, kind in enumerate(kinds))
    stores = "".join(f"    words[{at}] = int(a{at})\n" for at in range(len(kinds)))
    return (
        f"@micropython.viper\ndef {name}({', '.join(parameters)}):\n"
        f"    words = ptr32(kernel_arguments)\n{stores}"
        f"    return run_kernel(words, {selector or 'selector'})"
    )
