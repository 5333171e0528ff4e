"""Small banks, and the signals and settings that both simulators play."""

from importlib.metadata import distribution

import numpy as np
import pytest

from pacini.jobs.train import train
from pacini.model import modelfile
from pacini.model.frontend import Channel
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions
from pacini.training.options import TrainOptions
from pacini.verilog.design import BankDesign, Setting
from pacini_fw.kernels.filters import KEEP_ALL
from support.build import as_counts
from support.extremes import extreme_signal

# Band 0, the paper's fastest and slowest, and the least and most that a model may hold.
KEEPS = (KEEP_ALL, 15824, 61662, 1, KEEP_ALL - 1)


def real_signal(frames):
    """An EEG, and a cell's membrane potential, which is coarse enough to repeat itself."""
    folder = distribution("matplotlib").locate_file("matplotlib/mpl-data/sample_data")
    eeg = np.fromfile(folder / "eeg.dat", "<f8").reshape(-1, 4)[:frames, 0]
    membrane = np.fromfile(folder / "membrane.dat", "<f4")[1200 : 1200 + frames]
    return as_counts(np.column_stack([4096 * eeg, 4096 * membrane]))


@pytest.fixture(scope="session")
def trial():
    """Makes a design, its counts and changing settings. `signal` is a seed, samples or "real"."""

    def make(signal, hop_frames, hops, channels=1, keeps=KEEPS):
        frames = hops * hop_frames
        if isinstance(signal, int):
            signal = extreme_signal(signal, frames, channels)
        elif isinstance(signal, str):
            signal = real_signal(frames)
        counts = as_counts(signal[:frames]).reshape(hops, hop_frames, -1)
        names = tuple(Channel(name=f"c{n}") for n in range(counts.shape[2]))
        modules = tuple((c, band) for c in range(len(names)) for band in range(len(keeps)))
        design = BankDesign(names, keeps, hop_frames, modules)
        random = np.random.default_rng(hop_frames)
        changing = [
            Setting(tuple((random.random(len(modules)) < 0.8).tolist()), hold=hop % 3 == 2)
            for hop in range(1, hops)
        ]
        return design, counts, [Setting.at_reset(design), *changing]

    return make


@pytest.fixture(scope="session")
def small_model(fan):
    """Trains a model of three bands on two channels."""

    def make(features, **options):
        chosen = TrainOptions(0.4, 0.2, ("x", "z"), features, bands=3, **options)
        return train(read_folder(fan / "test", ReadOptions(None, chosen.columns)), chosen).model

    return make


@pytest.fixture(scope="session")
def small_file(small_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("small") / "eco.pacini"
    modelfile.save(small_model("eco"), path)
    return path
