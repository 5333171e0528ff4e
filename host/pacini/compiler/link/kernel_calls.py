"""Calling the Thumb kernels through one stub for each number of arguments.

A stub for each kernel would take 350 bytes of heap. Viper takes an integer for a pointer too, so
kernels that differ only in the types of their arguments can share a stub.
"""

import ast
import re
from collections.abc import Mapping

# A call after `+=` keeps its own stub: one more argument would make its caller's frame too large
# for the stack.
_CALL = re.compile(r"(?<![\w.])(?<!\+= )(\w+\.\w+)\(")


def with_shared_stubs(sources: Mapping[str, str], selectors: Mapping[str, int]) -> dict[str, str]:
    """The sources, with a call such as `nearest.excess(a, b)` made `nearest.call_2(571, a, b)`."""
    changed, calls, counts = dict(sources), {}, set()
    for path in (path for path in sources if path.startswith("kernels/")):
        module = path.removeprefix("kernels/")
        for stub in ast.parse(sources[path]).body:
            if isinstance(stub, ast.FunctionDef) and (name := f"{module}.{stub.name}") in selectors:
                counts.add(count := len(stub.args.args))
                calls[name] = f"{module}.call_{count}({selectors[name]}, "
                changed[path] += f"\nfrom .thumb import call_{count}"
    changed["kernels/thumb"] += "".join(map(_stub, sorted(counts)))
    return {path: _CALL.sub(lambda m: calls.get(m[1], m[0]), changed[path]) for path in changed}


def _stub(count: int) -> str:
    parameters = "".join(f", a{at}: ptr32" for at in range(count))
    stores = "".join(f"    words[{at}] = int(a{at})\n" for at in range(count))
    return (
        f"\n@micropython.viper\ndef call_{count}(selector{parameters}):\n"
        f"    words = ptr32(kernel_arguments)\n{stores}    return run_kernel(words, selector)"
    )
