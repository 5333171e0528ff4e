import subprocess
import sys
from pathlib import Path

import pytest
from serial import Serial, SerialException

import emulator
from emulator import Pico

CHATTER = """
import time
lines = 0
while True:
    print(lines, 'x' * 400)
    lines += 1
    time.sleep_ms(10)
"""


def mpremote(port, *command):
    line = [sys.executable, "-m", "mpremote", "connect", port, *command]
    return subprocess.run(line, capture_output=True, text=True, check=True, timeout=120).stdout


def test_mpremote_connects_again_and_again(pico, port, tmp_path):
    (tmp_path / "bytes").write_bytes(bytes(range(256)))
    assert mpremote(port, "eval", "6 * 7") == "42\n"
    mpremote(port, "cp", tmp_path / "bytes", ":")
    mpremote(port, "reset")
    pico.run_for(0.5)
    assert "256 bytes" in mpremote(port, "ls")
    assert pico.files() == {"bytes": bytes(range(256))}


def test_the_board_sees_a_client_come_and_go(pico, port):
    with Serial(port):
        pico.run_until(lambda: pico.usb.opened, 5)
    pico.run_until(lambda: not pico.usb.opened, 5)
    with Serial(port, timeout=30) as serial:
        serial.write(b"6 * 7\r")
        assert serial.read_until(b"42\r\n").endswith(b"42\r\n")


@pytest.mark.parametrize(
    ("opened", "reading", "stalls"),
    [(True, True, False), (False, True, False), (True, False, True)],
)
def test_printing_stalls_only_when_the_port_is_open_and_unread(
    micropython, opened, reading, stalls
):
    pico = Pico(micropython, files={"main.py": CHATTER})
    pico.usb.opened, pico.usb.reading = opened, reading
    pico.run_for(0.6)
    assert bool(pico.usb.read()) == (opened and reading)
    lines = pico.repl().value("lines")
    assert lines < 5 if stalls else lines > 40


def test_a_client_that_never_reads_backs_the_board_up(micropython):
    pico = Pico(micropython, files={"main.py": CHATTER})
    with pico.serve() as port, Serial(port, timeout=30) as serial:
        pico.run_until(lambda: pico.usb.backed_up, 10)
        serial.reset_input_buffer()
        assert len(serial.read(10_000)) == 10_000


def test_output_from_before_the_port_opened_is_sent_after(micropython):
    pico = Pico(micropython, files={"main.py": "print('early'); import time; time.sleep(9)"})
    pico.usb.opened = False
    pico.run_for(0.5)
    pico.usb.opened = True
    pico.run_for(0.1)
    assert pico.usb.read() == b"early\r\n"


def test_the_port_survives_long_work_just_after_it_opens(pico):
    assert pico.repl().value("bytes(range(256)) * 16") == bytes(range(256)) * 16


def test_a_power_cut_takes_the_port_away(pico, port):
    pico.flash.cut_power()
    with Serial(port, timeout=30) as serial, pytest.raises(SerialException):
        serial.write(b"open('new', 'w').close()\r")
        serial.read(1000)
    assert not pico.powered


def test_a_power_cycle_keeps_the_port(pico, port):
    pico.load({"main.py": "print('loaded')"})
    with Serial(port, timeout=30) as serial:
        pico.power_cycle()
        assert serial.read_until(b"loaded").endswith(b"loaded")


@pytest.mark.usefixtures("micropython")
def test_the_command_line_serves_a_recording(tmp_path):
    (tmp_path / "tilt.csv").write_text("x (mg),y (mg),z (mg)\n" + "512,0,-1024\n" * 100)
    read = (
        "import machine, struct, time; bus = machine.I2C(0, sda=4, scl=5);"
        "bus.writeto_mem(24, 0x20, b'\\x57'); time.sleep_ms(50);"
        "print(struct.unpack('<3h', bus.readfrom_mem(24, 0xa8, 6)))"
    )
    with subprocess.Popen(
        [sys.executable, "-m", "emulator", "--motion", tmp_path / "tilt.csv", "--rate", "100"],
        cwd=Path(emulator.__file__).parents[1],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            assert mpremote(server.stdout.readline().strip(), "exec", read) == "(8192, 0, -16384)\n"
        finally:
            server.terminate()
