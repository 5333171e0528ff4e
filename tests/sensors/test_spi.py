"""Motion chips on SPI: their drivers, and the commands that find, record and check them."""

import numpy as np
import pytest

from emulator.adxl345 import Adxl345
from emulator.lis3dh import Lis3dh
from emulator.lsm6ds import Lsm6ds3trc, Lsm6dsox
from pacini.deploy.boards import find_board, with_pins
from pacini.deploy.wiring import native_input, wire, with_only
from pacini.errors import PaciniError
from support import build
from support.breadboard import SPI_PINS, Sampling, is_run_of, ramp

CHIPS = [
    (Lis3dh, "lis3dh_spi", 1344, 0.008),
    (Adxl345, "adxl345_spi", 800, 0.0039),
    (Lsm6ds3trc, "lsm6ds_spi", 208, 0.000122),
    (Lsm6ds3trc, "lsm6ds_spi", 6660, 0.000122),
    (Lsm6dsox, "lsm6ds_spi", 208, 0.000122),
    (Lsm6dsox, "lsm6ds_spi", 6660, 0.000122),
]


def sampling(wired, repl, name, rate_hz):
    board = with_pins(find_board(str(wired.board_file)), SPI_PINS)
    inputs = with_only([native_input(name, rate_hz, 1, board)], "xyz")
    (wiring,) = wire(inputs, board, [name])
    return Sampling(repl, dict(wiring, channels=(0, 1, 0, 1, 1, 0, 2, 1, 0)))


def test_every_sample_arrives_and_a_missing_chip_is_told(wired):
    with wired.repl() as repl:
        for kind, name, rate_hz, g_a_digit in CHIPS:
            chip = wired.fit_on_spi(kind, ramp() * g_a_digit)
            board = sampling(wired, repl, name, rate_hz)
            values, events = board.run(ms := max(200, 200_000 // rate_hz))
            assert is_run_of(values, ramp()) and len(values) > 3 * 0.7 * rate_hz * ms / 1000
            assert (events, chip.lost, chip.misuses) == ([], 0, [])
            for wired.spi_chip.idle in (0, 0xFF):
                chip.powered = False
                assert board.run(1200)[1][-1]["event"] == "unplugged"
                chip.power_on()
                assert board.run(700)[1][-1]["event"] == "plugged"


@pytest.mark.parametrize("kind", [Lsm6ds3trc, Lsm6dsox])
def test_the_lsm6ds_outlasts_an_erase_of_the_flash_at_its_top_rate(wired, kind):
    chip = wired.fit_on_spi(kind, ramp() * 0.000122)
    with wired.repl() as repl:
        board = sampling(wired, repl, "lsm6ds_spi", 6660)
        before, _ = board.run(100)
        board.stall(55)
        after, events = board.run(100)
    assert is_run_of(before + after, ramp()) and (events, chip.lost) == ([], 0)


@pytest.mark.slow
def test_record_train_flash_and_check_need_only_its_pins(wired, pacini, tmp_path):
    shaking = np.add(build.hum(49, 3, 0.3, rate_hz=3330), (0, 0, 1))
    wired.fit_on_spi(Lsm6dsox, shaking)
    board = "--port", wired.port, "--board", wired.board_file, "--pins", SPI_PINS
    record = "record", tmp_path, "--label", "on", "--seconds", 3, *board, "--rate", 3330
    assert pacini(*record).status == 1
    assert "Found the LSM6DSOX on SPI." in pacini(*record, "--columns", "x,y,z").out
    model = tmp_path.with_suffix(".pacini")
    trained = pacini("train", tmp_path, "-o", model, "--alarm", "--board", "pico", "--no-report")
    assert "LSM6DS accelerometer on SPI at 3330 Hz" in trained.out
    assert pacini("export", model, "-o", tmp_path / "out", "--sensor", "lsm6ds").refused(SPI_PINS)
    assert pacini("export", model, "-o", tmp_path / "out", "--pins", SPI_PINS, "--json").json[
        "sensors"
    ] == ["lsm6ds_spi"]

    still, noise = (0, 0, 1, 0, 0, 0), np.repeat((0.001, 0.05), 3)
    wired.fit_on_spi(Lsm6dsox, np.random.default_rng(0).normal(still, noise, (500, 6)))
    said = pacini("check", *board, "--sensor", "accelerometer").out
    assert "The LSM6DSOX answers." in said and "set to 208 Hz" in said and "FAULT" not in said
    wired.spi_chip = None
    assert "No chip that Pacini knows answers on sck 18" in pacini("check", *board).out


def test_what_a_board_cannot_do_is_refused(pacini, tmp_path):
    with pytest.raises(PaciniError, match="one SPI controller"):
        with_pins(find_board("pico"), "sck=18,mosi=11,miso=16,cs=17")
    with pytest.raises(PaciniError, match="SPI"):
        with_pins(find_board("pico-circuitpython"), "sck=GP18,mosi=GP19,miso=GP16,cs=GP17")
    samples = build.hum(49, 4, 0.3, rate_hz=3200)
    build.write_table(tmp_path / "on" / "a.csv", samples, "x (g),y (g),z (g)", 3200)
    model, out = tmp_path.with_suffix(".pacini"), ("-o", tmp_path / "out")
    assert pacini("train", tmp_path, "-o", model, "--sensor", "adxl345_spi", "--no-report").out
    on_s3 = "--board", "esp32-s3", "--pins", "sck=12,mosi=11,miso=13,cs=10"
    assert pacini("export", model, *out, *on_s3).refused("needs an RP2040 or RP2350")
    assert pacini("export", model, *out, "--sensor", "adxl345_spi").refused(SPI_PINS)
    on_i2c = "--sensor", "adxl345", "--pins", SPI_PINS
    assert pacini("export", model, *out, *on_i2c).refused("--sensor adxl345_spi")
