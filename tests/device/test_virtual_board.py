"""The commands, with the real mpremote against the real interpreter."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from pacini.device import checks, ports
from pacini.device.flash import Request, flash
from pacini.device.install import Installer
from pacini.device.link import Link
from pacini.device.ports import connect
from pacini.device.repl import Repl, borrowed, script
from pacini.device.virtual import virtual_board
from pacini.hosted import runner
from pacini.model.modelfile import save
from support import micropython


@pytest.fixture
def port(tmp_path):
    return f"virtual:{tmp_path / 'board'}"


def on_board(port, code):
    with connect(port) as transport, borrowed(transport) as repl:
        return repl.run(code).strip()


def running_model(port):
    with connect(port) as transport:
        return Link(transport.serial).greet()["model"]


def test_monitor_replays_what_predict_predicts(pacini, model_file, fan, port):
    assert pacini("flash", model_file, "--port", port, "--json").json["running"]
    replayed = pacini("monitor", "--port", port, "--replay", fan / "tour.csv", "--json").lines
    assert replayed == pacini("predict", model_file, fan / "tour.csv", "--json").lines


def test_flash_names_its_sensor_and_replays_take_a_unit(pacini, model_file, fan, port, tmp_path):
    assert "It reads no sensor" in pacini("flash", model_file, "--port", port).out
    in_g = np.loadtxt(fan / "tour.csv", delimiter=",", skiprows=1)[:800, -3:] / 9.80665
    (tmp_path / "data" / "slow").mkdir(parents=True)
    np.savetxt(file := tmp_path / "data" / "slow" / "g.csv", in_g, delimiter=",")
    options = ("--rate", 200, "--unit", "g", "--json")
    predicted = pacini("predict", model_file, file, *options).lines
    assert predicted != pacini("predict", model_file, file, "--rate", 200, "--json").lines
    assert pacini("monitor", "--port", port, "--replay", file, *options).lines == predicted
    verified = pacini("verify", model_file, tmp_path / "data", "--port", port, *options).json
    assert verified["windows"] == len(predicted)


@pytest.mark.parametrize("classifier", ["forest", "knn", "tree"])
def test_verify(pacini, model_file, fan, classifier):
    options = ("--port", "virtual", "--classifier", classifier, "--seconds", 5, "--json")
    kernel = "viper" if micropython.target().architecture else "portable"
    found = pacini("verify", model_file, fan / "test", *options).json
    assert found.items() >= {"windows": 35, "mismatches": 0, "kernel": kernel}.items()


def test_verify_leaves_the_boards_own_model(pacini, model, model_file, eco_file, fan, port):
    pacini("flash", model_file, "--port", port)
    found = pacini("verify", eco_file, fan / "test", "--port", port, "--stride", 7, "--json").json
    assert (found["windows"], found["mismatches"]) == (105, 0)
    assert running_model(port) == model.fingerprint()
    assert on_board(port, "import os; print(os.listdir())") == "['lib', 'main.py']"


def test_verify_notices_one_wrong_integer(pacini, model_file, fan, monkeypatch):
    messages = runner.messages

    def one_off(host, clip):
        for result in messages(host, clip):
            host.pipeline.features[3] += result["t"] == 3
            yield result

    monkeypatch.setattr(runner, "messages", one_off)
    done = pacini("verify", model_file, fan / "test", "--port", "virtual", "--json")
    assert (done.status, json.loads(done.out)["mismatches"]) == (1, 5)


def test_only_what_changed_is_sent(pacini, model, model_file, port, tmp_path):
    pacini("flash", model_file, "--port", port)
    assert pacini("flash", model_file, "--port", port, "--json").json["sent"] == []
    save(model.model_copy(update={"forest": model.forest[:3]}), tmp_path / "other.pacini")
    sent = pacini("flash", tmp_path / "other.pacini", "--port", port, "--json").json["sent"]
    assert set(sent) == {"model.mpy", "model_forest.mpy", "__init__.py"}  # The last has checksums.


def test_a_failed_self_test_leaves_the_old_model(
    pacini, model, model_file, eco_file, port, monkeypatch
):
    pacini("flash", model_file, "--port", port)
    monkeypatch.setattr(checks.selftest, "checksum", lambda *_: -1)
    assert pacini("flash", eco_file, "--port", port).refused("self-test failed")
    assert running_model(port) == model.fingerprint()


def test_the_users_main_is_replaced_only_when_asked(pacini, model_file, port):
    on_board(port, "with open('main.py', 'w') as f: f.write('mine = 1')")
    assert "--replace-main" in pacini("flash", model_file, "--port", port).err
    assert on_board(port, "print(open('main.py').read())") == "mine = 1"
    assert pacini("flash", model_file, "--port", port, "--replace-main", "--json").json["running"]
    backups = "import os; print([open(n).read() for n in os.listdir() if n.endswith('.bak')])"
    assert on_board(port, backups) == "['mine = 1']"


def test_a_full_flash_is_named(pacini, model_file, port):
    on_board(port, "with open('big', 'wb') as f: [f.write(bytes(4096)) for _ in range(335)]")
    assert pacini("flash", model_file, "--port", port).refused("no room")


def test_after_ctrl_c_the_repl_has_the_same_object(model, port):
    with connect(port) as transport:
        flash(transport, Request(model))
        Link(transport.serial).ask("classifier forest")
        transport.enter_raw_repl(soft_reset=False)
        repl = Repl(transport)
        repl.run("pacini.feed([0, 0, 9.8] * 400)")
        assert repl.value("pacini.status()['classifier']") == "forest"
        assert repl.value("pacini.poll().t") == repl.value("pacini.last.t") == 2
        # Left in the raw REPL, the board is started again for whoever wants its results.
        assert Link(transport.serial).greet()["model"] == model.fingerprint()


def test_an_export_runs_when_copied_with_the_mpremote_command(pacini, model, model_file, tmp_path):
    architecture = micropython.target().architecture
    lines = [
        'title = "unix"',
        "heap_kb = 900",
        f'architecture = "{architecture}"' * bool(architecture),
    ]
    (tmp_path / "unix.toml").write_text("\n".join(lines))
    pacini("export", model_file, "-o", tmp_path / "out", "--board", tmp_path / "unix.toml")
    with virtual_board(tmp_path / "board") as device:
        copy = [
            sys.executable,
            "-m",
            "mpremote",
            "connect",
            device,
            "cp",
            "-r",
            "lib",
            "main.py",
            ":",
        ]
        subprocess.run(copy, cwd=tmp_path / "out", check=True, timeout=60, capture_output=True)
    assert running_model(f"virtual:{tmp_path / 'board'}") == model.fingerprint()


def test_no_board(pacini, model_file, fan, tmp_path, monkeypatch):
    monkeypatch.setattr(ports, "comports", list)
    assert pacini("flash", model_file).refused("No board was found", "--port")
    assert pacini("monitor", "--port", tmp_path / "none").refused("Cannot open")
    blank = pacini("monitor", "--port", "virtual", "--replay", fan / "tour.csv")
    assert blank.refused("not running", "pacini flash")


def test_a_virtual_board_serves_one_command_at_a_time(pacini, model_file, port):
    with connect(port):
        assert pacini("flash", model_file, "--port", port).refused("in use")


def test_a_flash_cut_off_in_its_commit_leaves_one_program_whole(model, eco_model, tmp_path):
    """The board dies at its first, second, ... rename or removal."""
    with connect(f"virtual:{tmp_path / 'staged'}") as transport:
        flash(transport, Request(model))
        with borrowed(transport) as repl:
            Installer(repl).stage(micropython.bundle(eco_model))
    dying = """
real, left = os, list(range(%d))
def step(name):
    return lambda *arguments: [left.pop(), getattr(real, name)(*arguments)]
class os:
    stat, listdir, mkdir = real.stat, real.listdir, real.mkdir
    rename, remove, rmdir = step("rename"), step("remove"), step("rmdir")
try: commit()
except IndexError: pass
"""
    found, files = [], len(micropython.bundle(model).files)
    for steps in (0, 1, 2, *range(files, files + 4), 99):
        port = f"virtual:{shutil.copytree(tmp_path / 'staged', tmp_path / str(steps))}"
        on_board(port, script("installer") + dying % steps)
        found.append(running_model(port))
    assert found == [model.fingerprint()] + [eco_model.fingerprint()] * (len(found) - 1)


def test_it_boots_on_a_python_whose_posix_spawn_starts_no_session(port, monkeypatch):
    monkeypatch.delattr(os, "posix_spawn")  # conda-forge's lacks `setsid`
    on_board(port, "with open('main.py', 'w') as f: f.write('while True: pass')")
    assert on_board(port, "print(6 * 7)") == "42"  # it heard Ctrl-C
