"""Running code on the real interpreter."""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import get_args

import pacini_fw
from pacini.compiler.bundle import build
from pacini.compiler.model.source import Setup
from pacini.compiler.target import Architecture, Target
from pacini.device.interpreter import find_interpreter


def run(code, folder=None, text_in=None, heap_kb=16384):
    done = subprocess.run(
        [find_interpreter(), "-X", f"heapsize={heap_kb}K", "-c", code],
        cwd=folder,
        input=text_in,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def answer(code, folder=None):
    return json.loads(run(code, folder))


@cache
def target(native=True):
    number = answer("import sys; print(sys.implementation._mpy >> 10 & 15)")
    architecture = dict(enumerate(get_args(Architecture), 1)).get(number)
    return Target(architecture if native else None, 10_000_000)


def bundle(model, native=True):
    return build(model, target(native), Setup(), viper_forest=True)


def as_source(model, folder):
    """The firmware as `mip` installs it, with a model beside it."""
    package = shutil.copytree(Path(pacini_fw.__file__).parent, folder / "pacini_fw")
    for name, source in build(model, Target(None, 0), Setup(), False).sources.items():
        (package / name).write_text(source)
    return folder


def spoiling(kernel):
    """Code that makes a kernel of the joined firmware do nothing. Joining may prefix its name."""
    return (
        "\nfrom pacini_fw import engine as _core\n"
        f"[setattr(_core, n, lambda *_: 0) for n in dir(_core) if n.endswith({kernel!r})]\n"
    )


def install(files, folder):
    for name, content in files.items():
        path = folder / "pacini_fw" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return folder
