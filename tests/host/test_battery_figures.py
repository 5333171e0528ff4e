"""What board files and descriptions say of interrupts and currents."""

import pytest

from pacini.compiler.firmware import module_names
from pacini.deploy.boards import board_names, find_board, with_pins
from pacini.deploy.sensors import SENSORS
from pacini.deploy.wiring import native_input, wire
from pacini.errors import PaciniError

NANO = find_board("nano-rp2040-connect")
CHIPS = ("lis3dh", "mpu6050", "lsm6ds", "adxl345")


def interrupts(board):
    pins = {name: board.sensors[name].interrupt for name in CHIPS}
    return {name: pin for name, pin in pins.items() if pin is not None}


def own_board(tmp_path, text):
    (tmp_path / "own.toml").write_text(text)
    return find_board(str(tmp_path / "own.toml"))


@pytest.mark.parametrize("name", board_names())
def test_only_a_boards_own_chip_has_an_interrupt(name):
    board = find_board(name)
    assert tuple(interrupts(board)) == board.named


def test_the_wiring_carries_the_pin_and_the_threshold(tmp_path):
    board = own_board(tmp_path, 'extends = "pico"\nsensors.adxl345 = {interrupt = 0, wake_mg = 70}')
    (wiring,) = wire([native_input("adxl345", None, 1, board)], board, None)
    assert (wiring["interrupt"], wiring["wake_mg"], wiring.get("module")) == (0, 70, None)
    assert interrupts(board) == {"adxl345": 0} and board.sensors["lis3dh"].wake_mg is None


@pytest.mark.parametrize("name", ["pico", "nano-rp2040-connect"])
def test_pins_gives_the_interrupt_to_whichever_chip_is_found(name):
    board = find_board(name)
    wired = with_pins(board, "interrupt=7")
    assert interrupts(wired) == dict.fromkeys(CHIPS, 7)
    assert (list(wired.sensors), wired.named) == (list(board.sensors), board.named)


@pytest.mark.parametrize(
    ("pins", "left"), [("button=15", {"lsm6ds": 24}), ("sda=4,scl=5", {}), ("button=24", {})]
)
def test_a_built_in_chip_loses_its_interrupt_if_it_is_moved_or_the_pin_is_taken(pins, left):
    board = with_pins(NANO, pins)
    assert interrupts(board) == left and next(iter(board.sensors)) == "lsm6ds"


def test_a_file_that_moves_a_built_in_chip_does_not_inherit_its_interrupt(tmp_path):
    text = 'extends = "nano-rp2040-connect"\n[sensors.lsm6ds]\n'
    assert interrupts(own_board(tmp_path, text + "range_g = 8")) == {"lsm6ds": 24}
    assert interrupts(own_board(tmp_path, text + "sda = 4\nscl = 5")) == {}


def test_a_breakout_keeps_its_interrupt_on_another_bus(tmp_path):
    board = own_board(tmp_path, 'extends = "pico"\nsensors.lis3dh.interrupt = 3')
    assert interrupts(with_pins(board, "sda=8,scl=9")) == {"lis3dh": 3}


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("sensors.lis3dh = {sda = 4, scl = 5, interrupt = 4}", "pin 4 is used twice"),
        ("sensors.lis3dh.wake_mg = 0", "wake_mg"),
        ("sensors.lis3dh.wake_mg = 1001", "wake_mg"),
        ("i2c.interrupt = 6", "interrupt"),
        ("sleep_ma = -1", "sleep_ma"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, table, problem):
    with pytest.raises(PaciniError, match=problem):
        own_board(tmp_path, f'extends = "pico"\n{table}')


@pytest.mark.parametrize("sensor", SENSORS.values(), ids=SENSORS)
def test_a_sensor_can_wake_if_it_has_the_driver_and_rests_on_less_than_it_samples(sensor):
    assert sensor.can_wake == (f"sensors/{sensor.name}_waking" in module_names())
    currents = [sensor.current_ma(rate_hz, [0]) for rate_hz in sensor.rates_hz]
    if sensor.name == "adc":  # the amplifier is the user's choice
        assert (currents, sensor.rest_ma) == ([None], None)
    else:
        # The ADXL345's datasheet gives less at 1600 Hz than at 800.
        assert currents == sorted(currents) or sensor.name == "adxl345_spi"
        assert 0 < sensor.rest_ma < currents[0]


def test_a_gyroscope_sets_the_current():
    places = ([0, 1, 2], [0, 5], [3])
    assert [SENSORS["mpu6050"].current_ma(200, one) for one in places] == [0.5, 3.8, 3.8]
