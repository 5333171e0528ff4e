"""Makes the firmware's kernels fast on the host, by compiling them in place with numba."""

import hashlib
import inspect
from functools import cache, partial

from ..compiler.kernels import portable_kernels
from ..jit import compiled


@cache
def compile_kernels() -> None:
    """Replace every kernel in this process with its compiled form, once."""
    modules = portable_kernels()
    # numba's cache misses changes to a function that is called from another file, so the cache is
    # named by a hash of every kernel's source.
    digest = hashlib.sha256("".join(map(inspect.getsource, modules)).encode()).hexdigest()
    jit = cache(partial(compiled, cache_name=digest[:16]))
    for module in modules:
        for name, function in inspect.getmembers(module, inspect.isfunction):
            setattr(module, name, jit(function))
