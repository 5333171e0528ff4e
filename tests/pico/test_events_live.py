"""Gestures and sounds as they happen, on an emulated Pico."""

import pacini as library
from emulator import Accelerometer, Button, I2sMicrophone, Led, Pico
from pacini.device import ports
from support import live
from support.happenings import gesture, sound, stream, write
from support.networks import amid_chatter


def on_host(pacini, model_file, path, samples):
    return [r["label"] for r in pacini("predict", model_file, write(path, samples), "--json").lines]


def reported(board, count):
    """The next labels, with no sample lost on the way."""
    labels = [board.until("t")["label"] for _ in range(count)]
    assert [sensor["lost"] for sensor in board.ask("status")["sensors"]] == [0]
    return labels


def test_gestures(micropython, pacini, wand, wand_file, tmp_path):
    samples, _ = stream(gesture, ["left", "other", "knocks", "right"], 1, gap_s=0.9)
    sensor = Accelerometer(samples / live.GRAVITY)
    board = live.Board(Pico(micropython, sensor, files=live.files_for(wand, "pico")))
    expected = on_host(pacini, wand_file, tmp_path / "a.csv", samples)
    assert reported(board, 3) == expected == ["left", "knocks", "right"]


def test_sounds(micropython, pacini, sounds_file, tmp_path):
    samples, _ = stream(sound, ["up", "down"], 1, gap_s=0.6)
    files = live.files_for(library.load(sounds_file), "pico", sensor="i2s")
    board = live.Board(Pico(micropython, I2sMicrophone(samples / 32768), files=files))
    expected = on_host(pacini, sounds_file, tmp_path / "a.wav", samples)
    assert reported(board, 2) == expected == ["up", "down"]


def test_a_network_hears_words_amid_talk(micropython, pacini, spotting, spotting_file, tmp_path):
    samples, _ = amid_chatter(["down", "up"])
    files = live.files_for(spotting.model, "pico", sensor="i2s")
    board = live.Board(Pico(micropython, I2sMicrophone(samples / 32768), files=files))
    expected = on_host(pacini, spotting_file, tmp_path / "a.wav", samples)
    assert reported(board, 2) == expected == ["down", "up"]


def test_a_gesture_taught_by_button_survives_a_power_cut(micropython):
    sensor, button = Accelerometer(), Button()
    files = live.files_for(None, "pico", events=True, rate_hz=100)
    pico = Pico(micropython, sensor, button, Led(), files=files)
    board = live.Board(pico)
    board.until("ready")
    pico.run_for(0.3)
    button.press(for_s=1.5)
    label = board.until("event")["class"]
    sensor.play(stream(gesture, ["chop"] * 3, gap_s=1.2)[0] / live.GRAVITY)
    assert board.until("event") == {"event": "taught", "class": label, "examples": 3}

    sensor.play(stream(gesture, ["chop", "shake"], 1, gap_s=0.9)[0] / live.GRAVITY)
    pico.power_cycle()
    pico.usb.read()
    assert reported(board, 2) == [label, None]


def test_gestures_on_circuitpython(circuitpython, pacini, wand_data, tmp_path, monkeypatch):
    samples, _ = stream(gesture, ["left", "right"], 1, gap_s=0.9)
    pico = Pico(circuitpython, Accelerometer(samples / live.GRAVITY))
    pico.repl()
    drive, model_file = tmp_path / "drive", tmp_path / "wand.pacini"
    drive.mkdir()
    (drive / "boot_out.txt").write_bytes(pico.files()["boot_out.txt"])
    monkeypatch.setattr(ports, "comports", list)
    pacini("train", wand_data, "--events", "-o", model_file, "--board", "pico-circuitpython")
    assert pacini("flash", model_file, "--drive", drive).status == 0
    pico.load(drive)
    expected = on_host(pacini, model_file, tmp_path / "a.csv", samples)
    assert reported(live.Board(pico), 2) == expected == ["left", "right"]
