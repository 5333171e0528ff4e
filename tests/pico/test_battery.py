"""Sleeping on a battery, on stock MicroPython. `pytest -rP` shows the measured shares."""

import numpy as np
import pytest

import pacini as library
from emulator import Accelerometer, Button, I2sMicrophone, Led, Pico
from pacini.compiler.bundle import MAIN
from pacini.deploy.blank import model_or_blank
from pacini.deploy.boards import find_board, with_pins
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.deploy.power import power_of
from pacini.model.alarm import AlarmSettings
from support import live
from support.happenings import gesture, stream
from support.machines import pump

PIN = 6
REACHABLE_S = 10
STILL = np.random.default_rng(0).normal((0, 0, 1), 0.003, (500, 3))  # in g
PICO = with_pins(find_board("pico"), f"interrupt={PIN}")


class Sleeper(live.Board):
    """A board that has just said that it is ready."""

    def __init__(self, firmware, model, *devices, board=PICO, main=MAIN, **options):
        options = DeployOptions(**{"battery": True} | options)
        done = deploy(model_or_blank(model, board, options), board, options)
        self.power = power_of(done)
        files = {f"lib/pacini_fw/{name}": content for name, content in done.bundle.files.items()}
        super().__init__(Pico(firmware, *devices, files=files | {done.bundle.main_name: main}))
        self.until("ready")

    def awake(self, seconds):
        """The share of the next seconds for which the core runs."""
        before = self.pico.cycles
        self.pico.run_for(seconds)
        spent = self.pico.cycles - before
        print(f"awake {spent.busy / spent.total:.4%} of {seconds} s")
        return spent.busy / spent.total

    def stops_its_clocks(self):
        """Only in `machine.lightsleep` does the core wait with its interrupts masked."""
        core = self.pico._chip.rp2040.core
        for _ in range(40):
            self.pico.run_for(0.005)
            if core.waiting and core.pm:
                return True
        return False

    def label_of(self, sensor, name, seed=1):
        """What it makes of one gesture, after which the sensor lies still."""
        samples, ((start_s, _, _),) = stream(gesture, [name], seed, gap_s=0.5)
        began_s = self.pico.seconds
        sensor.play(np.vstack([samples / live.GRAVITY, STILL]))
        result = self.until("t", within_s=5)
        sensor.play(STILL)
        return result["label"], began_s + start_s - result["start"]

    def lost(self):
        return self.ask("levels")["lost"]


@pytest.fixture(scope="module")
def alarm():
    healthy = library.from_array(pump(60), 200, "healthy", channels="xyz", unit="m/s2")
    return library.train([healthy], library.TrainOptions(alarm=True)).model


CALLBACK = b"import pacini_fw; pacini_fw.load().run(lambda result: None)"


@pytest.mark.parametrize("main", [MAIN, CALLBACK], ids=["plain", "with a callback"])
def test_light_sleep_between_bursts_loses_no_sample(micropython, model, main):
    sensor = Accelerometer(live.shaking("fast", 20), clock_error=0.1)
    board = Sleeper(micropython, model, sensor, board=find_board("pico"), main=main)
    assert not board.stops_its_clocks()
    board.pico.run_for(REACHABLE_S)
    assert board.stops_its_clocks()
    board.awake(3)
    results = [board.until("t") for _ in range(24)]
    assert {result["label"] for result in results[1:]} == {"fast"}
    assert np.ptp(np.diff([result["t"] for result in results])) < 0.002
    assert (sensor.model.lost, board.lost()) == (0, 0)


@pytest.mark.parametrize("chip", ["lis3dh", "mpu6050", "lsm6ds3trc", "lsm6dsox", "adxl345"])
def test_it_dozes_while_nothing_moves_and_names_the_gesture_that_wakes_it(micropython, wand, chip):
    sensor = Accelerometer(STILL, chip=chip, interrupt=PIN)
    board = Sleeper(micropython, wand, sensor, sensor="lsm6ds" if "lsm" in chip else chip)
    board.pico.run_for(1)
    label, offset_s = board.label_of(sensor, "left")
    assert label == "left"
    board.pico.run_for(REACHABLE_S - 3)
    for name in ("right", "knocks", "left", "knock", "chop")[: 5 if chip == "lis3dh" else 2]:
        board.pico.run_for(4)
        assert board.awake(20) < 0.001
        label, later_s = board.label_of(sensor, name, seed=2)
        assert label == name
        if "lsm" not in chip:  # whose 104 Hz is not the model's time
            assert later_s == pytest.approx(offset_s, abs=0.1)
    assert board.lost() == 0 and not sensor.model.misuses


