"""Calling the Thumb kernels through a few stubs that they share.

A stub for each kernel would take 350 bytes of heap. Viper takes an integer for a pointer too, so
a stub can serve any kernel with no more arguments than it has.
"""

import ast
import re
from collections.abc import Mapping

from ..kernels.thumb.link import stub

_CALL = r"(?<![\w.])({})\(((?:[^()]|\([^()]*\))*?),?(\s*)\)"
# This maps a number of arguments to a larger one. Such calls are padded with zeros to share a stub.
_PADDED = {1: 3, 2: 3, 4: 5, 6: 7}


def with_shared_stubs(sources: Mapping[str, str], selectors: Mapping[str, int]) -> dict[str, str]:
    """The sources, with calls like `nearest.excess(a, b)` made `nearest.call_3(57, a, b, 0)`."""
    changed, calls, counts = dict(sources), {}, set()
    for path in (path for path in sources if path.startswith("kernels/")):
        module = path.removeprefix("kernels/")
        for node in ast.parse(sources[path]).body:
            if isinstance(node, ast.FunctionDef) and (name := f"{module}.{node.name}") in selectors:
                counts.add(count := _PADDED.get(own := len(node.args.args), own))
                zeros = ", 0" * (count - own)
                calls[name] = rf"{module}.call_{count}({selectors[name]}, \2{zeros}\3)"
                changed[path] += f"\nfrom .thumb import call_{count}"
    for count in sorted(counts):
        changed["kernels/thumb"] += "\n" + stub(f"call_{count}", ["Words"] * count)
    call = re.compile(_CALL.format("|".join(calls)))
    return {path: call.sub(lambda m: m.expand(calls[m[1]]), changed[path]) for path in changed}
