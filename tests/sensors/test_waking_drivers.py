"""The drivers that wake a board, on the real interpreter, against the chips' register models."""

import numpy as np
import pytest

from emulator.adxl345 import Adxl345
from emulator.lis3dh import Lis3dh
from emulator.lsm6ds import Lsm6ds3trc, Lsm6dsox
from emulator.mpu6050 import Mpu6050, Mpu6500
from pacini.compiler.firmware import joined_files
from pacini.compiler.link.layout import Uses
from pacini.deploy.boards import find_board
from pacini.deploy.sensors import SENSORS
from pacini.deploy.wiring import native_input, wire
from support import micropython
from support.breadboard import Sampling, breadboard, is_run_of, ramp

DRIVERS = {
    Lis3dh: "lis3dh",
    Mpu6050: "mpu6050",
    Mpu6500: "mpu6050",
    Lsm6ds3trc: "lsm6ds",
    Lsm6dsox: "lsm6ds",
    Adxl345: "adxl345",
}
every_chip = pytest.mark.parametrize("kind", DRIVERS)
FLAT = (0, 0, 1)

_HELPERS = """
from peripherals import wires
source = sampler.sources[0]
driver = source.driver

def without_heap(call):
    wires.lock_heap(True)
    try:
        return call()
    finally:
        wires.lock_heap(False)

def digits(frames, places):
    assert 0 <= frames <= driver.capacity, frames
    starts = [driver.first + frame * driver.width for frame in range(frames)]
    at = [start + driver.position(place) & driver.wrap for start in starts for place in places]
    return [driver.raw[one] >> driver.spare_bits for one in at]

def wake(places):
    kept = digits(without_heap(driver.read_after_sleep), places)
    later = digits(driver.read(0), places)
    for _ in range(3):
        time.sleep_ms(driver.due_ms())
        later += digits(without_heap(lambda: driver.read(0)), places)
    return kept, later
"""


