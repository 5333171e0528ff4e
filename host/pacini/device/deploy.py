"""What `flash` and `verify` do with a board."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from mpremote.transport_serial import SerialTransport

from .. import runtime
from ..errors import PaciniError
from ..model import Model
from ..progress import each
from ..recordings.conform import Clip
from .install import Installer, Staged
from .link import Link
from .repl import borrowed


@dataclass(frozen=True)
class Flashed:
    staged: Staged
    running: bool  # False where the user's own main.py was kept


@dataclass(frozen=True)
class Verified:
    kernel: str
    windows: int
    mismatches: list[str]  # where each is


def flash(transport: SerialTransport, model: Model, replace_main: bool = False) -> Flashed:
    with borrowed(transport) as repl:
        installer = Installer(repl)
        staged = installer.stage(model)
        running = installer.commit(replace_main)
    if running and Link(transport.serial).greet()["model"] != model.fingerprint():
        raise PaciniError("The board started another model. Check what its boot.py does.")
    return Flashed(staged, running)


def verify(
    transport: SerialTransport,
    model: Model,
    clips: Sequence[Clip],
    classifier: str | None = None,
    stride: int = 1,
) -> Verified:
    """Compare every window's features and result. The board's own program stays as it was."""
    pacini = runtime.start(model, classifier, stride)
    link, windows, mismatches = Link(transport.serial), 0, []
    with borrowed(transport) as repl:
        installer = Installer(repl)
        staged = installer.stage(model)
        repl.start("pacini.run()")
        for command in (f"classifier {pacini.classifier}", f"stride {stride}", "features on"):
            link.ask(command)
        for clip in each(clips, "Replaying"):
            on_host = (
                {**json.loads(result.json()), "features": list(pacini.features)}
                for result in runtime.classify(pacini, clip)
            )
            for expected, found in zip_longest(on_host, link.replay(clip)):
                windows += 1
                if expected != found:
                    mismatches.append(f"{clip.path} at {(expected or found)['t']} s")
        installer.discard()
    return Verified(staged.kernel, windows, mismatches)
