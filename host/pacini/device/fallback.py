"""Falling back to slower kinds of code until one works on the board."""

from collections.abc import Callable
from dataclasses import replace

from ..compiler.target import Target
from ..deploy.deployment import Deployment
from ..deploy.footprint import MisfitError
from ..errors import PaciniError
from .checks import CodeError

_OLDEST_ESP32_WITH_ROOM = (1, 27)  # Its viper code is known to fit. That of 1.23 does not.


class Fallback:
    """Holds the `deployment` to try next.

    The kernels are tried as Thumb, as viper and as bytecode. With each, the forest is tried as
    machine code first, and then as bytecode.
    """

    def __init__(self, deploy: Callable[[Target], Deployment], fastest: Target) -> None:
        self._deploy = deploy
        self._first_error: PaciniError | None = None
        self._setbacks: list[str] = []
        self._advice = ""
        is_old = fastest.version and fastest.version < _OLDEST_ESP32_WITH_ROOM
        if is_old and fastest.platform == "esp32":
            self._advice = " MicroPython 1.27 has room for viper on this board, so install that."
        self._plan(fastest)

    def step_down(self, error: CodeError) -> None:
        """Take the next slower deployment, after `error`. Raises PaciniError if none is left."""
        bundle = self.deployment.bundle
        self._first_error = self._first_error or error
        self._setbacks.append(f"{self._code()} {error.fault}")
        if bundle.viper_forest and self.deployment.model.forest:
            self._plan(replace(bundle.target, viper_forest=False))
        else:
            self._plan(_with_slower_kernel(bundle.target))

    def news(self) -> list[str]:
        """What it fell back to and why, if it did, and which runtime would do better."""
        advice = "" if self.deployment.bundle.target.architecture else self._advice
        if not self._setbacks:
            return [f"It runs {self._code()}.{advice}"] if advice else []
        return [f"Fell back to {self._code()}, since {'; '.join(self._setbacks)}.{advice}"]

    def _plan(self, target: Target | None) -> None:
        while target:
            try:
                self.deployment = self._deploy(target)
                return
            except MisfitError as error:
                self._first_error = self._first_error or error
                self._setbacks.append(f"the {target.kernel} kernel would not fit or keep up")
                target = _with_slower_kernel(target)
        assert self._first_error
        more = self._advice
        if isinstance(self._first_error, CodeError) and len(self._setbacks) > 1:
            more = f" Slower code did no better: {'; '.join(self._setbacks[1:])}.{more}"
        raise PaciniError(f"{self._first_error}{more}") if more else self._first_error

    def _code(self) -> str:
        bundle = self.deployment.bundle
        if not bundle.target.architecture:
            return "the portable kernel in bytecode"
        if not self.deployment.model.forest:
            return f"the {bundle.target.kernel} kernel"
        forest = bundle.target.kernel if bundle.viper_forest else "bytecode"
        return f"the {bundle.target.kernel} kernel with a {forest} forest"


def _with_slower_kernel(target: Target) -> Target | None:
    if target.kernel == "thumb":
        return replace(target, assembler=False, viper_forest=True)
    return replace(target, architecture=None) if target.architecture else None
