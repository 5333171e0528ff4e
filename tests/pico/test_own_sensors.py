"""The guide's two drivers, through the commands, on stock firmware."""

import numpy as np
import pytest

from emulator import Accelerometer, Pico, mounted
from pacini.deploy.blank import model_or_blank
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.hosted import runner
from pacini.model import modelfile
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions
from support import live
from support.own import FIFO_DRIVER, POLLED_DRIVER, board_with


def first_windows(model, frames_mg):
    """The host's features of two windows, for each frame at which the board may have begun."""
    hop, hops = model.frontend.streams[0].hop_frames, model.frontend.hops
    for first in range(40):
        hosted, rows = runner.start(model), []
        for at in range(first, first + (hops + 1) * hop, hop):
            hosted.feed(frames_mg[at : at + hop].ravel().tolist())
            rows.append(list(hosted.pipeline.features))
        yield rows[-2:]


def test_record_train_flash_and_monitor_through_a_users_driver(micropython, pacini, tmp_path):
    # Copying takes minutes here, so the board starts as if it had been flashed before.
    files = live.files_for(None, "pico", sensor="none")
    del files["main.py"]
    sensor, data, model = Accelerometer(clock_error=0.04), tmp_path / "data", tmp_path / "m.pacini"
    pico, board = Pico(micropython, sensor, files=files), board_with(tmp_path, FIFO_DRIVER)
    with pico.serve(real_time=False) as port:
        options = ("--port", port, "--board", board, "--json")
        for label in ("slow", "rattling"):
            sensor.play(live.shaking(label, 9))
            done = pacini("record", data, "--label", label, "--seconds", 5, *options)
            assert [one["rate_hz"] for one in done.json["files"]] == [pytest.approx(208, rel=0.003)]
        recorded = read_recording(data / "rattling" / "take001.csv", ReadOptions())
        delivered = 8 * live.digits(sensor)
        assert recorded.samples.astype(delivered.dtype).tobytes() in delivered.tobytes()

        assert pacini("train", data, "-o", model, "--board", board).status == 0
        flashed = pacini("flash", model, *options)
        assert (flashed.json["kernel"], flashed.json["sensors"]) == ("thumb", ["mine"])
        assert "The mine samples at 20" in flashed.err
        results = pacini("monitor", "--port", port, "--seconds", 1, "--json").lines
        assert {result["best"] for result in results} == {"rattling"}

    pico.power_cycle()
    sensor.model.delivered.clear()
    running = live.Board(pico)
    running.until("ready")
    running.ask("features on")
    features = [running.until("t")["features"] for _ in range(2)]
    (status,) = running.ask("status")["sensors"]
    assert status.items() >= {"sensor": "mine", "lost": 0, "problem": None}.items()
    assert features in first_windows(modelfile.load(model), 8 * live.digits(sensor))


def test_adafruits_driver_is_polled(circuitpython, adafruit_lis3dh_files, pacini, tmp_path, capsys):
    board = board_with(tmp_path, POLLED_DRIVER, extends="pico-circuitpython")
    t = np.arange(1000) / 1000
    sensor = Accelerometer(
        np.column_stack([np.sin(2 * np.pi * 5 * t) / 2, 0 * t - 0.25, 0 * t + 1]), 1000
    )
    files = live.files_for(None, str(board)) | adafruit_lis3dh_files
    pico = Pico(circuitpython, sensor, files=files)

    running = live.Board(pico)
    running.until("ready", 60)
    for _ in range(2):
        running.until("t")
    status = running.ask("status")
    (polled,) = status["sensors"]
    assert (polled["lost"], polled["problem"]) == (0, None)
    assert polled["rate_hz"] == pytest.approx(50, rel=0.01) and 0 < polled["late"] < 30
    found = find_board(str(board))
    blank = model_or_blank(None, found, DeployOptions())
    assert status["load"] == pytest.approx(
        deploy(blank, found, DeployOptions()).footprint.load, 0.3
    )

    capsys.readouterr()  # what the board said so far
    pico.repl()
    with mounted(pico, tmp_path / "drive"), pico.serve(real_time=False) as port:
        options = ("--port", port, "--drive", tmp_path / "drive", "--board", board, "--json")
        done = pacini("record", tmp_path / "data", "--label", "a", "--seconds", 2, *options)
    assert [one["rate_hz"] for one in done.json["files"]] == [50] and "late" not in done.err
    samples = read_recording(tmp_path / "data/a/take001.csv", ReadOptions()).samples[:100]
    # Adafruit's driver takes 1,024 milli-g for one g.
    assert 1.024 * samples.mean(axis=0) == pytest.approx([0, -250, 1000], abs=10)
    amplitudes = 1.024 * abs(np.fft.rfft(samples[:, 0])) / 50
    assert amplitudes[10] == pytest.approx(500, rel=0.02) and np.delete(amplitudes, 10).max() < 15