def test_a_model_of_states_dozes_on_its_still_class_alone(micropython):
    digit = 0.008 * live.GRAVITY  # of the LIS3DH, which is more than the still pump's noise
    takes = [
        library.from_array(
            np.rint(pump(40, gain=gain) / digit) * digit, 200, label, channels="xyz", unit="m/s2"
        )
        for label, gain in (("off", 0), ("on", 3))
    ]
    off, on = (pump(5, gain=gain, seed=1) / live.GRAVITY for gain in (0, 3))
    sensor = Accelerometer(off, interrupt=PIN)
    board = Sleeper(micropython, library.train(takes).model, sensor)
    board.pico.run_for(REACHABLE_S + 5)
    board.pico.usb.read()
    # A whole round, with the look that ends it.
    assert board.awake(604) < min(0.001, 3 * board.power.still.awake)
    checked = board.pico.usb.read().splitlines()
    assert checked and all(b'"best": "off"' in line for line in checked)
    sensor.play(on)
    assert [board.until("t", within_s=2.6)["label"] for _ in range(2)] == ["on", "on"]
    sensor.play(off)
    board.pico.run_for(6)
    assert board.awake(10) < 0.001
    assert b'"best": "off"' in board.pico.usb.read().splitlines()[-1]


@pytest.mark.parametrize(
    ("chip", "pin", "problem"),
    [("lis3dh", PIN + 1, "pin stays low"), ("mpu6500", PIN, "misses slow movement")],
)
def test_an_interrupt_that_cannot_be_trusted_is_reported_and_not_awaited(
    micropython, wand, chip, pin, problem
):
    sensor = Accelerometer(STILL, chip=chip, interrupt=pin)
    board = Sleeper(micropython, wand, sensor, sensor=chip.replace("6500", "6050"))
    board.pico.run_for(1)
    board.label_of(sensor, "knock")
    assert problem in board.until("event")["problem"]
    board.pico.run_for(3)
    assert board.label_of(sensor, "left")[0] == "left" and sensor.model.lost == 0


def test_the_button_wakes_it_and_a_lesson_is_not_slept_through(micropython):
    sensor, button = Accelerometer(STILL, interrupt=PIN), Button()
    board = Sleeper(micropython, None, sensor, button, Led(), events=True, rate_hz=100)
    board.pico.run_for(REACHABLE_S + 3)
    assert board.awake(5) < 0.001
    button.press(for_s=0.06)
    label = board.until("event", within_s=1)["class"]
    assert not board.stops_its_clocks()
    sensor.play(np.vstack([stream(gesture, ["chop"] * 3, gap_s=1.2)[0] / live.GRAVITY, STILL]))
    assert board.until("event") == {"event": "taught", "class": label, "examples": 3}
    sensor.play(STILL)
    board.pico.run_for(REACHABLE_S + 4)
    assert board.awake(5) < 0.001
    board.pico.usb.read()
    assert board.label_of(sensor, "chop")[0] == label


def test_without_a_battery_it_naps_as_long_as_the_fifo_allows_and_a_tap_ends_that(micropython):
    sensor, button = Accelerometer(STILL), Button()
    board = Sleeper(micropython, None, sensor, button, events=True, rate_hz=100, battery=False)
    board.pico.run_for(1)
    for _ in range(2):  # the first may be the end of a burst
        before = len(sensor.model.delivered)
        board.pico.run_until(lambda before=before: len(sensor.model.delivered) > before, 1)
        board.pico.run_for(0.05)
    assert board.awake(0.03) == 0 and len(sensor.model.delivered) - before >= 23
    button.press(for_s=0.06)  # all within one nap
    assert board.until("event", within_s=1)["event"] == "teaching"


def test_an_alarm_looks_and_raises_and_clears(micropython, alarm):
    healthy, worn = (pump(10, wobble=wobble, seed=1) / live.GRAVITY for wobble in (1, 2))
    sensor, pin = Accelerometer(healthy), Led(14)
    wired = with_pins(PICO, "alarm=14")
    board = Sleeper(micropython, alarm, sensor, pin, board=wired, look_s=120)
    board.pico.run_for(REACHABLE_S + 1)
    assert not sensor.model.measuring
    board.pico.usb.read()
    assert board.awake(120) < min(0.002, 2 * board.power.running.awake)
    looked = [board.until("t") for _ in range(2)]
    assert [one["label"] for one in looked] == ["healthy"] * 2 and b"{" not in board.pico.usb.read()
    assert 122 < looked[0]["t"] < 123.5

    sensor.play(worn)
    raised = board.until("event", within_s=125)
    assert " rose by 6 dB" in raised["why"] and 245_000 < raised["t_ms"] < 249_000
    board.pico.run_for(1)
    assert board.awake(60) < 0.001 and pin.lit
    sensor.play(healthy)
    assert board.until("event", within_s=70)["raised"] is False and not pin.lit
    board.pico.run_for(1)
    assert board.awake(60) < 0.001 and board.lost() == 0


