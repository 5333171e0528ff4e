"""Reading what firmware a board holds, and running the self-test."""

from typing import Any

from pacini_fw import selftest

from ...compiler.bundle import PACKAGE
from ...compiler.model.source import Setup, model_source
from ...compiler.model.trees import module_source
from ...deploy.blank import blank_for_events, blank_model
from ...hosted import runner
from ...model import JobName
from ...model.frontend import Channel
from ...recordings.clips import Input
from ..repl import BoardError, Repl

# The self-test's model is small, so that even the portable kernel is done in a second.
_INPUT = Input(tuple(Channel(name=axis, unit="mg") for axis in "xyz"), 100, 32)
_HOPS = 2
_SELF_TEST = f"""
from {PACKAGE}.service import checksum, on_trial
MODEL['watch'] = None  # The board's firmware may have been joined without that part.
pacini = on_trial(MODEL)
"""


class Held:
    """What a board has of Pacini: its release and its model's wiring. The model is not started."""

    def __init__(self, repl: Repl) -> None:
        self.release: str | None = None
        self.problem: str | None = None  # This is the error that importing the firmware raised.
        found: Any = (), [], None, None
        try:
            repl.run(f"import {PACKAGE}")
            self.release = repl.value(f"{PACKAGE}.__version__")
            repl.run(f"from {PACKAGE}.model import MODEL")
            found = repl.value("[MODEL.get(key) for key in ('labels', 'sensors', 'panel', 'job')]")
        except BoardError as error:
            # Firmware that `mip` installed has no model.
            if not error.cause.endswith((f"named '{PACKAGE}'", f"named '{PACKAGE}.model'")):
                self.problem = error.cause
        self.labels, self.wirings, self.panel, self.job = found


def self_test(repl: Repl, job: JobName | None) -> tuple[str, bool]:
    """The name of the board's kernel, and whether it computes what the host does.

    The board runs a model that is sent for the purpose, since the host may not have the board's.
    """
    model = blank_for_events(_INPUT) if job == "events" else blank_model([_INPUT], _HOPS)
    tables = model_source(model, Setup(meter=False))
    repl.run(module_source(model, {"forest": model.forest}) + tables)
    repl.run(_SELF_TEST)
    kernel, answer = repl.value("(pacini.status()['kernel'], checksum(pacini))")
    on_host = runner.start(model, runner.RunOptions(meter=False))
    return kernel, answer == selftest.checksum(on_host)
