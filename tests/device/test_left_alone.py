"""What the commands must not take from a board that somebody relies on."""

import os
import threading
import tty

import pytest

from pacini.cli.export import as_typed
from pacini.device.link import Link
from pacini.device.ports import connect
from pacini.device.repl import NoAnswerError, Repl, borrowed
from pacini.device.virtual import virtual_board
from pacini.errors import PaciniError
from support.breadboard import breadboard
from support.machines import pump, write
from support.own_program import copy_to


def ask(port, *commands):
    with connect(port) as transport:
        link = Link(transport.serial)
        link.greet()
        return [link.ask(command) for command in commands][-1]


def on_board(port, expression):
    with connect(port) as transport, borrowed(transport) as repl:
        return repl.value(expression)


def test_no_command_ends_a_learning_unasked(pacini, pump_alarm_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    healthy = write(tmp_path / "healthy.csv", pump(21.3))
    with virtual_board(tmp_path / "board") as name:
        port = "--port", name
        pacini("flash", pump_alarm_file, *port)
        pacini("learn", "--replay", healthy, *port)
        ask(name, "learn 7200")
        assert pacini("examples", "list", *port, "--json").json["examples"] == {"on": 1}
        assert pacini("examples", "pull", *port, "--json").json["examples"] == 1
        assert pacini("monitor", "--replay", healthy, *port).status == 0
        for command in (("examples", "compact"), ("flash", pump_alarm_file)):
            assert pacini(*command, *port).refused("is learning", "learn --stop")
        assert ask(name, "status")["alarm"]["learning_s"] == 7200
        assert pacini("learn", "--stop", *port).refused("never ran steadily")
        assert pacini("examples", "compact", *port).status == 0


def test_a_class_taught_earlier_does_not_silence_a_new_alarm(
    pacini, model_file, pump_alarm_file, tmp_path
):
    port, fault = ("--port", f"virtual:{tmp_path}"), write(tmp_path / "f.csv", pump(12, wobble=3))
    pacini("flash", model_file, *port)
    pacini("teach", "broken", "--replay", fault, *port)
    pacini("flash", pump_alarm_file, *port)
    last = pacini("monitor", "--replay", fault, *port, "--json").lines[-1]
    assert (last["label"], last["alarm"]) == ("broken", True)


def test_no_line_ends_the_program(pacini, pump_alarm_file, tmp_path):
    pacini("flash", pump_alarm_file, "--port", f"virtual:{tmp_path}")
    with connect(f"virtual:{tmp_path}") as transport:
        link = Link(transport.serial)
        link.greet()
        for start in ("learn", "alarm after", "sensitivity", "stride", "data"):
            for digits in (40, 200):
                with pytest.raises(PaciniError, match="refused"):
                    link.ask(f"{start} {'9' * digits}")
        assert link.ask("status")["alarm"]["on"]


def test_the_documented_keywords_work(pacini, eco_file, tmp_path):
    pacini("flash", eco_file, "--port", port := f"virtual:{tmp_path}")
    calls = "p.set_stride(n=5) or p.set_band(n=3, on=True) or p.status()['stride']"
    assert on_board(port, f"(lambda p: {calls})(__import__('pacini_fw').load())") == 5


@pytest.mark.parametrize("name", ["model.mpy", "engine.mpy", "__init__.py"])
@pytest.mark.slow
def test_flash_repairs_a_truncated_file_and_keeps_the_examples(
    pacini, model_file, fan, tmp_path, name
):
    port = "--port", f"virtual:{tmp_path}"
    pacini("flash", model_file, *port)
    pacini("teach", "mine", "--replay", fan / "test/slow/take1.csv", *port)
    with connect(port[1]) as transport:
        (repl := Repl(transport)).enter()
        whole = repl.value(f"open('/lib/pacini_fw/{name}', 'rb').read()")
        repl.write(f"/lib/pacini_fw/{name}", whole[: len(whole) // 2])
    if name != "__init__.py":
        assert pacini("monitor", *port).refused(f"{name} is damaged", "pacini flash")
    assert pacini("flash", model_file, *port, "--json").json["sent"] == [name]
    assert ask(port[1], "status")["taught"] == {"mine": 4}


def panel_of(wired):
    model = "__import__('pacini_fw.model', None, None, ['MODEL']).MODEL"
    return on_board(wired.port, f"{model}['panel'] | {{'locked': {model}['locked']}}")


def test_flashing_again_keeps_the_pins_and_the_lock_and_says_so(pacini, pump_alarm_file, tmp_path):
    with breadboard(tmp_path) as wired:
        flash = "flash", pump_alarm_file, "--port", wired.port
        first = "--board", wired.board_file, "--pins", "alarm=16,alarm_level=0", "--lock-learning"
        assert "keeps" not in pacini(*flash, *first).out
        again = pacini(*flash).out
        assert "with the alarm on pin 16" in again and "stays locked" in again
        assert "pin 16" in pacini(*flash, "--pins", "button=14").out
        wanted = {"alarm": 16, "alarm_level": 0, "button": 14, "locked": True}
        assert panel_of(wired).items() >= wanted.items()
        anew = pacini(*flash, "--board", wired.board_file, "--allow-learning").out
        assert "had --pins alarm=16, --pins alarm_level=0, which this flash does not keep" in anew
        assert panel_of(wired).items() >= {"alarm": None, "locked": False}.items()


def test_a_blank_board_that_knows_nothing_is_not_locked(pacini):
    assert pacini("flash", "--lock-learning", "--port", "virtual").refused("learned nothing")


@pytest.mark.slow
def test_the_pins_of_the_last_release_are_kept_too(pacini, pump_alarm_file, tmp_path):
    """That release has no record, so they are read from its model."""
    panel = {"button": 15, "pressed_level": 0, "led": 25, "alarm": 16, "alarm_level": 0}
    model = {"labels": ("on",), "sensors": [], "panel": panel}
    with breadboard(tmp_path) as wired:
        old = {"__init__.py": "__version__ = '0.2.0'", "model.py": f"MODEL = {model}"}
        copy_to(wired.port, {f"lib/pacini_fw/{name}": text for name, text in old.items()})
        assert "alarm on pin 16" in pacini("flash", pump_alarm_file, "--port", wired.port).out
        assert panel_of(wired).items() >= panel.items()


@pytest.mark.parametrize("banner", [b"\r\nrst:0xc (SW_CPU_RESET),boot:0x13\r\n", b""])
def test_a_board_that_reboots_into_its_program_is_given_up(monkeypatch, banner):
    """It prints results for ever, so it is never silent."""
    monkeypatch.setattr("pacini.device.repl._WORK_S", 60 if banner else 0.5)
    master, slave = os.openpty()
    tty.setraw(slave)
    done = threading.Event()

    def board():
        os.write(master, b">")
        while b"\x04" not in os.read(master, 100):
            pass
        os.write(master, b"OK" + banner)
        while not done.wait(0.05):
            os.write(master, b'{"t": 1}\r\n')

    with connect(os.ttyname(slave)) as transport:
        transport.use_raw_paste = False
        (thread := threading.Thread(target=board)).start()
        try:
            with pytest.raises(NoAnswerError, match="restarted" if banner else "stopped answering"):
                Repl(transport).run("crash()")
        finally:
            done.set()
            thread.join()
    os.close(master)
    os.close(slave)


def test_paths_are_quoted_for_the_users_shell():
    paths = ["out\\lib", "C:\\My files & more\\main.py"]
    assert as_typed(paths, "nt") == 'out\\lib "C:\\My files & more\\main.py"'
    assert as_typed(["my out/lib"], "posix") == "'my out/lib'"
