"""The commands against stock CircuitPython, through its port and a drive that lags behind."""

import shutil
from contextlib import contextmanager

import pytest

from emulator import Accelerometer, Led, Pico, mounted
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.device import checks, drive
from pacini.device import mounted as waiting
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions
from support import live
from support.machines import pump

PICO_KB = find_board("pico-circuitpython").heap_kb
BLUEFRUIT_KB = find_board("playground-bluefruit").heap_kb


@contextmanager
def plugged_in(firmware, folder, *devices, heap_kb=PICO_KB, files=()):
    """Yields the board, and its --port and --drive. Python's stack eats the heap that is cut."""
    stack = f"CIRCUITPY_PYSTACK_SIZE = {1536 + 1000 * (PICO_KB - heap_kb)}\n"
    stock = {"code.py": 'print("Hello World!")\n', "settings.toml": stack}
    pico = Pico(firmware, *devices, files=stock | dict(files))
    assert pico.repl().value("__import__('gc').mem_free()") == pytest.approx(
        1000 * heap_kb, abs=1500
    )
    with mounted(pico, folder), pico.serve(real_time=False) as port:
        yield pico, ("--port", port), ("--drive", folder)


def test_record_on_a_new_board(circuitpython, pacini, tmp_path):
    sensor = Accelerometer(live.shaking("slow"))
    with plugged_in(circuitpython, tmp_path / "drive", sensor) as (pico, port, folder):
        options = ("--label", "slow", "--seconds", 1.5, *port, *folder, "--json")
        (saved,) = pacini("record", tmp_path / "data", *options).json["files"]
    assert saved["rate_hz"] == pytest.approx(200, rel=0.02)
    recorded = read_recording(tmp_path / "data" / "slow" / "take001.csv", ReadOptions())
    delivered = 8 * live.digits(sensor)
    assert len(recorded.samples) >= 295
    assert recorded.samples.astype(delivered.dtype).tobytes() in delivered.tobytes()
    assert pico.files()["code.py"] == b'print("Hello World!")\n'


def test_the_demo_model_in_a_bluefruits_heap(circuitpython, pacini, model_file, fan, tmp_path):
    one_class = shutil.copytree(fan / "test" / "slow", tmp_path / "data" / "slow").parent
    board = circuitpython, tmp_path / "drive", Accelerometer(live.shaking("slow"))
    with plugged_in(*board, heap_kb=BLUEFRUIT_KB) as (_, port, folder):
        flashed = pacini("flash", model_file, *port, *folder, "--json")
        assert (flashed.json["kernel"], flashed.json["running"]) == ("portable", True)
        assert "The lis3dh samples at" in flashed.err
        assert "no memory to switch to the forest" in flashed.err
        results = pacini("monitor", *port, "--seconds", 1, "--json").lines
        # About one start in seventy has a window that the host too calls unknown.
        assert {result["best"] for result in results} == {"slow"}
        found = pacini("verify", model_file, one_class, *port, "--seconds", 3, "--json")
        assert found.json.items() >= {"windows": 3, "mismatches": 0, "kernel": "portable"}.items()


def test_an_alarm_with_a_fail_safe_pin_is_flashed_beside_its_watchdog(
    circuitpython, pacini, pump_alarm_file, tmp_path
):
    sensor, pin = Accelerometer(pump(10) / live.GRAVITY), Led(16)
    with plugged_in(circuitpython, tmp_path, sensor, pin) as (pico, port, folder):
        done = pacini(
            "flash", pump_alarm_file, *port, *folder, "--pins", "alarm=GP16,alarm_level=0"
        )
    assert "gets a watchdog" in done.out and "Self-test passed" in done.out, done.err
    pico.run_until(lambda: pin.lit, 15)


def test_the_store_of_a_board_that_runs_without_teaching_can_be_changed(
    circuitpython, pacini, model, tmp_path
):
    small = find_board("pico-circuitpython").model_copy(update={"heap_kb": BLUEFRUIT_KB})
    bundle = deploy(model, small, DeployOptions()).bundle
    assert "'teaching': False" in bundle.sources["model.py"]
    files = {f"lib/pacini_fw/{name}": content for name, content in bundle.files.items()}
    with plugged_in(circuitpython, tmp_path, heap_kb=BLUEFRUIT_KB, files=files) as (_, port, _):
        assert pacini("examples", "forget", "mine", *port).refused("no class of that name")
        done = pacini("examples", "forget", "--all", *port)
    assert done.status == 0, done.err


def test_a_long_answer_goes_out_of_a_heap_that_has_only_small_holes(circuitpython, model):
    code = """
from pacini_fw.console import Terminal
terminal, hoard = Terminal(), None
terminal.answer("x" * 900)
def main():
    global hoard
    for size in (2000, 200):
        try:
            while True: hoard = (hoard, bytearray(size))
        except MemoryError: pass
    while not terminal.drained(): pass
main()
"""
    pico = Pico(
        circuitpython, files=live.files_for(model, "pico-circuitpython") | {"code.py": code}
    )
    pico.run_until(lambda: b"x" * 900 in pico.usb.received, 6)


def test_in_a_smaller_heap_it_is_refused_before_anything_is_copied(
    circuitpython, pacini, model_file, tmp_path
):
    with plugged_in(circuitpython, tmp_path, heap_kb=110) as (_, port, folder):
        assert pacini("flash", model_file, *port, *folder).refused("does not fit", "RAM")
    assert not (tmp_path / "lib").exists()


def test_the_old_program_comes_back_when_the_new_one_does_not_start(
    circuitpython, pacini, model_file, tmp_path, monkeypatch
):
    def fail(*_, **__):
        raise checks.CodeError("failed", "It failed.")

    # Only the last check fails. The two before it are skipped, since they take minutes here.
    monkeypatch.setattr(checks, "load", lambda *_, **__: None)
    monkeypatch.setattr(checks, "self_test", lambda *_: ("portable", []))
    monkeypatch.setattr(checks, "start", fail)
    old = {"lib/pacini_fw/__init__.py": b"old = 1"}
    with plugged_in(circuitpython, tmp_path, files=old) as (pico, port, folder):
        before = pico.files()
        assert pacini("flash", model_file, *port, *folder).refused("It failed.")
        assert pico.files() == before


def test_the_drive_must_be_this_boards_and_must_reach_it(
    circuitpython, pacini, model_file, tmp_path, monkeypatch
):
    twin, stuck = tmp_path / "twin", tmp_path / "stuck"
    with plugged_in(circuitpython, tmp_path / "drive") as (pico, port, _):
        notes = pico.files()["boot_out.txt"]
        for folder, text in ((twin, notes.replace(b"UID:", b"UID:1")), (stuck, notes)):
            folder.mkdir()
            (folder / "boot_out.txt").write_bytes(text)
        assert pacini("flash", model_file, *port, "--drive", twin).refused("not the drive")
        monkeypatch.setattr(drive, "mounted", lambda: [twin, stuck])
        monkeypatch.setattr(waiting, "_ARRIVAL_S", 1)
        assert pacini("flash", model_file, *port).refused("does not see", str(stuck))
