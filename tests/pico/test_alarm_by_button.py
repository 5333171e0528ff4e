"""With no computer: a blank Pico learns a fan, loses power, and then raises and clears an alarm."""

from emulator import Accelerometer, Button, Led, Pico
from pacini.jobs.train import train
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions
from pacini.training.options import TrainOptions
from support import live


def test_it_learns_a_fan_by_button_and_watches_it_after_a_power_cut(micropython):
    sensor, button, led = Accelerometer(live.shaking("fast", 30)), Button(), Led()
    pico = Pico(micropython, sensor, button, led, files=live.files_for(None, "pico"))
    board = live.Board(pico)
    board.until("t")
    for _ in range(2):
        button.press(for_s=0.15)
        pico.run_for(0.3)
    assert board.until("event") == {"event": "learning", "seconds": 600}
    pico.run_for(20)
    button.press(for_s=0.15)
    assert board.until("event") == {"event": "learned", "class": "healthy", "states": 1}

    pico.power_cycle()
    pico.usb.read()
    assert [board.until("t")["label"] for _ in range(4)] == ["healthy"] * 4
    sensor.play(live.shaking("unbalanced", 12))
    raised = board.until("event")
    assert raised["raised"] and raised["channel"] in "xy" and 7 <= raised["db"] <= 11
    assert board.until("t")["alarm"] and led.lit
    sensor.play(live.shaking("fast", 30))
    assert board.until("event")["raised"] is False
    assert board.until("t")["label"] == "healthy" and not led.lit
    assert board.ask("levels")["lost"] == 0


def test_a_default_alarm_loses_no_sample_on_circuitpython(circuitpython, fan):
    """Its window takes most of the time that the sensor's buffer lasts."""
    model = train(read_folder(fan / "train", ReadOptions()), TrainOptions(alarm=True)).model
    sensor = Accelerometer(live.shaking("slow"))
    pico = Pico(circuitpython, sensor, files=live.files_for(model, "pico-circuitpython"))
    pico.run_until(lambda: pico.usb.received.count(b'"alarm": false') >= 10, 20)
    assert sensor.model.lost == 0