def test_an_unplugged_sensor_raises_the_alarm_and_does_not_keep_it_awake(micropython, alarm):
    sensor = Accelerometer(pump(10) / live.GRAVITY)
    board = Sleeper(micropython, alarm, sensor, look_s=60, alarm=AlarmSettings(after_s=0))
    assert board.until("event") == {"event": "watching"}
    board.pico.run_for(REACHABLE_S)
    sensor.unplug()
    assert board.until("event", within_s=60)["event"] == "unplugged"
    raised = board.until("event", within_s=6)
    assert raised["raised"] and 62_000 < raised["t_ms"] < 64_000
    board.pico.run_for(1)
    assert board.awake(30) < 0.001
    sensor.plug()
    assert board.until("event", within_s=30)["event"] == "plugged"
    assert board.until("event", within_s=6)["raised"] is False


def test_a_microphone_is_stopped_between_looks(micropython):
    t = np.arange(8000 * 20) / 8000
    hum = 3000 * np.sin(2 * np.pi * 300 * t) + np.random.default_rng(0).normal(0, 300, len(t))
    take = library.from_array(hum[:, None], 8000, "healthy", channels=["sound"], unit="i2s")
    model = library.train([take], library.TrainOptions(alarm=True)).model
    settings = AlarmSettings(after_s=0)
    board = Sleeper(micropython, model, I2sMicrophone(hum / 32768), look_s=30, alarm=settings)
    board.pico.run_for(REACHABLE_S + 1)
    assert board.until("event") == {"event": "watching"}
    assert board.stops_its_clocks()
    board.pico.run_for(23)
    said = board.pico.usb.read()
    assert b'"event"' not in said and said.count(b'"t": 3') >= 2 and b'"label": null' not in said
    assert board.stops_its_clocks()


def test_it_sleeps_and_drives_its_pin_with_no_computer_attached(micropython, alarm):
    sensor, pin = Accelerometer(pump(10) / live.GRAVITY), Led(14)
    wired = with_pins(PICO, "alarm=14")
    board = Sleeper(micropython, alarm, sensor, pin, board=wired, look_s=60)
    pico = board.pico
    pico.power_cycle()
    pico.usb._controller.on_usb_enabled = lambda: None  # so nothing enumerates it
    pico.run_for(REACHABLE_S + 2)
    assert board.awake(60) < 0.004 and not pin.lit
    sensor.play(pump(10, wobble=2) / live.GRAVITY)
    pico.run_until(lambda: pin.lit, 70)
    assert not pico.usb.enumerated


def test_a_dozing_board_answers_and_can_be_flashed_again(
    micropython, pacini, wand, wand_file, capsys
):
    sensor = Accelerometer(STILL, interrupt=PIN)
    board = Sleeper(micropython, wand, sensor)
    board.pico.run_for(REACHABLE_S + 3)
    assert board.awake(5) < 0.001
    asked_s = board.pico.seconds
    assert board.lost() == 0 and board.pico.seconds - asked_s < 0.5
    assert not board.stops_its_clocks()
    board.pico.run_for(REACHABLE_S + 3)
    assert board.awake(5) < 0.001
    capsys.readouterr()
    with board.pico.serve() as port:
        options = ("--port", port, "--battery", "--pins", f"interrupt={PIN}", "--json")
        done = pacini("flash", wand_file, *options).json
    assert done["running"] and done["still_awake"] < 0.001
    board.pico.run_for(1)
    assert board.label_of(sensor, "left")[0] == "left"  # which also shows it that the pin is wired
    board.pico.run_for(REACHABLE_S + 3)
    assert board.awake(5) < 0.001


def test_an_export_on_old_micropython_says_why_it_keeps_its_clocks(old_micropython, wand):
    sensor = Accelerometer(STILL, interrupt=PIN)
    board = Sleeper(old_micropython, wand, sensor)
    assert "1.26" in board.until("event")["problem"]
    board.pico.run_for(REACHABLE_S + 3)
    assert not board.stops_its_clocks() and board.label_of(sensor, "left")[0] == "left"


def test_circuitpython_polls_the_pin(circuitpython):
    wired = with_pins(find_board("pico-circuitpython"), f"interrupt=GP{PIN}")
    sensor = Accelerometer(STILL, interrupt=PIN)
    board = Sleeper(circuitpython, None, sensor, board=wired, events=True, rate_hz=50)
    board.pico.run_for(REACHABLE_S + 3)
    assert board.awake(5) < 3 * board.power.still.awake
    samples, _ = stream(gesture, ["left"], 1, gap_s=0.5, rate_hz=50)
    sensor.play(samples / live.GRAVITY)
    result = board.until("t")
    assert 0.6 < result["end"] - result["start"] < 1.1
