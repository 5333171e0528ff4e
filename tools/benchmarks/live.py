"""Whole programs, running from their sensors and printing every result."""

from typing import NamedTuple

import numpy as np

from emulator import Accelerometer, AnalogMicrophone, I2sMicrophone, spi
from emulator.chip import Device
from pacini.deploy.boards import find_board, with_pins
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.model import Model

from .bench_board import Figures
from .running import Running
from .workloads import Workloads

_WAKING_S = 0.8  # A microphone takes this long to wake.
_BANDS_ON = (4, 8, 16)


class Program(NamedTuple):
    prefix: str  # The keys of the program's figures start with this.
    model: str  # This names a property of `Workloads`.
    sensors: str
    seconds: float
    classifier: str | None = None
    hears_talk: bool = False


# A model of events is measured while it waits, in stillness or steady noise, unless it hears talk.
PROGRAMS = {
    "textures-live": Program("textures", "texture_model", "lis3dh", seconds=8),
    "textures-live-spi": Program("textures_spi", "texture_model", "lis3dh_spi", seconds=8),
    "forest-live": Program("textures_by_forest", "texture_model", "lis3dh", 4, classifier="forest"),
    "alarm-live": Program("alarm", "alarm_model", "lis3dh", seconds=4),
    "gestures-live": Program("gestures_waiting", "gestures_model", "lis3dh", seconds=4),
    "words-live": Program("words_waiting", "words_model", "i2s", seconds=2),
    "wake-live": Program("wake_waiting", "wake_model", "i2s", seconds=2),
    "wake-live-talk": Program("wake_talk", "wake_model", "i2s", seconds=2, hears_talk=True),
    "voice-live": Program("voice_i2s", "voice_model", "i2s", seconds=2),
    "paper-live": Program("paper", "papers_model", "lis3dh,adc", seconds=2),
    "paper-live-i2s": Program("paper_i2s", "papers_model", "lis3dh,i2s", seconds=2),
}


def measure(workloads: Workloads, program: Program, profiling: bool) -> Figures:
    """A program's load and memory or, if `profiling`, where its time goes."""
    name, model = program.prefix, getattr(workloads, program.model)
    model = model.model_copy(update={"classifier": program.classifier or model.classifier})
    running = _start(workloads, model, program.sensors, program.hears_talk)
    if profiling:
        shares = running.profile(program.seconds).most_common()
        return {f"{name}: {part}": share for part, share in shares}
    expected, load = running.deployment.footprint, running.load(program.seconds)
    lost, (used, free) = running.lost(), running.heap()
    return {
        f"{name}_load": load,
        f"{name}_load_expected": expected.peak_load if program.hears_talk else expected.load,
        f"{name}_lost": lost,
        f"{name}_heap_free": free,
        f"{name}_ram": used,
        f"{name}_ram_expected": expected.ram_bytes,
        f"{name}_flash": running.flash(),
        f"{name}_flash_expected": expected.flash_bytes,
    }


def voice_by_bands(workloads: Workloads) -> Figures:
    """The load as more bands are switched on by hand."""
    model = workloads.voice_model
    running, stream = _start(workloads, model, "i2s"), model.frontend.streams[0]
    flags = running.ask("status")["streams"][0]["bands"][0]
    off = [band for band in range(1 + len(stream.keeps), len(flags)) if flags[band] == "0"]
    figures, count = {}, flags[1:].count("1")
    for wanted in (count, *(number for number in _BANDS_ON if number > count)):
        for _ in range(wanted - count):
            running.ask(f"band {off.pop()} on")
        figures[f"voice_i2s_load_{(count := wanted)}_on"] = running.load(1.3)
    return figures


def _start(workloads: Workloads, model: Model, sensors: str, hears_talk: bool = False) -> Running:
    devices: list[Device] = []
    if "lis3dh" in sensors:
        shaking = workloads.vibrations[4] / 1000
        played = np.zeros_like(shaking) if model.job == "events" else shaking
        devices.append(Accelerometer(played, spi=spi.PINS if "spi" in sensors else None))
    if "i2s" in sensors or "adc" in sensors:
        microphone = I2sMicrophone if "i2s" in sensors else AnalogMicrophone
        sound = workloads.unheard_talk if hears_talk else workloads.noise(1)
        devices.append(microphone(sound / 32768))
    pins = "sck={},mosi={},miso={},cs={}".format(*spi.PINS) if "spi" in sensors else None
    deployment = deploy(model, with_pins(find_board("pico"), pins), DeployOptions(sensors))
    window_s = model.frontend.window_s * (
        model.network.window_rows if model.spots_events and model.network else 1
    )
    return Running(deployment, *devices, settling_s=window_s + _WAKING_S)
