"""A Pico that keeps a journal, holds an alarm, and reads a bearing's sensor over SPI."""

import json

import numpy as np
import pytest

import pacini as library
from emulator import Accelerometer, Button, Led, Pico, PowerCutError
from emulator.spi import PINS
from emulator.spi_by_pio import BitwisePioBus
from pacini.model.alarm import AlarmSettings
from support import live
from support.breadboard import SPI_PINS
from support.machines import bearing, pump

HEALTHY, FAULTY = pump(10) / live.GRAVITY, pump(10, wobble=3) / live.GRAVITY
# An alarm's entries fill the last of these files, and so also begin one and remove the oldest.
FULL_JOURNAL = {f"pacini-journal/events-{number}": bytes(16_300) for number in range(6)}


def watching(firmware, model, main=None, **options):
    sensor, pin, button = Accelerometer(HEALTHY), Led(16), Button()
    files = live.files_for(model, "pico", "alarm=16,alarm_level=0", **options)
    pico = Pico(firmware, sensor, pin, button, files=files | ({"main.py": main} if main else {}))
    pico.run_until(lambda: pin.lit, 8)
    return pico, sensor, pin, button


def break_down_and_mend(pico, sensor, pin):
    sensor.play(FAULTY)
    pico.run_until(lambda: not pin.lit, 8)
    sensor.play(HEALTHY)


def journal_of(pico, pacini):
    with pico.serve(real_time=False) as port:
        return pacini("journal", "--port", port, "--json").lines


def test_the_journal_is_whole_after_an_alarm_between_two_power_cuts(
    micropython, pump_alarm, pacini
):
    pico, sensor, pin, _ = watching(micropython, pump_alarm)
    pico.power_cycle()
    pico.run_until(lambda: pin.lit, 8)
    break_down_and_mend(pico, sensor, pin)
    pico.run_until(lambda: pin.lit, 10)
    pico.run_for(1)
    assert not sensor.model.lost and b'"lost"' not in pico.usb.received
    pico.flash.cut_power(after_writes=0)
    with pytest.raises(PowerCutError):
        break_down_and_mend(pico, sensor, pin)
        pico.run_for(1)
    pico.power_cycle()
    pico.run_until(lambda: pin.lit, 8)

    rows = journal_of(pico, pacini)
    events = [(row["start"], row["event"], row["detail"]) for row in rows if not row["seconds"]]
    starts = [(number, "start", "power on") for number in (1, 2, 3)]
    assert events == [*starts[:2], (2, "alarm", events[2][2]), (2, "alarm ended", ""), starts[2]]
    assert "rose by" in events[2][2]
    assert [(row["start"], row["detail"]) for row in rows if row["seconds"]] == [
        (2, "on"),
        (3, "on"),
    ]
    assert all(bool(row["time"]) == (row["start"] == 3) for row in rows)


def test_a_held_alarm_outlasts_a_power_cut_until_the_button_is_pressed(
    micropython, pump_alarm, pacini
):
    pico, sensor, pin, button = watching(micropython, pump_alarm, alarm=AlarmSettings(holds=True))
    break_down_and_mend(pico, sensor, pin)
    pico.run_for(10)
    assert not pin.lit
    pico.power_cycle()
    pico.run_for(12)
    assert not pin.changes
    button.press(for_s=0.2)
    pico.run_until(lambda: pin.lit, 7)
    pico.run_for(1)
    pico.power_cycle()
    pico.run_until(lambda: pin.lit, 8)
    events = [row["event"] for row in journal_of(pico, pacini) if not row["seconds"]]
    assert events == ["start", "alarm", "start", "acknowledged", "alarm ended", "start"]


def test_a_programs_clock_and_a_restart_are_in_the_journal(micropython, pump_alarm, pacini):
    main = "import machine, pacini_fw\nmachine.RTC().datetime((2030, 6, 15, 5, 12, 0, 0, 0))\n"
    pico, _, pin, _ = watching(micropython, pump_alarm, main + "pacini_fw.load().run()")
    for keys in (b"\x03", b"\x04"):
        pico.usb.write(keys)
        pico.run_for(1)
    pico.run_until(lambda: pin.lit, 8)
    rows = [row for row in journal_of(pico, pacini) if not row["seconds"]]
    assert [row["detail"] or row["event"] for row in rows] == [
        "power on",
        "stop",
        "the program was started again",
    ]
    assert all(row["time"].startswith("2030-06-1") for row in rows)


@pytest.mark.parametrize("is_blank", [False, True])
def test_an_alarm_does_all_in_the_heap_of_a_pico_w(micropython, pump_alarm, is_blank):
    main = "import gc\nhoard = bytearray(gc.mem_free() - 180_000)\nimport pacini_fw\n"
    model, alarm = None if is_blank else pump_alarm, AlarmSettings(after_s=5)
    files = live.files_for(model, "pico-w", alarm=alarm)
    files["main.py"] = main + "pacini_fw.load().run()"
    board = live.Board(Pico(micropython, Accelerometer(HEALTHY), files=files))
    board.until("t")
    assert board.ask("status")["quantities"]
    assert board.ask("status")["journal"]["starts"] == 1 and board.ask("journal")["files"]
    board.ask("learn 14")
    assert board.until("states")["event"] == "learned"


