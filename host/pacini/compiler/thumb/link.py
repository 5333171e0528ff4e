"""All kernels as one `asm_thumb` function, and the modules through which Python calls it."""

import ast
import inspect
import textwrap
from collections.abc import Collection
from functools import cache, partial
from types import ModuleType

from ...kernels import portable_kernels
from ..fold import folded_module
from . import loops
from .assembler import assemble
from .codegen import function_assembly

MOST_ARGUMENTS = 7
_BY_HAND = {"sweep.sweep": loops.sweep, "resonate.resonate": loops.resonator}
_POINTERS = {"Words": "ptr32", "Shorts": "ptr16", "int": "int"}

# r0 points at the arguments, and r1 is the kernel's distance from `kernels`, plus one for Thumb.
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


def divide(dividend: int, divisor: int) -> int:
    """Floor division by a positive number, for a processor with no divider."""
    rest = dividend if dividend >= 0 else divisor - 1 - dividend
    bit = 1
    while divisor <= rest >> 1:
        divisor <<= 1
        bit <<= 1
    quotient = 0
    while bit:
        if rest >= divisor:
            rest -= divisor
            quotient += bit
        divisor >>= 1
        bit >>= 1
    return quotient if dividend >= 0 else 0 - quotient


@cache
def program() -> tuple[list[int], dict[str, int]]:
    """The halfwords, and for each `module.kernel` the number that selects it."""
    helper = ast.parse(inspect.getsource(divide)).body[0]
    assert isinstance(helper, ast.FunctionDef)
    parts = [_ENTRY, function_assembly(helper, "divide", str)]
    for module in portable_kernels():
        for function in _functions(module):
            label = _label(module, function.name)
            by_hand = _BY_HAND.get(label)
            resolve = partial(_label, module)
            parts.append(by_hand(label) if by_hand else function_assembly(function, label, resolve))
    code, labels = assemble("\n".join([*parts, "end:"]))
    return code, {label: 2 * (at - labels["kernels"]) + 1 for label, at in labels.items()}


def program_source() -> str:
    words = textwrap.wrap(", ".join(map(hex, program()[0])), 200)
    return "\n".join(
        [
            "from array import array",
            f"arguments = array('i', bytes({4 * MOST_ARGUMENTS}))",
            "@micropython.asm_thumb",
            "def run(r0, r1):",
            *(f"    data(2, {line.rstrip(',')})" for line in words),
        ]
    )


def module_source(module: ModuleType, wanted: Collection[str]) -> str:
    """The `wanted` constants, and kernels as viper stubs: `run` can take only four arguments."""
    values = vars(module) | {"KERNEL": "thumb"}
    lines = [f"{name} = {values[name]!r}" for name in sorted(wanted) if name.isupper()]
    stubs = [function for function in _functions(module) if function.name in wanted]
    lines += ["from .thumb import arguments, run as _run"] * bool(stubs)
    for function in stubs:
        pairs = [ast.unparse(argument).split(": ") for argument in function.args.args]
        parameters = ", ".join(f"{name}: {_POINTERS[kind]}" for name, kind in pairs)
        lines += ["@micropython.viper", f"def {function.name}({parameters}):"]
        lines += ["    _words = ptr32(arguments)"]
        lines += [f"    _words[{at}] = int({name})" for at, (name, _) in enumerate(pairs)]
        lines += [f"    return _run(_words, {program()[1][_label(module, function.name)]})"]
    return "\n".join(lines)


def _functions(module: ModuleType) -> list[ast.FunctionDef]:
    return [node for node in folded_module(module).body if isinstance(node, ast.FunctionDef)]


def _label(caller: ModuleType, name: str) -> str:
    if name == "divide":
        return name
    function = eval(name, vars(caller))
    return f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
