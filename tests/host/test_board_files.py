"""Board files that extend Pacini's, and pins on the command line."""

import pytest

from pacini.deploy.boards import find_board, with_pins
from pacini.errors import PaciniError

CHIPS = ["lis3dh", "mpu6050", "lsm6ds", "adxl345"]


@pytest.fixture
def board(tmp_path):
    def board(text):
        (tmp_path / "mine.toml").write_text(text)
        return find_board(str(tmp_path / "mine.toml"))

    return board


def bus_of(board):
    return {(board.sensors[name].sda, board.sensors[name].scl) for name in CHIPS}


def test_three_lines_move_the_bus(board):
    mine = board('extends = "pico"\ni2c.sda = 6\ni2c.scl = "7"')
    assert bus_of(mine) == {(6, 7)}
    assert (mine.heap_kb, list(mine.sensors)) == (241, [*CHIPS, "i2s", "adc"])
    assert mine == with_pins(find_board("pico"), "sda=6,scl=7")


def test_three_lines_set_a_chips_range_and_prefer_it(board):
    mine = board('extends = "Pico"\n[sensors.mpu6050]\nrange_g = 16')
    assert next(iter(mine.sensors)) == "mpu6050" and bus_of(mine) == {(4, 5)}
    assert [mine.sensors[name].range_g for name in CHIPS[:2]] == [4, 16]
    assert with_pins(mine, "sda=6,scl=7").sensors["mpu6050"].range_g == 16


def test_the_pins_of_one_chip_serve_them_all(board):
    assert bus_of(board("title = 'a'\nheap_kb = 99\n[sensors.lis3dh]\nsda = 2\nscl = 3")) == {
        (2, 3)
    }


def test_a_part_whose_pin_is_taken_is_left_out():
    pico = find_board("pico")
    assert "adc" not in with_pins(pico, "sda=26,scl=27").sensors
    assert with_pins(pico, "sda=14,scl=15").panel is None
    with pytest.raises(PaciniError, match="pin 15 is used twice"):
        with_pins(pico, "interrupt=15")
    assert with_pins(pico, "sda=14,scl=15,button=2").panel.led == "LED"
    assert bus_of(with_pins(pico, "sda=5,scl=4")) == {(5, 4)}
    assert list(with_pins(pico, "button=4").sensors) == ["i2s", "adc"]


def test_circuitpythons_pins_have_names():
    board = find_board("pico-circuitpython")
    assert bus_of(with_pins(board, "SDA=GP6,SCL=GP7")) == {("GP6", "GP7")}
    with pytest.raises(PaciniError, match="pins have names"):
        with_pins(board, "sda=6,scl=7")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("6,7", "as in sda=6,scl=7"),
        ("tx=3", "from: "),
        ("mosi=3", "sck"),
        ("sda=6,scl=6", "pin 6 is used twice"),
    ],
)
def test_faulty_pins_are_named(text, words):
    with pytest.raises(PaciniError, match=words):
        with_pins(find_board("pico"), text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('extend = "pico"', "extend: there is no such key"),
        ('extends = "pi"', "extends takes one of"),
        ('extends = "pico"\nsensors = 3', "sensors"),
        ('extends = "pico"\ni2c = 3', "i2c"),
        ('extends = "pico"\n[sensors.mpu6050]\nrange_g = 3', "range_g"),
    ],
)
def test_a_faulty_extension_is_named(board, text, words):
    with pytest.raises(PaciniError, match=words):
        board(text)
