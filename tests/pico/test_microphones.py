"""Both microphones at 8 kHz, and one beside the accelerometer."""

import numpy as np
import pytest

from emulator import Accelerometer, AnalogMicrophone, I2sMicrophone, Pico
from pacini.deploy.blank import blank_for
from pacini.hosted import runner
from support import build, live

SOUND = np.random.default_rng(0).uniform(-1, 1, 1000) * np.sin(np.arange(1000) * np.pi / 1000)
_POLLING_WITH_THE_HEAP_LOCKED = """
import micropython, time, pacini_fw
pacini = pacini_fw.load()
sampler = pacini.sampler
def poll(times):
    for _ in range(times):
        time.sleep_ms(17)
        sampler.poll()
poll(10)
micropython.heap_lock()
try:
    poll(30)
finally:
    micropython.heap_unlock()
"""


def second_window(board):
    board.until("ready")
    board.ask("features on")
    board.ask('teach "hiss" 1')  # a blank has no band on until it is taught
    return [board.until("t") for _ in range(2)][-1]


def could_be(features, sensor, samples):
    """Whether one stretch of `samples`, gap-free, gives exactly those features on the host."""
    pacini = runner.start(blank_for([sensor], None))
    pacini.teach("hiss")
    for first in range(len(SOUND)):
        pacini.reset()
        pacini.feed_counts(build.shorts(np.resize(np.roll(samples, -first), 10_000)))
        if list(pacini.pipeline.features) == features:
            return True
    return False


def test_the_analogue_microphone(micropython):
    microphone = AnalogMicrophone(SOUND)
    files = live.files_for(None, "pico", sensor="adc")
    # Nine hours pass before DMA's count must be reloaded: bring that down to a third of a second.
    shorten = b"pacini.sampler.sources[0].driver.transfers = 3500\n"
    files["main.py"] = files["main.py"].replace(b"pacini.run()", shorten + b"pacini.run()")
    board = live.Board(Pico(micropython, microphone, files=files))
    result, (status,) = second_window(board), board.ask("status")["sensors"]
    assert (status["lost"], status["rate_hz"]) == (0, pytest.approx(8000, rel=0.005))
    assert could_be(result["features"], "adc", 16 * (np.array(microphone.delivered[-1000:]) - 2048))


def test_a_missing_analogue_microphone_is_noticed_until_it_is_back(micropython):
    microphone = AnalogMicrophone(SOUND)
    microphone.plugged = False
    board = live.Board(
        Pico(micropython, microphone, files=live.files_for(None, "pico", sensor="adc"))
    )
    board.until("ready")
    for _ in ("from the start", "pulled while it runs"):
        microphone.plugged = False
        gone = board.until("event", within_s=1)
        assert (gone["event"], gone["sensor"]) == ("unplugged", "adc")
        board.pico.run_for(1.5)  # It tries again twice, and must neither judge nor flap.
        assert not board.pico.usb.received
        microphone.plugged = True
        assert board.until("event", within_s=1)["event"] == "plugged"
        board.until("t")
    microphone.play(1)  # Its ground wire has come off.
    assert "stuck at the supply" in board.until("event", within_s=1)["problem"]


@pytest.mark.parametrize("sound", [0, np.repeat([-1, 1], 200)], ids=["silence", "20 Hz, clipped"])
def test_a_fitted_analogue_microphone_is_not_doubted_and_allocates_nothing(micropython, sound):
    files = live.files_for(None, "pico", sensor="adc")
    del files["main.py"]
    repl = Pico(micropython, AnalogMicrophone(sound), files=files).repl()
    repl.run(_POLLING_WITH_THE_HEAP_LOCKED)
    status = repl.value("pacini.status()['sensors'][0]")
    assert (status["problem"], status["rate_hz"]) == (None, pytest.approx(8000, rel=0.02))


def test_the_i2s_microphone(micropython):
    microphone = I2sMicrophone(SOUND)
    board = live.Board(
        Pico(micropython, microphone, files=live.files_for(None, "pico", sensor="i2s"))
    )
    result, (status,) = second_window(board), board.ask("status")["sensors"]
    assert (status["lost"], status["rate_hz"]) == (0, pytest.approx(8000, rel=0.005))
    assert could_be(result["features"], "i2s", np.array(microphone.delivered[-1000:]) >> 8)
    assert board.until("event")["event"] == "taught"
    assert board.until("t")["label"] == "hiss"
    microphone.plugged = False
    assert board.until("event")["event"] == "unplugged"


def test_the_fastest_accelerometer_beside_a_microphone(micropython):
    files = live.files_for(None, "pico", sensor="lis3dh,adc", rate_hz=1344)
    sensor = Accelerometer(live.shaking("fast"))
    board = live.Board(Pico(micropython, sensor, AnalogMicrophone(SOUND), files=files))
    assert len(second_window(board)["features"]) == 33 + 9
    assert [status["lost"] for status in board.ask("status")["sensors"]] == [0, 0]
    assert not sensor.model.lost
