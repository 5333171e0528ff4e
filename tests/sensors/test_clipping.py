"""A machine that shakes beyond the default range, on the firmware's driver and a modelled chip."""

import sys
from statistics import mode

import numpy as np
import pytest

import pacini as library
from support.breadboard import breadboard


def hammering(peak_g, hz):
    """Ten seconds in g, which loop without a seam."""
    angle = 2 * np.pi * hz * np.arange(2000)[:, None] / 200 + (0, 1, 2)
    noise = np.random.default_rng(hz).normal(0, 0.2, angle.shape)
    return peak_g * np.sin(angle) * (1, 0.6, 0.3) + noise


@pytest.fixture(scope="module")
def hammer_file(tmp_path_factory):
    takes = [
        library.from_array(hammering(peak_g, hz), 200, label, channels="xyz", unit="g")
        for label, peak_g, hz in (("hard", 11, 23), ("soft", 6, 41))
    ]
    path = tmp_path_factory.mktemp("hammer") / "hammer.pacini"
    library.save(library.train(takes).model, path)
    return path


@pytest.fixture
def hammered(pacini, hammer_file, tmp_path):
    """Flashes that model, with any more lines in its board file, and gives monitor's arguments."""
    with breadboard(tmp_path) as wired:
        wired.fit_lis3dh(hammering(11, 23))

        def flashed(setting=""):
            text = wired.board_file.read_text().replace("scl = 5", f"scl = 5{setting}")
            wired.board_file.write_text(text)
            done = pacini(
                "flash",
                hammer_file,
                "--port",
                wired.port,
                "--board",
                wired.board_file,
                "--replace-main",
            )
            assert done.status == 0, done.err
            return done, ("monitor", "--port", wired.port, "--seconds", 3)

        yield flashed


def test_a_model_of_strong_peaks_knows_its_machine_on_the_board(pacini, hammered):
    flashed, monitor = hammered()
    done = pacini(*monitor, "--json")
    # A busy computer may starve the modelled chip, which spoils a window.
    assert mode(result["label"] for result in done.lines) == "hard"
    assert "Its range is 16 g." in flashed.out and "clipped" not in done.out + done.err


def test_monitor_shows_clipping_in_each_of_its_forms(pacini, hammered, monkeypatch):
    flashed, monitor = hammered(", range_g = 4")
    assert "The lis3dh has clipped" in pacini(*monitor, "--plain").err
    assert "will clip at range_g = 4" in flashed.err

    monkeypatch.setattr("pacini.cli.monitor.clipping.ASK_EVERY_S", 0)
    results = pacini(*monitor, "--json").lines
    assert {result["label"] for result in results} == {None}
    assert 0 < results[0]["clipped"] < results[-1]["clipped"]

    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "samples beyond the sensor's range" in pacini(*monitor).out
