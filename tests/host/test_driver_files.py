"""What the host makes of a user's driver file, which it never runs."""

import pytest

import pacini as library
from pacini.deploy.blank import blank_model, model_or_blank
from pacini.deploy.boards import find_board, with_pins
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.deploy.wiring import wire
from pacini.errors import PaciniError
from pacini.model.frontend import Channel
from pacini.recordings.clips import Input
from support.own import FIFO_DRIVER, POLLED_DRIVER, board_with


def board(folder, driver=FIFO_DRIVER, settings="", extends="pico"):
    return find_board(str(board_with(folder, driver, settings, extends)))


def wired(found, *channels, rate_hz=200):
    wanted = Input(tuple(Channel(name=name, unit=unit) for name, unit in channels), rate_hz, 100)
    return wire([wanted], found, None)[0]


def test_it_is_preferred_and_has_the_boards_bus_unless_it_names_another(tmp_path):
    found = board(tmp_path, FIFO_DRIVER + "raise SystemExit\n")
    assert next(iter(found.sensors)) == "mine"
    wiring = wired(found, ("x", "mg"))
    assert dict(found.sensors["mine"]).keys() == {"driver", "bus", "sda", "scl", "power", "address"}
    assert wiring["settings"] == {"bus": 0, "sda": 4, "scl": 5, "address": 0x18}
    for moved in (with_pins(found, "sda=8,scl=9"), board(tmp_path, settings="sda = 8\nscl = 9")):
        assert wired(moved, ("x", "mg")).items() >= {"driver": "mine", "sda": 8, "scl": 9}.items()


def test_channels_match_by_name_and_their_units_are_converted(tmp_path):
    channels = 'CHANNELS = {"y": (1, "g"), "Coil": (2, "V"), "current": (4, "A")}\n'
    found = board(tmp_path, FIFO_DRIVER + channels)
    plan = wired(found, ("coil", "mv"), ("current", "a"), ("accY", "mg"))["channels"]
    assert plan[::3] == (1, 2, 0)
    assert [g / 2**shift for g, shift in zip(plan[1::3], plan[2::3], strict=True)] == [2e3, 4, 1e3]
    for unit in ("", "g"):
        with pytest.raises(PaciniError, match=r"mine\.py gives it in v"):
            wired(found, ("coil", unit))


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("def broken(:", "invalid syntax"),
        ("return 1", "'return' outside function"),
        ("CHANNELS = ['x']", "must be a dict"),
        ("CHANNELS = {'x': (1 / 8, 'mg')}", "no names or arithmetic"),
        ("CHANNELS = {'x': (0, 'mg')}", "above zero"),
        ("CHANNELS = {'x': 'mg'}", "the size of one digit"),
        ("CHANNELS = {'a,b': (1, 'mg')}", "not one word"),
        ("CHANNELS = {'time': (1, 'mg')}", "times and labels"),
        ("CHANNELS = {'x': (1, 'm,g')}", "cannot go in a heading"),
        ("CHANNELS = {'x': (1, 'mg'), 'X': (1, 'mg')}", "differ only in their case"),
        ("RATES_HZ = (12.5,)", "whole numbers"),
        ("RATES_HZ += (800,)", "no names or arithmetic"),
        ("BUFFER_FRAMES = 100_000", "from 2 to 2730"),
        ("USES_I2C = 'no'", "True or False"),
        ("def read(values): pass", r"def read\(bus, values\)"),
        ("async def stop(bus): pass", r"def stop\(bus\)"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(tmp_path, line, problem):
    number = FIFO_DRIVER.count("\n") + 1
    with pytest.raises(PaciniError, match=rf"mine\.py, line {number}: .*{problem}"):
        board(tmp_path, FIFO_DRIVER + line)


@pytest.mark.parametrize(
    ("driver", "settings", "problem"),
    [
        ("", "", "no function start"),
        ("def start(bus, settings): pass", "", "no CHANNELS.*or POLL"),
        ("#" * 20_000, "", "Move most of it"),
        (POLLED_DRIVER + "POLL = 'magnetic'", "", "acceleration or gyro"),
        (POLLED_DRIVER + "RATES_HZ = 400", "", "polling holds 100 Hz at most"),
        (FIFO_DRIVER + "POLL = 'gyro'", "", "a polled sensor has no CHANNELS"),
        (FIFO_DRIVER, "rate_hz = 100", "set by --rate"),
        (FIFO_DRIVER, "since = 2020-01-01", "cannot be a date"),
        (FIFO_DRIVER, "sda = 8", "give sda and scl"),
        (FIFO_DRIVER, "[sensors.other]\ndriver = 'gone.py'", "Cannot read the driver"),
        (FIFO_DRIVER, "[sensors.other]\ndriver = 1", "valid string"),
        (FIFO_DRIVER, "[sensors.lis3dh]\ndriver = 'mine.py'", "cannot name a sensor"),
    ],
    ids=lambda text: text[-20:],
)
def test_other_faults_are_refused_with_a_remedy(tmp_path, driver, settings, problem):
    with pytest.raises(PaciniError, match=problem):
        board(tmp_path, driver, settings)


def test_an_export_holds_the_driver(tmp_path, model):
    library.export(model, tmp_path / "out", board=str(board_with(tmp_path, FIFO_DRIVER)))
    assert FIFO_DRIVER.encode() in (tmp_path / "out/lib/pacini_fw/model.mpy").read_bytes()


def test_polling_is_priced_by_its_rate_and_refused_where_it_cannot_hold(tmp_path, model):
    found = board(tmp_path, POLLED_DRIVER, extends="pico-circuitpython")

    def load(rate_hz):
        blank = model_or_blank(None, found, DeployOptions(rate_hz=rate_hz))
        return deploy(blank, found, DeployOptions()).footprint.load

    assert load(10) < load(25) < load(50) < 0.6
    with pytest.raises(PaciniError, match="--model-rate 100"):
        deploy(model, found, DeployOptions())
    hurried = blank_model([Input(found.described("mine").channels, 100, 8)], 8)
    with pytest.raises(PaciniError, match="would be late"):
        deploy(hurried, found, DeployOptions())
