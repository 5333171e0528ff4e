"""The demo from a built wheel: installed read-only, with a read-only home and no UTF-8 output."""

import os
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pacini.device.interpreter import find_interpreter

ROOT = Path(__file__).parent.parent
# Root writes anywhere, until it gives up the right to.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)


@pytest.mark.slow
def test_the_wheel_carries_all_that_the_demo_and_export_need(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    # -S leaves out the .pth file through which an editable install finds the checkout.
    path = os.pathsep.join([str(tmp_path / "installed"), *site.getsitepackages()])
    (tmp_path / "home").mkdir()
    subprocess.run(["chmod", "-R", "a-w", tmp_path / "home", tmp_path / "installed"], check=True)
    assert subprocess.run([*AS_A_USER, "touch", tmp_path / "home" / "file"]).returncode
    environment = {
        "HOME": str(tmp_path / "home"),
        "PATH": os.pathsep.join([str(find_interpreter().parent), os.defpath]),
        "PYTHONPATH": path,
        "PYTHONIOENCODING": "cp1252",  # as in a pipe on Windows
    }

    def pacini(*arguments):
        command = [*AS_A_USER, sys.executable, "-S", "-m", "pacini", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment).decode("cp1252")

    demo = pacini("demo", "-o", "風")
    assert r"They are in \u98a8." in demo
    for words in ("generated", "Self-test passed", " 0 differ", "rattling", "pacini train data"):
        assert words in demo
    assert "mpremote cp" in pacini("export", "風/fan.pacini", "-o", "out")
    assert "<svg" in (tmp_path / "風" / "fan.html").read_text()
    assert (tmp_path / "installed" / "pacini" / "py.typed").exists()
    assert (tmp_path / "installed" / "pacini_boards" / "pico.toml").exists()
