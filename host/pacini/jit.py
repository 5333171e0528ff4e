"""Makes the firmware's kernels fast on the host, by compiling them in place with numba."""

import hashlib
import inspect
from functools import cache

import numba
import platformdirs

from .kernels import portable_kernels


@cache
def compile_kernels() -> None:
    modules = portable_kernels()
    # numba notices a change to a function's own file only, so the cache is named after them all.
    digest = hashlib.sha256("".join(map(inspect.getsource, modules)).encode()).hexdigest()
    folder = platformdirs.user_cache_path("pacini") / "numba" / digest[:16]
    config = vars(numba.config)
    usual, config["CACHE_DIR"] = config["CACHE_DIR"], str(folder)
    jit = cache(numba.njit(cache=True))
    for module in modules:
        for name, function in inspect.getmembers(module, inspect.isfunction):
            setattr(module, name, jit(function))
    config["CACHE_DIR"] = usual
