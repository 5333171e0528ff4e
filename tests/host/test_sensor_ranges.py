"""The range of an accelerometer and a gyroscope is chosen from a model's recordings."""

import numpy as np
import pytest

import pacini as library
from pacini.deploy.boards import find_board, with_pins
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.deploy.noise import noise_news, recorder_of
from pacini.deploy.wiring import native_input, wire
from pacini.model.origin import Recorder
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions
from support import build

PICO = find_board("pico")


def shaken_to(peak):
    """Twenty seconds of three axes at 200 Hz, of which the strongest reaches about that peak."""
    angle = 2 * np.pi * 23.3 * np.arange(4000)[:, None] / 200 + (0, 1, 2)
    noise = np.random.default_rng(0).normal(0, 0.004, angle.shape)
    return peak * (np.sin(angle) * (0.99, 0.6, 0.3) + noise)


def trained(loud, quiet_noise=0.02, unit="g"):
    """A model of those samples, and of a calm class that is only noise."""
    calm = np.random.default_rng(1).normal(0, quiet_noise, loud.shape)
    takes = [
        library.from_array(samples, 200, label, channels="xyz", unit=unit)
        for label, samples in (("loud", loud), ("calm", calm))
    ]
    return library.train(takes, library.TrainOptions(classifier="knn")).model


@pytest.fixture(scope="module")
def hammer():
    return trained(shaken_to(11))


def deployed(model, board=PICO, sensor=None):
    return deploy(model, board, DeployOptions(sensor))


def range_g(*arguments, **options):
    return deployed(*arguments, **options).setup.sensors[0]["range_g"]


def with_origin(model, **changes):
    return model.model_copy(update={"origin": model.origin.model_copy(update=changes)})


def board_at(folder, chip, range_g):
    (folder / "mine.toml").write_text(f'extends = "pico"\nsensors.{chip}.range_g = {range_g}')
    return find_board(str(folder / "mine.toml"))


def test_export_widens_the_range_and_says_so(pacini, hammer, model_file, tmp_path):
    library.save(hammer, tmp_path / "hammer.pacini")
    done = pacini("export", tmp_path / "hammer.pacini", "-o", tmp_path / "out")
    assert "Its range is 16 g." in done.out and "peak at 11 g" in done.err
    usual = pacini("export", model_file, "-o", tmp_path / "out")
    assert "Its range is 4 g." in usual.out and "peak at" not in usual.err


@pytest.mark.parametrize("chip", ["lis3dh", "mpu6050", "lsm6ds", "adxl345"])
def test_every_chip_gets_a_range_that_holds_the_peaks_whatever_its_pins(hammer, chip):
    assert range_g(hammer, with_pins(PICO, "sda=6,scl=7"), chip) == 16


def test_a_gyroscope_has_a_range_of_its_own(tmp_path):
    heading = "x (g),y (g),z (g),gx (deg/s),gy (deg/s),gz (deg/s)"
    for label, share in (("fast", 1), ("slow", 0.1)):
        samples = share * np.hstack([shaken_to(2), shaken_to(1400)])
        build.write_table(tmp_path / label / "take.csv", samples, heading)
    done = deployed(library.train(read_folder(tmp_path, ReadOptions())).model)
    assert (done.setup.sensors[0]["range_g"], done.setup.sensors[0]["range_dps"]) == (4, 2000)
    assert "peak at 1400 deg/s" in done.news[0]


def test_a_stated_range_wins_with_a_note_if_it_will_clip(hammer, model, tmp_path):
    for stated_g in (4, 8):  # The first is the chip's default, and counts all the same.
        done = deployed(hammer, with_pins(board_at(tmp_path, "lis3dh", stated_g), "button=14"))
        assert done.setup.sensors[0]["range_g"] == stated_g
        assert f"will clip at range_g = {stated_g}" in done.news[0]
    assert deployed(model, board_at(tmp_path, "lis3dh", 8)).news == []


def test_peaks_beyond_the_widest_range_are_noted():
    done = deployed(trained(shaken_to(30)))
    assert done.setup.sensors[0]["range_g"] == 16 and "has no wider" in done.news[0]


def test_one_glitch_does_not_coarsen_the_sensor():
    samples = shaken_to(2)
    samples[1000, 0] = 15
    assert range_g(trained(samples)) == 4


@pytest.mark.parametrize(("quiet_noise", "expected_g"), [(0.05, 8), (0.003, 4)])
def test_headroom_is_taken_only_where_the_quietest_class_can_spare_it(quiet_noise, expected_g):
    assert range_g(trained(shaken_to(3.7), quiet_noise=quiet_noise)) == expected_g


@pytest.mark.parametrize("cut_at_g", [2, 4])
def test_recordings_that_clipped_are_met_with_the_same_clipping(cut_at_g):
    model = trained(np.clip(shaken_to(11), -cut_at_g, cut_at_g))
    assert [range_g(model, sensor=chip) for chip in ("lis3dh", "adxl345")] == [cut_at_g] * 2


@pytest.mark.parametrize("recorded_g", [2, 4, 16])
@pytest.mark.slow
def test_the_chip_that_recorded_keeps_the_range_that_it_had(model, tmp_path, recorded_g):
    board = board_at(tmp_path, "lis3dh", recorded_g)
    recorder = recorder_of(wire([native_input("lis3dh", 100, 1, board)], board, None), board)
    for peaks in ({}, model.origin.peaks):  # A released model has none.
        assert range_g(with_origin(model, recorder=recorder, peaks=peaks)) == recorded_g
    assert range_g(with_origin(model, recorder=recorder), sensor="mpu6050") == 4


def test_a_range_too_coarse_for_the_quietest_class_is_noted(hammer):
    recorder = Recorder(sensor="mpu6050", noise={"m/s2": 0.04})
    quiet = with_origin(hammer, quietest={"m/s2": 0.04}, recorder=recorder)
    assert "noisier or coarser" in noise_news(deployed(quiet))[0]


def test_a_released_model_is_widened_only_if_it_is_sure_to_clip(hammer, model):
    whole_mg = trained(np.rint(1000 * shaken_to(11)), quiet_noise=0, unit="mg")
    assert range_g(with_origin(whole_mg, peaks={})) == 16
    assert range_g(hammer.model_copy(update={"origin": None})) == 16
    assert range_g(with_origin(model, peaks={})) == 4
