"""The virtual board's terminal: when it takes input, and how it ends on macOS."""

import os
import select
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from pacini.device import virtual
from pacini.device.ports import connect
from pacini.device.repl import Repl


@pytest.fixture
def revoking(monkeypatch):
    """Once a pty's leader has exited and its output is read, its master gives only end of file.

    That is what xnu does in bsd/kern/kern_exit.c and tty_dev.c. Linux leaves the pty as it was.
    """
    masters, leaders = {}, {}
    open_pty, start = os.openpty, subprocess.Popen

    def opening():
        master, slave = open_pty()
        masters[os.ttyname(slave)], leaders[master] = master, []
        return master, slave

    def starting(command, **options):
        process = start(command, **options)
        for terminal in masters.keys() & set(map(str, command)):
            leaders[masters[terminal]].append(process)
        return process

    def selecting(reads, *others):
        for end in reads:  # Some belong to the boards of other tests, which are still powered.
            has_ended = any(leader.poll() is not None for leader in leaders.get(end, ()))
            if has_ended and not select.select([end], [], [], 0)[0]:
                with Path(os.devnull).open("r+b") as nothing:
                    os.dup2(nothing.fileno(), end)
        return select.select(reads, *others)

    monkeypatch.setattr(os, "openpty", opening)
    monkeypatch.setattr(subprocess, "Popen", starting)
    monkeypatch.setattr(virtual, "select", SimpleNamespace(select=selecting))


def test_it_comes_back_from_every_soft_reset_and_leaks_no_terminal(revoking, tmp_path):
    with virtual.virtual_board(tmp_path) as port, connect(port) as transport:
        serial, open_files = transport.serial, set()
        serial.timeout = 10
        for _ in range(4):
            serial.write(b"print(6 * 7)\r")
            assert serial.read_until(b"42\n>>> ").endswith(b"42\n>>> ")
            open_files.add(len(list(Path("/dev/fd").iterdir())))
            serial.write(b"\x04")
            assert b"soft reboot" in serial.read_until(b">>> ")
    assert len(open_files) == 1


def test_ctrl_c_waits_until_the_program_has_loaded(tmp_path, monkeypatch):
    """One that came during an import would hang the unix port now and then."""
    monkeypatch.setattr(virtual, "_LOADING_S", 10)
    slow = b"import time\ntime.sleep(0.5)\nloaded = 42\nprint('\"ready\"')\ntime.sleep(99)"
    with connect(f"virtual:{tmp_path}") as transport:
        (repl := Repl(transport)).enter()
        repl.write("main.py", slow)
    with connect(f"virtual:{tmp_path}") as transport:
        transport.serial.write(b"\x03")
        transport.read_until(1, b">>> ")
        transport.serial.write(b"globals().get('loaded')\r")
        assert b"42" in transport.read_until(1, b">>> ")
