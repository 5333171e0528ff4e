"""What --pins takes, and the pins that no board file or option may give."""

import pytest

from pacini.deploy.boards import board_names, find_board, on_chip_of, with_pins
from pacini.errors import PaciniError

PICO = find_board("pico")
CHIPS = ["lis3dh", "mpu6050", "lsm6ds", "adxl345"]


def from_file(folder, text):
    (folder / "mine.toml").write_text(text)
    return find_board(str(folder / "mine.toml"))


@pytest.mark.parametrize(
    ("option", "lines"),
    [
        ("alarm=16,alarm_level=0", "panel = {alarm = 16, alarm_level = 0}"),
        ("button=14, pressed_level=1", "panel = {button = 14, pressed_level = 1}"),
        ("sda=6,scl=7,bus=1", "i2c = {sda = 6, scl = 7, bus = 1}"),
        ("sck=2,ws=3,bus=1", "sensors.i2s = {sck = 2, ws = 3, bus = 1}"),
        ("bus=1", "i2c.bus = 1\nsensors.i2s.bus = 1"),
        ("i2c.bus=1", "i2c.bus = 1"),
        ("i2s.bus=1", "sensors.i2s.bus = 1"),
        ("sensors.mpu6050.range_g=8", "sensors.mpu6050.range_g = 8"),
        ("panel.led=GP2", "panel.led = 'GP2'"),
        (
            "heap_kb=200,sleep_ma=0.5,title=My fan",
            "heap_kb = 200\nsleep_ma = 0.5\ntitle = 'My fan'",
        ),
    ],
)
def test_the_option_says_what_a_board_file_would(tmp_path, option, lines):
    given, written = with_pins(PICO, option), from_file(tmp_path, f'extends = "pico"\n{lines}')
    assert given.model_dump() == written.model_dump() != PICO.model_dump()
    assert (given.named, next(iter(given.sensors))) == (written.named, next(iter(written.sensors)))


def test_a_chips_setting_is_for_whichever_chip_has_it_and_prefers_none():
    board = with_pins(PICO, "range_g=8,wake_mg=64,range_dps=125")
    assert {(board.sensors[n].range_g, board.sensors[n].wake_mg) for n in CHIPS} == {(8, 64)}
    assert [board.sensors[name].range_dps for name in ("lsm6ds", "mpu6050")] == [125, 1000]
    assert list(with_pins(PICO, "range_dps=500").sensors) == list(PICO.sensors)


@pytest.mark.parametrize(
    ("board", "option", "words"),
    [
        ("pico", "range_g=3", "2, 4, 8 or 16"),
        ("pico", "range_dps=300", "500, 1000 or 2000"),
        ("pico", "alarm_level=2", "0 or 1"),
        ("pico", "lis3dh.range_dps=500", "no such key"),
        ("pico", "panel=3,panel.led=2", "cannot use 'panel=3'"),
        ("pico", "i2c.sda=6,i2c.sda.x=2", "cannot use 'i2c.sda.x=2'"),
        ("pico", "alarm=30", "alarm cannot be 30: the RP2040 has no such pin"),
        ("pico", "alarm=-1", "cannot be -1"),
        ("pico", "alarm=banana", "no pin of that name"),
        ("pico", "alarm=GP99", "no such pin"),
        ("pico", "alarm=23", "the board keeps it"),
        ("pico", "alarm=25", "pin 25 is used twice"),  # It is the LED's.
        ("pico", "alarm=16,led=GP16", "pin 16 is used twice"),
        ("pico", "pin=22", "26, 27, 28 or 29"),
        ("pico", "sck=2", "ws must be the pin after sck"),
        ("pico", "i2s.bus=2", "bus cannot be 2"),
        ("pico", "sda=6,scl=7,bus=2", "bus cannot be 2"),
        ("pico-w", "alarm=25", "the board keeps it"),
        ("pico-w", "pin=29", "the board keeps it"),
        ("pico-w", "button=WL_GPIO2", "radio chip"),
        ("pico2", "sda=40,scl=41", "no such pin"),
        ("nano-rp2040-connect", "alarm=14", "the board keeps it"),
        ("nano-rp2040-connect", "alarm=D2", "pin 25 is used twice"),
        ("pico-circuitpython", "alarm=GP30", "no such pin"),
        ("pico-circuitpython", "alarm=GP25", "pin 25 is used twice"),
        ("pico-circuitpython", "alarm=D5", "no pin of that name"),
        ("esp32", "sda=6,scl=7", "flash"),
        ("esp32", "alarm=24", "no such pin"),
        ("esp32", "alarm=34", "only an input"),
        ("esp32", "sda=36", "only an input"),
        ("esp32", "ws=39", "only an input"),
        ("esp32", "led=1", "serial port"),
        ("esp32", "led=LED", "no pin of that name"),
        ("esp32", "pin=26", "analogue microphone"),
        ("esp32-s3", "alarm=22", "no such pin"),
        ("esp32-s3", "button=30", "flash"),
    ],
)
def test_what_cannot_work_is_refused_with_its_reason(board, option, words):
    with pytest.raises(PaciniError, match=words):
        with_pins(find_board(board), option)


