"""Each motion sensor's driver, with source and sampler, against its register model."""

from itertools import cycle
from typing import NamedTuple

import numpy as np
import pytest

from emulator.adxl345 import Adxl345
from emulator.lis3dh import Lis3dh
from emulator.lsm6ds import Lsm6ds3trc, Lsm6dsox
from emulator.mpu6050 import ACCEL_CONFIG_2, CONFIG, Mpu6050, Mpu6500
from pacini.deploy.boards import find_board
from pacini.deploy.sensors import SENSORS
from pacini.deploy.wiring import native_input, wire
from support.breadboard import Sampling, is_run_of, ramp

DRIVERS = {
    Lis3dh: "lis3dh",
    Mpu6050: "mpu6050",
    Mpu6500: "mpu6050",
    Lsm6ds3trc: "lsm6ds",
    Lsm6dsox: "lsm6ds",
    Adxl345: "adxl345",
}
every_chip = pytest.mark.parametrize("kind", DRIVERS)


class Running(NamedTuple):
    chip: object
    board: Sampling
    digits: np.ndarray  # the loop of frames that should arrive


class Bench:
    """One visit to the board's REPL, in which chips are fitted and sampled in turn."""

    def __init__(self, wired, repl):
        self.wired, self.repl = wired, repl

    def wiring(self, name, rate_hz=None, **ranges):
        board = find_board(str(self.wired.board_file))
        pins = board.sensors[name].model_copy(update=ranges)
        board = board.model_copy(update={"sensors": {name: pins}})
        return dict(wire([native_input(name, rate_hz, 1, board)], board, [name])[0])

    def start(self, kind, rate_hz=None, places=None, address=None, clock_error=0, **ranges):
        """Play a ramp over most of the range, and sample it in the chip's own digits."""
        sensor = SENSORS[DRIVERS[kind]]
        wiring = self.wiring(sensor.name, rate_hz, **ranges)
        digits, sizes = ramp(), [sensor.milli_g[wiring["range_g"]] / 1000] * 3
        if sensor.deg_s:
            digits = 61 * np.hstack([digits, np.roll(digits, 333, axis=0)])
            sizes += [sensor.deg_s[wiring["range_dps"]]] * 3
        elif kind is Adxl345:
            digits = digits * (wiring["range_g"] // 2)
        places = places or range(len(sizes))
        wiring["channels"] = tuple(number for place in places for number in (place, 1, 0))
        chip = self.wired.fit(kind, digits * sizes, address, clock_error)
        return Running(chip, Sampling(self.repl, wiring), digits[:, list(places)])


@pytest.fixture(scope="module")
def bench(flashed):
    flashed.clear()
    with flashed.repl() as repl:
        yield Bench(flashed, repl)


@every_chip
def test_samples_arrive_exactly_at_every_rate_range_and_address(bench, kind):
    sensor = SENSORS[DRIVERS[kind]]
    choices = map(cycle, (sensor.addresses, sensor.milli_g, sensor.deg_s or [None]))
    for rate_hz, address, range_g, range_dps in zip(sensor.rates_hz, *choices, strict=False):
        ranges = {"range_g": range_g} | ({"range_dps": range_dps} if range_dps else {})
        chip, board, digits = bench.start(kind, rate_hz, None, address, 0.04, **ranges)
        values, events = board.run(400 + 100_000 // rate_hz)
        status = board.status
        assert is_run_of(values, digits), rate_hz
        assert len(values) > 90 * digits.shape[1]
        assert chip.rate_hz == pytest.approx(1.04 * rate_hz)
        assert status["rate_hz"] == pytest.approx(1.04 * rate_hz, rel=0.015)
        assert (events, status["lost"], status["clipped"], chip.misuses) == ([], 0, 0, [])


@every_chip
def test_the_hosts_wiring_gives_milli_g_and_degrees_a_second(bench, kind):
    sensor, board = SENSORS[DRIVERS[kind]], find_board(str(bench.wired.board_file))
    bench.wired.fit(kind, [0.25, -0.5, 1, 90, -180, 0.5])
    values, _ = Sampling(bench.repl, bench.wiring(sensor.name)).run(400)
    channels = sensor.scaled_channels(board.sensors[sensor.name])
    found = [count / 2**one.scale_bits for count, one in zip(values, channels, strict=False)]
    assert found[:3] == pytest.approx([250, -500, 1000], abs=4)
    assert found[3:] == pytest.approx([90, -180, 0.5][: len(found) - 3], abs=0.07)


@every_chip
@pytest.mark.parametrize("places", [(2, 0), (4,), (5, 1, 3)], ids=str)
def test_only_the_models_channels_are_powered(bench, kind, places):
    places = [place % len(kind.channels) for place in places]
    chip, board, digits = bench.start(kind, places=places)
    values, events = board.run(500)
    assert is_run_of(values, digits) and (events, chip.misuses) == ([], [])
    together = 1 if kind in (Lis3dh, Mpu6050, Mpu6500) else 3  # axes that share a switch
    used = {place // together for place in places}
    assert chip.measuring == tuple(
        c for at, c in enumerate(kind.channels) if at // together in used
    )


@every_chip
def test_values_at_the_end_of_the_range_count_as_clipped(bench, kind):
    bench.wired.fit(kind, [9, -9, 1, 0, 5000, -5000])
    board = Sampling(bench.repl, bench.wiring(DRIVERS[kind], range_g=4))
    values, _ = board.run(400)
    assert values and board.status["clipped"] == 2 * len(values) // 3


@every_chip
def test_another_chip_at_its_address_is_named_and_left_alone(bench, kind):
    sensor = SENSORS[DRIVERS[kind]]
    chip, board, _ = bench.start(kind, address=sensor.addresses[1])
    chip.registers[sensor.identity_register] = 0x44
    board.stall(10)
    chip.catch_up()  # one that starts awake sets a flag by itself
    before = bytes(chip.registers)
    values, (event,) = board.run(1200)
    known = " or ".join(map(hex, sensor.identities))
    wrong = f"the chip at {sensor.addresses[1]:#x} has the identity 0x44, not {known}"
    assert (event["problem"], values, chip.registers) == (wrong, [], before)


@pytest.mark.parametrize(("kind", "others"), [(Mpu6500, {0x68}), (Lsm6ds3trc, {0x6C})])
def test_a_chip_that_differs_only_in_identity_is_read(bench, kind, others):
    sensor = SENSORS[DRIVERS[kind]]
    for identity in sensor.identities.keys() - others:
        chip, board, digits = bench.start(kind)
        chip.registers[sensor.identity_register] = identity
        assert is_run_of(board.run(300)[0], digits)


@pytest.mark.parametrize(("rate_hz", "code"), [(25, 5), (100, 3), (1000, 1)])
def test_an_mpu6500_gets_both_of_its_filters_set(bench, rate_hz, code):
    chip, board, _ = bench.start(Mpu6500, rate_hz)
    board.run(50)
    assert (chip.registers[CONFIG], chip.registers[ACCEL_CONFIG_2]) == (code, code)


@every_chip
@pytest.mark.parametrize("places", [None, (0, 1, 2)], ids=["all", "xyz"])
def test_an_overrun_is_reported_as_lost_and_whole_frames_follow(bench, kind, places):
    sensor = SENSORS[DRIVERS[kind]]
    chip, board, digits = bench.start(kind, places=places)
    frame_ms = 1000 / sensor.usual_hz
    before, _ = board.run(400)
    board.stall(round((sensor.buffer_frames - 16) * frame_ms))  # a nap and a burst come on top
    after, events = board.run(100)
    assert is_run_of(before + after, digits) and not events
    # An LSM6DS holds far more than its driver counts on, and 701 frames overflow any chip's FIFO.
    for frames in (701,) if sensor.name == "lsm6ds" else (sensor.buffer_frames, 701):
        board.stall(round(frames * frame_ms))
        values, (event,) = board.run(400)
        assert (event["event"], event["sensor"]) == ("lost", sensor.name)
        assert frames < event["samples"] < frames + 16
        assert is_run_of(values, digits)
    assert board.status["lost"] > chip.lost > 0 and not chip.misuses


def test_an_mpu6500_that_overflows_after_it_was_counted_gives_no_torn_frame(bench):
    _, board, digits = bench.start(Mpu6500)
    board.run(300)
    bench.repl.run("""
bus = sampler.sources[0].driver.bus
def delayed(register, buffer):
    del bus.read
    bus.read(register, buffer)
    time.sleep_ms(300)
bus.read = delayed
""")
    values, (event,) = board.run(700)
    assert event["event"] == "lost" and is_run_of(values, digits)


def test_a_pattern_that_is_out_of_step_is_begun_again(bench):
    _, board, digits = bench.start(Lsm6ds3trc)
    board.run(400)
    board.stall(20)
    bench.repl.run("sampler.sources[0].driver.bus.read(0x3E, bytearray(2))")
    values, (event,) = board.run(400)
    assert event["event"] == "lost" and is_run_of(values, digits)


@every_chip
def test_an_unplugged_sensor_is_reported_once_and_picked_up_again(bench, kind):
    chip, board, digits = bench.start(kind)
    name, addresses = DRIVERS[kind], " or ".join(map(hex, kind.addresses))
    board.run(300)
    chip.powered = False
    unplugged = {"event": "unplugged", "sensor": name, "problem": "it stopped answering"}
    assert board.run(1200) == ([], [unplugged])
    assert board.status["problem"] == f"nothing answers at {addresses}"
    chip.power_on()
    values, events = board.run(1200)
    assert events == [{"event": "plugged", "sensor": name}]
    assert is_run_of(values, digits) and board.status["problem"] is None


@every_chip
def test_a_sensor_that_lost_power_between_reads_is_set_up_again(bench, kind):
    chip, board, digits = bench.start(kind)
    board.run(300)
    chip.power_on()
    values, events = board.run(1400)
    assert [event.get("problem") for event in events] == ["it stopped sampling", None]
    assert is_run_of(values, digits)


@every_chip
def test_stopping_powers_it_down(bench, kind):
    chip, board, _ = bench.start(kind)
    board.run(100)
    assert chip.rate_hz > 0
    bench.repl.run("sampler.stop()")
    assert (chip.rate_hz, chip.measuring) == (0, ())


@every_chip
def test_reading_allocates_nothing(bench, kind):
    chip, board, _ = bench.start(kind)
    board.run(400)
    before = len(chip.delivered)
    bench.repl.run("""
from peripherals import wires
sampler._take = lambda counts, at, end, sensor: None
def poll(times):
    for _ in range(times):
        time.sleep_ms(sampler.nap_ms())
        sampler.poll()
wires.lock_heap(True)
try:
    poll(20)
finally:
    wires.lock_heap(False)
""")
    assert len(chip.delivered) > before + 150


@every_chip
def test_the_host_describes_the_driver(bench, kind):
    sensor = SENSORS[DRIVERS[kind]]
    bench.start(kind)
    bench.repl.run("d = sampler.sources[0].driver")
    found = bench.repl.value(
        "(d.addresses, d.identity_register, d.identities, d.capacity, d.width)"
    )
    identity = sensor.addresses, sensor.identity_register, tuple(sensor.identities)
    assert found == (*identity, sensor.buffer_frames, len(sensor.channels))