class Bench:
    """One visit to the board's REPL, in which chips are fitted and sampled in turn."""

    def __init__(self, wired, repl):
        self.wired, self.repl = wired, repl

    def start(self, kind, frames=FLAT, rate_hz=None, places=(0, 1, 2), identity=None, **settings):
        name, board = DRIVERS[kind], find_board(str(self.wired.board_file))
        wiring = wire([native_input(name, rate_hz, 1, board)], board, [name])[0] | settings
        wiring["module"] = f"{name}_waking"
        wiring["channels"] = tuple(number for place in places for number in (place, 1, 0))
        self.chip = self.wired.fit(kind, frames)
        if identity:
            self.chip.registers[SENSORS[name].identity_register] = identity
        self.board = Sampling(self.repl, wiring)
        self.repl.run(_HELPERS)
        return self.board.run(300 + 20_000 // wiring["rate_hz"])

    def start_ramp(self, kind, rate_hz=None, places=(0, 1, 2)):
        """Gives the loop of digits that should arrive."""
        sensor, digits = SENSORS[DRIVERS[kind]], ramp()
        sizes = [sensor.milli_g[4] / 1000] * 3
        if sensor.deg_s:
            digits = 61 * np.hstack([digits, np.roll(digits, 333, axis=0)])
            sizes += [sensor.deg_s[1000]] * 3
        values, events = self.start(kind, digits * sizes, rate_hz, places)
        assert is_run_of(values, digits[:, list(places)]) and not events
        return digits[:, list(places)]

    def play(self, frames, ms):
        """While the board sleeps. Gives the pin's level at the end."""
        self.chip.catch_up()
        self.chip.playback = self.chip.playback_of(frames)
        self.wired.now_us += 1000 * ms
        self.chip.catch_up()
        return self.chip.interrupt

    def settle(self, frame=FLAT):
        self.play(frame, 2000)
        self.moved()
        assert self.play(frame, 50) is False

    def moved(self):
        return self.repl.value("without_heap(driver.moved)")


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    """A board gets only the waking drivers that its model uses, so this one has them all."""
    uses = Uses(tuple(sorted({f"{name}_waking" for name in DRIVERS.values()})), battery=True)
    with breadboard(tmp_path_factory.mktemp("waking")) as wired, wired.repl() as repl:
        repl.run("import os; os.mkdir('pacini_fw')")
        for name, content in joined_files(micropython.target(), uses).items():
            repl.write(f"pacini_fw/{name}", content)
        repl.enter()  # which runs the breadboard's boot.py
        yield Bench(wired, repl)


@every_chip
def test_rest_leaves_the_pin_low_and_a_knock_latches_it(bench, kind):
    bench.start(kind)
    bench.settle()
    assert bench.play(FLAT, 5000) is False and not bench.moved()  # though the FIFO overflows
    bench.play((0, -0.2, 1), 10)
    assert bench.play(FLAT, 1000) is True
    assert bench.repl.value("driver.read(0)") == -1  # an overrun does not forget it
    assert bench.moved()
    bench.settle()
    assert not bench.moved() and not bench.chip.misuses


@every_chip
def test_reading_leaves_the_latch_and_asking_clears_it(bench, kind):
    bench.start(kind)
    bench.settle()
    bench.play((0.2, 0, 1), 10)
    bench.play(FLAT, 1000)
    bench.repl.run("wake((0, 1, 2))")
    assert bench.chip.interrupt is True
    assert (bench.moved(), bench.chip.interrupt, bench.moved()) == (True, False, False)


@pytest.mark.parametrize(
    ("kind", "range_g", "wake_mg", "threshold_mg"),
    [
        (Lis3dh, 2, 33, 48),
        (Lis3dh, 4, 32, 32),
        (Lis3dh, 8, 100, 124),
        (Lis3dh, 16, 1, 186),
        (Adxl345, 16, 32, 62.5),
        (Adxl345, 2, 126, 187.5),
        (Lsm6ds3trc, 2, 32, 62.5),
        (Lsm6ds3trc, 16, 250, 250),
        (Lsm6dsox, 4, 32, 46.9),
        (Lsm6dsox, 2, 501, 531.3),
        (Mpu6050, 4, 32, 32),
        (Mpu6050, 16, 33, 64),
        (Mpu6500, 4, 33, 36),
    ],
)
def test_the_threshold_is_the_least_step_of_at_least_wake_mg(
    bench, kind, range_g, wake_mg, threshold_mg
):
    bench.start(kind, range_g=range_g, wake_mg=wake_mg)
    for mg, wakes in ((threshold_mg - 1, False), (threshold_mg + 1, True)):
        bench.settle()
        assert bench.play((mg / 1000, 0, 1), 20) is wakes


@every_chip
def test_a_new_tilt_is_rest_again(bench, kind):
    bench.start(kind)
    bench.settle()
    assert bench.play((0.6, 0, 0.8), 20) is True
    bench.settle((0.6, 0, 0.8))
    assert not bench.moved()


@pytest.mark.parametrize("kind", [Mpu6050, Mpu6500, Lsm6ds3trc, Lsm6dsox])
def test_a_model_of_the_gyroscope_alone_is_woken_by_the_accelerometer(bench, kind):
    bench.start(kind, places=(4,))
    bench.settle()
    assert bench.play((0, 0, 1.1), 20) is True and not bench.chip.misuses


@pytest.mark.parametrize("kind", [Lis3dh, Adxl345, Mpu6050, Mpu6500])
def test_an_axis_that_the_model_does_not_use_wakes_nothing(bench, kind):
    bench.start(kind, places=(1,))
    bench.settle()
    assert (bench.play((0.5, 0, 0.5), 20), bench.play((0, 0.5, 1), 20)) == (False, True)


def check_waking(bench, kind, rate_hz, places):
    digits, chip = bench.start_ramp(kind, rate_hz, places), bench.chip
    capacity = SENSORS[DRIVERS[kind]].buffer_frames
    for frames in (3, capacity - 2, capacity - 1, capacity, capacity + 3, capacity + 11, 173, 701):
        bench.repl.run(f"driver.read(0); time.sleep_ms({1000 * frames // rate_hz})")
        bench.wired.now_us = bench.repl.value("wires.now_us")
        chip.catch_up()
        newest = digits[(chip.playback._taken - 1) % len(digits)]  # the one that woke the board
        kept, later = bench.repl.value(f"wake({places})")
        assert later and is_run_of(kept + later, digits), (rate_hz, frames)
        before = np.flatnonzero((np.reshape(kept + later, (-1, len(places))) == newest).all(axis=1))
        # Frames that come while the FIFO is drained push older ones out: 22 ms at worst.
        assert before[0] + 1 >= min(frames - 1, capacity - 2 - rate_hz // 45), (rate_hz, frames)
        assert len(kept) // len(places) >= min(frames - 2, capacity - 5, 0.08 * rate_hz)
    assert not chip.misuses


@every_chip
def test_after_any_sleep_the_newest_frames_come_and_reading_goes_on(bench, kind):
    sensor = SENSORS[DRIVERS[kind]]
    for rate_hz in (min(sensor.rates_hz), sensor.usual_hz, max(sensor.rates_hz)):
        check_waking(bench, kind, rate_hz, (0, 1, 2))


@pytest.mark.parametrize("kind", [Mpu6050, Mpu6500, Lsm6ds3trc, Lsm6dsox])
@pytest.mark.parametrize("places", [(0, 1, 2, 3, 4, 5), (3, 4, 5)], ids=["all", "gyroscope"])
def test_the_same_with_a_gyroscope(bench, kind, places):
    sensor = SENSORS[DRIVERS[kind]]
    for rate_hz in (sensor.usual_hz, max(sensor.rates_hz)):
        check_waking(bench, kind, rate_hz, places)


@pytest.mark.parametrize("kind", [Lsm6ds3trc, Lsm6dsox])
def test_an_lsm6ds_that_fills_its_whole_fifo_still_gives_whole_frames(bench, kind):
    places = (0, 1, 2, 3, 4, 5)
    digits = bench.start_ramp(kind, places=places)
    bench.chip.registers[kind._stop_at] = 0
    bench.board.stall(4000)
    kept, later = bench.repl.value(f"wake({places})")
    assert len(kept) == 64 * 6 and is_run_of(kept + later, digits) and not bench.chip.misuses


def test_an_mpu6500_that_overflows_after_it_was_counted_gives_no_torn_frame(bench):
    digits = bench.start_ramp(Mpu6500, places=(0, 1, 2, 3, 4, 5))
    bench.repl.run("""
def delayed(register, buffer):
    del driver.bus.read
    driver.bus.read(register, buffer)
    time.sleep_ms(300)
driver.bus.read = delayed
""")
    values, (event,) = bench.board.run(700)
    assert event["event"] == "lost" and is_run_of(values, digits)


def test_an_lsm6ds3_gets_its_own_bits(bench):
    bench.start(Lsm6ds3trc, identity=0x69)
    registers = bench.chip.registers
    # No timer in TAP_CFG, and STOP_ON_FTH in CTRL4_C and not in FIFO_CTRL4.
    assert (registers[0x58], registers[0x13], registers[0x09]) == (0x11, 0x01, 0)


def test_an_icm20689_gets_a_threshold_and_an_interrupt_for_each_axis(bench):
    bench.start(Mpu6500, identity=0x98)
    # The MPU-6500's model has no such registers, and notes the writes.
    assert [misuse.split()[2] for misuse in bench.chip.misuses] == ["0x20,", "0x21,", "0x22,"]
    assert (bench.chip.registers[0x1F], bench.chip.registers[0x38]) == (0, 0xE0)


@every_chip
def test_stopping_lowers_the_pin(bench, kind):
    bench.start(kind)
    assert bench.play((1, 0, 0), 20) is True and SENSORS[DRIVERS[kind]].can_wake
    bench.repl.run("sampler.stop()")
    assert (bench.chip.interrupt, bench.chip.measuring) == (False, ())