@pytest.mark.parametrize(
    ("board", "option"),
    [
        ("pico", "alarm=GP16,led=25,sck=GPIO2,ws=3"),
        ("pico2", "i2s.bus=2"),
        ("esp32", "button=35,sd=34,interrupt=39,sck=26,ws=22,alarm=16"),
        ("esp32-s3", "alarm=48,led=35"),
        ("pico-circuitpython", "alarm=A0"),
        ("feather-sense", "alarm=D5"),
    ],
)
def test_unusual_pins_that_work_are_taken(board, option):
    assert with_pins(find_board(board), option).model_dump() != find_board(board).model_dump()


def test_export_and_flash_refuse_before_they_write(pacini, model_file, tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "esp32"\npanel.alarm = 35')
    export = "export", model_file, "-o", tmp_path / "out"
    assert pacini(*export, "--board", tmp_path / "mine.toml").refused("only an input")
    assert pacini(*export, "--pins", "alarm=99").refused("no such pin")
    flash = "flash", model_file, "--port", "virtual", "--board", "pico"
    assert pacini(*flash, "--pins", "alarm=99").refused("has no pins")
    assert not (tmp_path / "out").exists()


def test_a_file_for_a_similar_board_can_free_a_pin_or_name_another_chip(tmp_path):
    clone = from_file(tmp_path, 'extends = "pico"\ngpio.reserved = []\npanel.button = 24')
    pins = "i2c.sda = 8\nsensors.i2s = {sck = 4, ws = 5, sd = 6}"
    other = from_file(tmp_path, f'extends = "esp32"\ngpio.chip = "esp32s3"\n{pins}')
    assert (clone.panel.button, other.i2c.sda) == (24, 8)


@pytest.mark.parametrize(
    ("machine", "pin"),
    [
        ("Adafruit Feather RP2040 with RP2040", 30),
        ("ESP32C3 module with ESP32C3", 15),
        ("Generic ESP32S3 module with ESP32-S3", 27),
        ("TinyPICO with ESP32-PICO-D4", 34),
    ],
)
def test_a_board_whose_file_names_no_chip_is_held_to_the_one_it_reports(tmp_path, machine, pin):
    board = from_file(tmp_path, f"title = 'a'\nheap_kb = 99\npanel = {{button = 0, alarm = {pin}}}")
    with pytest.raises(PaciniError, match=f"alarm cannot be {pin}"):
        on_chip_of(board, machine)
    assert on_chip_of(board, "LOLIN_S2_MINI with ESP32-S2FN4R2") == board


def test_another_use_of_the_buttons_pin_does_not_drop_the_alarm_pin():
    with pytest.raises(PaciniError, match="pin 15 is used twice"):
        with_pins(with_pins(PICO, "alarm=16"), "sda=14,scl=15")


def test_every_board_that_numbers_its_pins_names_its_chip():
    boards = [board for board in map(find_board, board_names()) if board.runtime == "micropython"]
    assert boards and all(board.gpio.chip for board in boards)
