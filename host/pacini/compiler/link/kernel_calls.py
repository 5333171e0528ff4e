"""Calling the Thumb kernels through a few stubs that they share.

A stub for each kernel would take 350 bytes of heap. Viper takes an integer for a pointer too, so
a stub can serve any kernel with no more arguments than it has.
"""

import ast
import re
from collections.abc import Mapping

# A call after `+=` keeps its own stub: one more argument would make its caller's frame too large
# for the stack.
_CALL = r"(?<![\w.])(?<!\+= )({})\(((?:[^()]|\([^()]*\))*?),?(\s*)\)"
# A kernel with so many arguments is given one or two zeros more, to share the next larger stub.
_PADDED = {1: 3, 2: 3, 4: 5}


def with_shared_stubs(sources: Mapping[str, str], selectors: Mapping[str, int]) -> dict[str, str]:
    """The sources, with calls like `nearest.excess(a, b)` made `nearest.call_3(57, a, b, 0)`."""
    changed, calls, counts = dict(sources), {}, set()
    for path in (path for path in sources if path.startswith("kernels/")):
        module = path.removeprefix("kernels/")
        for stub in ast.parse(sources[path]).body:
            if isinstance(stub, ast.FunctionDef) and (name := f"{module}.{stub.name}") in selectors:
                counts.add(count := _PADDED.get(own := len(stub.args.args), own))
                zeros = ", 0" * (count - own)
                calls[name] = rf"{module}.call_{count}({selectors[name]}, \2{zeros}\3)"
                changed[path] += f"\nfrom .thumb import call_{count}"
    changed["kernels/thumb"] += "".join(map(_stub, sorted(counts)))
    call = re.compile(_CALL.format("|".join(calls)))
    return {path: call.sub(lambda m: m.expand(calls[m[1]]), changed[path]) for path in changed}


def _stub(count: int) -> str:
    parameters = "".join(f", a{at}: ptr32" for at in range(count))
    stores = "".join(f"    words[{at}] = int(a{at})\n" for at in range(count))
    return (
        f"\n@micropython.viper\ndef call_{count}(selector{parameters}):\n"
        f"    words = ptr32(kernel_arguments)\n{stores}    return run_kernel(words, selector)"
    )
