import struct

import adafruit_lis3dh
import pytest

from emulator import lis3dh as reg
from emulator.lis3dh import Lis3dh
from support.bench import I2cBench

RAMP_G = [(0.004 * n, 0, -1) for n in range(100)]
ODR_100_HZ = 0x57


class Bench(I2cBench):
    def __init__(self, frames_g=RAMP_G, rate_hz=None, **settings):
        super().__init__(Lis3dh, frames_g, rate_hz, **settings)

    def frames(self, count=1):
        data = self.get(reg.OUT_X_L | reg.AUTO_INCREMENT, 6 * count)
        return list(struct.iter_unpack("<3h", data))

    def start_fifo(self, mode=reg.STREAM, control1=ODR_100_HZ):
        self.set(reg.CTRL_REG5, reg.FIFO_EN)
        self.set(reg.FIFO_CTRL_REG, mode)
        self.set(reg.CTRL_REG1, control1)
        return self


def ramp(numbers):
    return [(64 * n, 0, -16000) for n in numbers]


@pytest.mark.parametrize("address", [0x18, 0x19])
@pytest.mark.parametrize("range_g", [2, 4, 8, 16])
def test_adafruits_driver_reads_the_acceleration(range_g, address):
    applied_g = (0.9 * range_g, -0.5 * range_g, 1)
    bench = Bench(applied_g, address=address)
    driver = adafruit_lis3dh.LIS3DH_I2C(bench, address=address)
    driver.range = getattr(adafruit_lis3dh, f"RANGE_{range_g}_G")
    bench.wait(0.01)
    # At every range, 16 g and its 12 mg included, Adafruit's dividers take 1,024 of the
    # datasheet's milli-g for one g.
    expected = [g * 9.80665 * 1000 / 1024 for g in applied_g]
    assert driver.acceleration == pytest.approx(expected, rel=0.005)
    assert (bench.sensor.rate_hz, bench.sensor.misuses) == (400, [])


def test_it_answers_only_at_its_address():
    with pytest.raises(ValueError, match="No I2C device"):
        adafruit_lis3dh.LIS3DH_I2C(Bench(address=0x19), address=0x18)


@pytest.mark.parametrize(
    ("control1", "rate_hz"),
    [
        *zip(range(0x07, 0x80, 0x10), (0, 1, 10, 25, 50, 100, 200, 400), strict=True),
        (0x97, 1344),
        (0x8F, 1620),
        (0x9F, 5376),
    ],
)
def test_data_rates(control1, rate_hz):
    bench = Bench().start_fifo(control1=control1)
    bench.wait(1)
    assert (bench.get(reg.FIFO_SRC_REG)[0] & reg.FSS) == min(rate_hz, 31)
    assert bench.sensor.lost == max(0, rate_hz - 32)


def test_a_fast_clock_takes_more_samples_of_the_same_motion():
    bench = Bench([(0.104 * n, 0, 0) for n in range(19)], 100, clock_error=0.04).start_fifo()
    bench.wait(0.25)
    assert bench.get(reg.FIFO_SRC_REG)[0] & reg.FSS == 26
    assert [x for x, _, _ in bench.frames(10)] == [1600 * n for n in range(10)]


@pytest.mark.parametrize(
    ("control1", "control4", "fifo", "counts"),
    [
        (0x5F, 0, reg.BYPASS, (63 << 8, 0x7F00, -0x8000)),
        (0x57, 0, reg.BYPASS, (252 << 6, 0x7FC0, -0x8000)),
        (0x57, reg.HR, reg.BYPASS, (1007 << 4, 0x7FF0, -0x8000)),
        (0x57, reg.HR, reg.STREAM, (251 << 6, 0x7FC0, -0x8000)),
        (0x51, 0, reg.BYPASS, (252 << 6, 0, 0)),
    ],
    ids=["low power", "normal", "high resolution", "ten-bit FIFO", "x alone"],
)
def test_resolution_and_clipping(control1, control4, fifo, counts):
    bench = Bench((1.007, 5, -5))
    bench.set(reg.CTRL_REG4, control4)
    bench.start_fifo(fifo, control1).wait(0.01)
    assert bench.frames() == [counts]


@pytest.mark.parametrize(
    ("stored", "status"),
    [(0, reg.EMPTY), (16, 16), (17, reg.WTM | 17), (31, reg.WTM | 31), (32, 0xDF), (50, 0xDF)],
)
def test_fifo_status(stored, status):
    bench = Bench().start_fifo(reg.STREAM | 16)
    bench.wait(stored / 100)
    assert bench.get(reg.FIFO_SRC_REG)[0] == status


@pytest.mark.parametrize(("mode", "kept"), [(reg.STREAM, range(8, 40)), (reg.FIFO, range(32))])
def test_an_overrun_loses_the_oldest_in_stream_mode_and_the_newest_in_fifo_mode(mode, kept):
    bench = Bench().start_fifo(mode)
    bench.wait(0.4)
    assert bench.frames(32) == ramp(kept)
    assert bench.sensor.delivered == list(zip(kept, ramp(kept), strict=True))
    assert bench.sensor.lost == 8
    assert bench.get(reg.FIFO_SRC_REG)[0] == reg.EMPTY


def test_bypass_empties_the_fifo_and_shows_the_newest_sample():
    bench = Bench().start_fifo()
    bench.wait(0.1)
    bench.set(reg.FIFO_CTRL_REG, reg.BYPASS)
    bench.wait(0.02)
    assert bench.get(reg.FIFO_SRC_REG)[0] == reg.EMPTY
    assert bench.get(reg.STATUS_REG) == b"\xff"
    assert bench.frames() == ramp([11])
    assert bench.get(reg.STATUS_REG) == b"\x00"


def test_addresses_advance_only_when_asked_and_wrap_only_in_the_fifo():
    bench = Bench()
    bench.set(reg.CTRL_REG1 | reg.AUTO_INCREMENT, ODR_100_HZ, 0x01)
    assert bench.get(reg.CTRL_REG1, 2) == b"\x57\x57"
    assert bench.get(reg.CTRL_REG1 | reg.AUTO_INCREMENT, 2) == b"\x57\x01"
    assert bench.get(reg.OUT_Z_H | reg.AUTO_INCREMENT, 3) == bytes([0, 0, reg.EMPTY])


def test_power_on_restores_the_defaults_after_a_boot_time():
    bench = Bench().start_fifo()
    bench.sensor.power_on()
    with pytest.raises(OSError, match="no answer"):
        bench.get(reg.WHO_AM_I)
    bench.wait(Lis3dh.boot_s)
    assert bench.get(reg.WHO_AM_I) == b"\x33"
    assert bench.get(reg.CTRL_REG0 | reg.AUTO_INCREMENT, 7) == b"\x10\x00\x07\x00\x00\x00\x00"


def test_misuses_are_noted():
    bench = Bench().start_fifo(control1=0x87)
    bench.frames()
    bench.set(reg.WHO_AM_I, 0)
    bench.set(reg.CTRL_REG4, reg.HR)
    bench.set(reg.CTRL_REG1, ODR_100_HZ | reg.LP_EN)
    assert bench.sensor.misuses == [
        "chose data rate 8, which this mode does not have",
        "read from an empty FIFO",
        "wrote to 0x0f, which is reserved or read-only",
        "set LPen and HR together",
    ]
