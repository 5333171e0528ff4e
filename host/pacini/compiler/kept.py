"""Keeping the compiled firmware between runs, since joining it takes seconds."""

import hashlib
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache, wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple, cast

import pacini_fw

from ..folders import writable_cache
from .target import Target

_MOST_KEPT = 300  # Each result takes up to a third of a megabyte.
More = TypeVarTuple("More")
Code = TypeVar("Code")


def kept(build: Callable[[Target, *More], Code]) -> Callable[[Target, *More], Code]:
    """Keep what `build` returns in Pacini's cache, until any of Pacini's source changes.

    `build` sees only those facts of its target that code depends on, so that boards share results.
    """

    @wraps(build)
    def built(target: Target, /, *more: *More) -> Code:
        for_code = replace(
            target, heap_bytes=0, native_bytes=None, viper_forest=True, version=None, platform=""
        )
        return cast(Code, _from_disk(build, for_code, *more))

    return built


@cache
def _from_disk(build: Callable[..., Any], target: Target, *more: object) -> Any:
    from joblib import Memory  # It takes long to import, and most commands compile nothing.

    def result(_key: str) -> Any:
        memory.reduce_size(items_limit=_MOST_KEPT)
        return build(target, *more)

    # The order of a set differs from run to run, so the key has it sorted.
    facts = vars(target) | {"left_out": sorted(target.left_out)}
    memory = Memory(writable_cache() / "firmware", verbose=0)
    return memory.cache(result)(repr((_digest_of_the_tools(), build.__name__, facts, more)))


@cache
def _digest_of_the_tools() -> str:
    """A hash of the firmware's source, and of everything that compiles it."""
    digest = hashlib.sha256(f"{sys.version} {version('mpy-cross')}".encode())
    for package in (Path(pacini_fw.__file__).parent, Path(__file__).parents[1]):
        for path in sorted(package.rglob("[!.]*.py")):
            digest.update(path.relative_to(package).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()
