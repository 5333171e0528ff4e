"""Events train at any rate, though bands lie closer together at some rates than at others."""

import numpy as np
import pytest

import pacini as library
from pacini.model.frontend import Channel
from pacini.training.gate import event_input, usual_frontend
from pacini_fw.kernels import filters
from support.happenings import stream


def test_no_band_can_overflow_at_any_rate_from_1_to_8_khz():
    for rate_hz in range(1000, 8001, 25):
        frontend = usual_frontend(event_input((Channel(name="sound"),), rate_hz))
        pull = max(band.pull for band in frontend.streams[0].resonators)
        assert pull * (filters.SPAN_LIMIT + filters.LEVEL_LIMIT) < 2**30


def beep(name, random, rate_hz):
    """A tone at the share of the rate that `name` gives."""
    frames = np.arange(round(random.uniform(0.3, 0.4) * rate_hz))
    tone = np.sin(2 * np.pi * float(name) * frames) * np.hanning(len(frames))
    return 20_000 * random.uniform(0.6, 1.4) * tone[:, None]


@pytest.mark.parametrize("rate_hz", [1000, 1999, 2000, 3200, 4000, 5512.5])
def test_tones_in_the_highest_bands_are_told_apart(rate_hz):
    def take(names, seed):
        return library.from_array(stream(beep, names, seed, rate_hz=rate_hz)[0], rate_hz, names[0])

    names = ["0.1", "0.3", "0.42"]
    takes = [take([name] * 5, seed) for seed, name in enumerate(names)]
    model = library.train(takes, library.TrainOptions(events=True, lean=True)).model
    assert [result.best for result in library.predict(model, take(names, 9))] == names
