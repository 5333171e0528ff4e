"""Compiling a function with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from .folders import writable_cache

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, cache_name: str = "host") -> Function:
    """The compiled function. It is kept in Pacini's cache, since the install may be read-only."""
    config = vars(numba.config)
    usual, config["CACHE_DIR"] = config["CACHE_DIR"], str(writable_cache() / "numba" / cache_name)
    try:
        return cast(Function, numba.njit(cache=True)(function))
    finally:
        config["CACHE_DIR"] = usual
