"""`pacini check` against both stock runtimes, with real pins to look at."""

import json

import numpy as np
import pytest

from emulator import Accelerometer, AnalogMicrophone, Button, Pico, mounted
from pacini.device.diagnosis.i2c import state_of
from pacini.device.ports import connect
from pacini.device.repl import borrowed, script
from support import live

AT_REST = np.random.default_rng(0).normal((0, 0, 1), 0.004, (400, 3))


def firmware_for(board):
    """Copying takes minutes here, so the board starts as `record` would have left it."""
    files = live.files_for(None, board, sensor="none")
    return {name: content for name, content in files.items() if name.startswith("lib/")}


@pytest.fixture
def check(pacini):
    def run(*options):
        done = pacini("check", "--json", *options)
        lines = [" ".join(one.values()).strip() for one in json.loads(done.out)["findings"]]
        return done.status, lines

    return run


def has(lines, *starts):
    return all(any(line.startswith(start) for line in lines) for start in starts)


def test_a_healthy_pico(micropython, check):
    hum = AnalogMicrophone(0.05 * np.sin(np.arange(80) * np.pi / 20))
    pico = Pico(micropython, Accelerometer(AT_REST), hum, files=firmware_for("pico"))
    with pico.serve(real_time=False) as port:
        status, lines = check("--port", port, "--sensor", "lis3dh,adc")
    assert status == 0 and has(
        lines,
        "ok runtime MicroPython 1.28",
        "ok i2c SDA 4, SCL 5: 0x18 answered",
        "ok lis3dh Gravity 1.00 g",
        "ok adc Level 11",
        "ok button",
        "ok self-test The thumb kernel",
    )


def test_a_pico_with_swapped_wires_and_a_grounded_microphone(micropython, check):
    sensor = Accelerometer(AT_REST, sda=5, scl=4)
    pico = Pico(micropython, sensor, AnalogMicrophone(-1), files=firmware_for("pico"))
    with pico.serve(real_time=False) as port:
        status, lines = check("--port", port, "--sensor", "lis3dh,adc")
    assert status == 1 and has(lines, "fault i2c SDA and SCL are swapped", "ok self-test")
    assert any("stuck at ground" in line for line in lines)


@pytest.mark.parametrize(
    ("runtime", "sda", "scl"), [("micropython", 4, 5), ("circuitpython", "GP4", "GP5")]
)
def test_a_bare_pin_floats_and_a_grounded_one_is_held_low(request, runtime, sda, scl):
    short = Button(pin=5)
    pico = Pico(request.getfixturevalue(runtime), short)
    short.press()
    with (
        pico.serve(real_time=False) as port,
        connect(port) as transport,
        borrowed(transport) as repl,
    ):
        repl.run(script(f"probe_on_{runtime}"))
        assert (state_of(repl, sda), state_of(repl, scl)) == ("floating", "held low")


def test_circuitpython(circuitpython, check, tmp_path):
    files = firmware_for("pico-circuitpython") | {"code.py": b"pass\n"}
    pico = Pico(circuitpython, Accelerometer(AT_REST), files=files)
    pico.repl()  # it writes its boot notes as it starts
    with mounted(pico, tmp_path), pico.serve(real_time=False) as port:
        before = pico.files()
        status, lines = check("--port", port, "--drive", tmp_path)
        assert pico.files() == before
    assert status == 0 and has(
        lines,
        "ok runtime CircuitPython 9.2.8",
        "ok i2c SDA GP4, SCL GP5: 0x18 answered",
        "ok lis3dh Gravity 1.00 g",
        "ok button",
        "ok self-test The portable kernel",
    )


def test_circuitpython_with_another_release_and_pins_that_no_controller_reaches(
    circuitpython, check, tmp_path
):
    files = {"lib/pacini_fw/__init__.py": b"__version__ = '0.1.0'", "code.py": b"pass\n"}
    pico = Pico(circuitpython, Accelerometer(AT_REST, sda=5, scl=4), files=files)
    pico.repl()  # it writes its boot notes as it starts
    with mounted(pico, tmp_path), pico.serve(real_time=False) as port:
        pins = "sda=GP5,scl=GP4,power=GP2"
        status, lines = check("--port", port, "--drive", tmp_path, "--pins", pins)
    assert status == 0 and has(
        lines, "note firmware Pacini 0.1.0", "ok lis3dh Gravity 1.00 g", "ok self-test"
    ), lines
    assert (tmp_path / "lib/pacini_fw/__init__.py").read_bytes() == b"__version__ = '0.1.0'"
    assert not (tmp_path / "pacini-check").exists()
