"""Running mpy-cross."""

import subprocess
import tempfile
from pathlib import Path

import mpy_cross

from .target import Architecture

# MicroPython 1.23 and later load this format of .mpy file.
VERSION, SUB_VERSION = 6, 3


class CompileError(Exception):
    """mpy-cross refused a module. That is Pacini's fault, and not the user's."""


def compile_module(
    name: str, source: str, architecture: Architecture | None, asserts: bool = True
) -> bytes:
    """The .mpy file for some source, which tracebacks will call `name`. Raises CompileError."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "module.py")
        path.write_text(source, encoding="utf-8")
        options = ["-s", name, "-X", "heapsize=64M"]
        if architecture:
            options.append(f"-march={architecture}")
        if not asserts:
            options.append("-O1")  # From -O3 up, the line numbers would go too.
        process = mpy_cross.run(*options, path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        complaints = process.communicate()[0].decode(errors="replace")
        # For a branch that is out of range, mpy-cross may complain and still exit with success.
        if process.returncode or complaints:
            raise CompileError(f"mpy-cross failed on {name}: {complaints}")
        return path.with_suffix(".mpy").read_bytes()
