"""Copying to a CircuitPython drive."""

import contextlib
import itertools
import os
import pathlib
import shutil

import pytest

from pacini.compiler.bundle import MAIN
from pacini.deploy.blank import blank_for
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.device import drive as drives
from pacini.device import ports
from pacini.device.facts import Facts
from pacini.device.scripts.checksum import checksum

BANNER = "Adafruit CircuitPython 9.2.8 on 2025-05-28; Raspberry Pi Pico with rp2040\r\n"


@pytest.fixture
def drive(tmp_path, monkeypatch):
    monkeypatch.setattr(ports, "comports", list)
    (tmp_path / "drive").mkdir()
    (tmp_path / "drive" / "boot_out.txt").write_text(BANNER)
    (tmp_path / "drive" / "code.py").write_text('print("Hello World!")\n')
    return tmp_path / "drive"


def test_a_package_that_is_half_swapped_in_has_another_checksum(tmp_path):
    """`flash` waits until the board's checksum is the drive's."""
    sums = set()
    for number, place in enumerate(drives.PACKAGE_PLACES):
        (package := tmp_path / str(number) / place).mkdir(parents=True)
        (package / "model.py").write_text("MODEL = {}")
        sums.add(checksum(str(tmp_path / str(number)), drives.PACKAGE_PLACES))
    assert len(sums) == 2


def test_flash_copies_the_program_and_nothing_else(pacini, model_file, drive):
    done = pacini("flash", model_file, "--drive", drive, "--json")
    assert done.json["running"]
    assert "self-test" in done.err
    assert [path.name for path in (drive / "lib").iterdir()] == ["pacini_fw"]
    again = pacini("flash", model_file, "--drive", drive, "--smooth", 3, "--json")
    assert again.json["sent"] == ["model.py"]


def test_the_users_files_are_kept(pacini, model_file, drive):
    (drive / "code.py").rename(drive / "main.py")
    (drive / "main.py").write_text("mine")
    assert not pacini("flash", model_file, "--drive", drive, "--json").json["running"]
    assert not (drive / "code.py").exists()
    assert pacini("flash", model_file, "--drive", drive, "--replace-main", "--json").json["running"]
    assert (drive / "main.py.1.bak").read_text() == "mine"


def while_any(left, real):
    return lambda *arguments, **options: [next(left), real(*arguments, **options)][1]


@pytest.mark.parametrize("new_firmware", [False, True])
def test_stopped_at_any_step_it_leaves_one_program_whole(model, drive, monkeypatch, new_firmware):
    board = find_board("pico-circuitpython")
    old, new = (
        deploy(one, board, DeployOptions()).bundle for one in (blank_for(["lis3dh"], None), model)
    )
    if new_firmware:
        new.files["engine.py"] += b"# newer\n"
    drives.install(old.files, drive)
    for steps in itertools.count():
        copy, left = shutil.copytree(drive, drive.with_name(f"drive{steps}")), iter(range(steps))
        with monkeypatch.context() as patch:
            for owner, name in (
                (pathlib.Path, "rename"),
                (pathlib.Path, "replace"),
                (shutil, "rmtree"),
            ):
                patch.setattr(owner, name, while_any(left, getattr(owner, name)))
            try:
                drives.install(new.files, copy)
                break
            except StopIteration:
                pass
        package = next(p for p in (copy / "pacini_fw", copy / "lib" / "pacini_fw") if p.exists())
        whole = [
            b for b in (old, new) if (package / "model.py").read_bytes() == b.files["model.py"]
        ]
        assert all((package / name).read_bytes() == text for name, text in whole[0].files.items())
    assert steps > 3


@pytest.fixture
def macos(monkeypatch):
    """As macOS treats a FAT drive: a file that is deleted takes its `._` twin along."""
    unlink = os.unlink

    def unlink_both(path, *, dir_fd=None):
        unlink(path, dir_fd=dir_fd)
        path = pathlib.Path(path)
        with contextlib.suppress(FileNotFoundError):
            unlink(path.with_name(f"._{path.name}"), dir_fd=dir_fd)

    monkeypatch.setattr(os, "unlink", unlink_both)


@pytest.mark.parametrize("command", ["flash", "export"])
def test_macos_twins_do_not_trip_an_update(pacini, model_file, drive, macos, command):
    package = drive / "lib" / "pacini_fw"
    package.mkdir(parents=True)
    for number in range(40):
        for name in (f"old{number}.py", f"._old{number}.py"):
            (package / name).write_text("old")
    where = {"flash": ("--drive", drive), "export": ("-o", drive, "--board", "pico-circuitpython")}
    done = pacini(command, model_file, *where[command])
    assert done.status == 0, done.err
    assert (package / "model.py").exists()
    assert not [*package.glob("*old*")]


@pytest.mark.parametrize(
    ("files", "run"), [(("main.py", "main.txt"), "main.py"), (("code.py.txt",), "code.py.txt")]
)
def test_the_main_program_that_circuitpython_runs_is_the_one_replaced(drive, files, run):
    (drive / "code.py").unlink()
    for name in files:
        (drive / name).write_text("mine")
    assert not drives.install_main(drive, replace=False)
    assert drives.install_main(drive, replace=True)
    assert [name for name in files if (drive / name).read_bytes() == MAIN] == [run]


def test_the_heap_that_a_board_reports_counts_for_more_than_its_file():
    board = find_board("pico-circuitpython")
    assert Facts("circuitpython", (9,), "", heap_bytes=99_000).target(board).heap_bytes == 99_000
    assert Facts("circuitpython", (9,), "").target(board).heap_bytes == 167_000