def test_circuitpython_says_that_it_has_no_file_until_it_is_given_one(circuitpython):
    options = {"rate_hz": 50, "alarm": AlarmSettings(after_s=5), "quantities": False}
    files = live.files_for(None, "pico-circuitpython", **options)
    writable = {"boot.py": "import storage\nstorage.remount('/', readonly=False)"}
    statuses = []
    for more in ({}, writable):
        board = live.Board(Pico(circuitpython, Accelerometer(HEALTHY), files=files | more))
        board.until("ready")
        statuses.append(board.ask("status")["journal"])
    assert statuses[0] == {"problem": "there is no writable file"}
    assert statuses[1]["starts"] == 1 and "pacini-journal/events-0" in board.pico.files()


@pytest.mark.parametrize(
    ("chip", "driver", "rate_hz"),
    [
        ("lsm6dsox", "lsm6ds_spi", 6660),
        ("lsm6ds3trc", "lsm6ds_spi", 6660),
        ("adxl345", "adxl345_spi", 3200),
    ],
)
def test_a_bearing_is_watched_at_the_top_rate(micropython, chip, driver, rate_hz):
    takes = [library.from_array(bearing(rate_hz, 20), rate_hz, "on", channels="xyz", unit="g")]
    model = library.train(takes, library.TrainOptions(alarm=True, alarm_after_s=1)).model
    sensor = Accelerometer(bearing(rate_hz, 2, seed=1), chip=chip, spi=PINS)
    files = live.files_for(model, "pico", SPI_PINS, sensor=driver) | FULL_JOURNAL
    board = live.Board(pico := Pico(micropython, sensor, files=files))
    first, before = board.until("t"), pico.cycles
    pico.run_for(1)
    spent = pico.cycles - before
    print(f"{spent.busy / spent.total:.1%} busy")
    assert spent.busy < 0.4 * spent.total
    assert (first["label"], first["dominant_hz"]) == ("on", pytest.approx(25, rel=0.03))
    erases = pico.flash.erases
    for is_damaged in (True, False, True):
        sensor.play(bearing(rate_hz, 2, seed=1, damaged=is_damaged))
        while (notice := board.until("raised", within_s=4))["event"] != "alarm":
            pass
        assert notice["raised"] == is_damaged
    pico.run_for(0.5)
    assert pico.flash.erases > erases and "pacini-journal/events-0" not in pico.files()
    assert board.ask("status")["sensors"][0]["lost"] == 0
    numbers = [sample.number for sample in sensor.model.delivered]
    assert set(np.diff(numbers)) == {1} and (sensor.model.lost, sensor.model.misuses) == (0, [])


@pytest.mark.parametrize(
    ("chip", "driver", "rate_hz", "has_gaps"),
    [("mpu6500", "mpu6050", 1000, False), ("lis3dh", "lis3dh", 1344, True)],
)
def test_the_journals_erases_change_no_verdict(micropython, chip, driver, rate_hz, has_gaps):
    def shaft(seconds, seed):
        return bearing(4 * rate_hz, seconds, seed)[::4]

    takes = [library.from_array(shaft(20, 0), rate_hz, "on", channels="xyz", unit="g")]
    model = library.train(takes, library.TrainOptions(alarm=True, alarm_after_s=1)).model
    healthy = shaft(2, 1)
    sensor = Accelerometer(healthy, chip=chip)
    files = live.files_for(model, "pico", sensor=driver) | FULL_JOURNAL
    board = live.Board(pico := Pico(micropython, sensor, files=files))
    board.until("t")
    for is_damaged in (True, False):
        sensor.play(healthy * (3, 1, 1) if is_damaged else healthy)
        while (notice := board.until("raised", within_s=8))["event"] != "alarm":
            pass
        assert notice["raised"] == is_damaged
    later = [board.until("t") for _ in range(6)]
    assert [(one["label"], one["alarm"]) for one in later] == [("on", False)] * 6
    assert "pacini-journal/events-0" not in pico.files()
    assert bool(board.ask("status")["sensors"][0]["lost"]) == has_gaps


def test_the_pio_program_reads_each_of_the_adxl345s_frames_once(micropython):
    sensor = Accelerometer(bearing(3200, 1), chip="adxl345", spi=PINS)
    sensor.pio_bus = BitwisePioBus
    repl = Pico(micropython, sensor, files=live.modules()).repl()
    repl.run("""
        import time
        from pacini_fw.sensors.adxl345_pio import DRIVER
        driver = DRIVER(dict(rate_hz=3200, range_g=4, bus=0, sck=18, mosi=19, miso=16, cs=17))
        driver.start()
        began = time.ticks_us()
        while time.ticks_diff(time.ticks_us(), began) < 15_000:
            pass  # The emulator's PIO stands still while the core sleeps.
        values = list(driver.raw[: 3 * driver.read(15)])
    """)
    values, model = repl.value("values"), sensor.model
    sent = [value for sample in model.delivered for value in sample.counts]
    assert len(values) > 3 * 45 and values == sent[: len(values)]
    assert (model.lost, model.misuses) == (0, [])


def test_the_pio_lets_go_of_the_adxl345_when_it_is_unplugged_or_the_program_ends(micropython):
    sensor = Accelerometer(bearing(3200, 1), chip="adxl345", spi=PINS)
    files = live.files_for(None, "pico", SPI_PINS, sensor="adxl345_spi", rate_hz=3200)
    board = live.Board(pico := Pico(micropython, sensor, files=files))
    pico.run_until(lambda: len(sensor.model.delivered) > 500, 5)
    sensor.unplug()
    assert board.until("event")["event"] == "unplugged"
    sensor.plug()
    assert board.until("event")["event"] == "plugged"
    assert json.loads(pico.repl().run("print(pacini.sampler.sources[0].lost)")) == 0
    count = len(sensor.model.delivered)
    pico.run_for(0.2)
    assert len(sensor.model.delivered) == count and not sensor.model.measuring
