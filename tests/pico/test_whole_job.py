"""What a user types, through the ordinary --port, with a sensor whose clock runs 4 % fast."""

import numpy as np
import pytest

from emulator import Accelerometer, Pico
from pacini.cli.record import _Meters
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions
from support import live


def ctrl_c_after_five_seconds(meters, *_):
    if meters.recording.seconds > 5:
        raise KeyboardInterrupt


def test_record_train_flash_reset_and_monitor(micropython, pacini, tmp_path, monkeypatch):
    # Copying takes minutes here, so the board starts as if it had been flashed before.
    files = live.files_for(None, "pico", sensor="none")
    del files["main.py"]
    sensor, data, model = Accelerometer(clock_error=0.04), tmp_path / "data", tmp_path / "m.pacini"
    pico = Pico(micropython, sensor, files=files)
    with pico.serve(real_time=False) as path:
        port = ("--port", path)
        for label, seconds in (("slow", 5), ("rattling", 60)):
            if seconds == 60:
                monkeypatch.setattr(_Meters, "watch", ctrl_c_after_five_seconds)
            sensor.play(live.shaking(label, 9))
            (saved,) = pacini(
                "record", data, "--label", label, "--seconds", seconds, *port, "--json"
            ).json["files"]
            assert saved["rate_hz"] == pytest.approx(208, rel=0.003)
        recorded = read_recording(data / "rattling" / "take001.csv", ReadOptions())
        delivered = 8 * live.digits(sensor)
        assert recorded.samples.astype(delivered.dtype).tobytes() in delivered.tobytes()

        assert pacini("train", data, "-o", model, "--board", "pico").status == 0
        flashed = pacini("flash", model, *port, "--json")
        assert flashed.json["kernel"] == "thumb" and "model.mpy" in flashed.json["sent"]
        assert float(flashed.err.split()[-2]) == pytest.approx(208, rel=0.006)

        pico.power_cycle()
        pico.run_for(1.5)
        results = pacini("monitor", *port, "--seconds", 1, "--json").lines
        assert {result["best"] for result in results} == {"rattling"}

        rails = np.random.default_rng(0).choice([-32768, 32767], (520, 3))
        np.savetxt(tmp_path / "rails.csv", rails, "%d", ",")
        replay = (tmp_path / "rails.csv", "--rate", 208, "--json")
        assert (
            pacini("monitor", *port, "--replay", *replay).lines
            == pacini("predict", model, *replay).lines
        )
