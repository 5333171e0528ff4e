"""The demo from a built wheel, away from the checkout."""

import os
import site
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_carries_all_that_the_demo_and_export_need(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    # -S leaves out the .pth file through which an editable install finds the checkout.
    path = os.pathsep.join([str(tmp_path / "installed"), *site.getsitepackages()])

    def pacini(*arguments):
        command = [sys.executable, "-S", "-m", "pacini", *arguments]
        environment = os.environ | {"PYTHONPATH": path}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    demo = pacini("demo")
    for words in ("generated", "Self-test passed", " 0 differ", "rattling", "pacini train data"):
        assert words in demo
    assert "mpremote cp" in pacini("export", "pacini-demo/fan.pacini", "-o", "out")
    assert "<svg" in (tmp_path / "pacini-demo" / "fan.html").read_text()
    assert (tmp_path / "installed" / "pacini" / "py.typed").exists()
    assert (tmp_path / "installed" / "pacini_boards" / "pico.toml").exists()
