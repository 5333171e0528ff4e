"""An alarm's physical quantities, against their true values and against NumPy."""

from array import array

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from pacini.compiler.model.meter import meter_tables
from pacini.deploy.blank import blank_for, blank_model
from pacini.hosted import runner
from pacini.model.frontend import Channel
from pacini.recordings.clips import Input
from pacini_fw.kernels import meter_layout
from support import build, checked
from support.extremes import HIGH, LOW, extreme_signal

MM_S2_A_G = 9806.65
AXES = tuple(Channel(name=name, unit="mg") for name in "xyz")


def blank(rate_hz, window_s=2, channels=AXES):
    return blank_model([Input(channels, rate_hz, round(rate_hz * window_s / 4))], 4)


def measured(model, counts, frames_a_feed=10**6):
    pacini = runner.start(model, runner.RunOptions(velocity_limit=9000))
    for at in range(0, len(counts), frames_a_feed):
        pacini.feed_counts(build.shorts(counts[at : at + frames_a_feed]))
    return list(iter(pacini.poll, None))


def tones(rate_hz, *parts, seconds=3):
    """In mg. Each part is a frequency, and its peak on each axis."""
    t = np.arange(round(rate_hz * seconds))[:, None] / rate_hz
    noise = np.random.default_rng(0).normal(0, 2, (len(t), 3))
    return sum(np.sin(2 * np.pi * hz * t + 1) * peaks for hz, peaks in parts) + noise + (0, 0, 1000)


@pytest.mark.parametrize("rate_hz", [52, 200, 833, 1344, 3200, 6660, 25600])
def test_a_tone_anywhere_in_the_band(rate_hz):
    model = blank(rate_hz)
    for hz in np.geomspace(15.3, min(0.44 * rate_hz, 713), 7):
        for result in measured(model, tones(rate_hz, (hz, (100, 500, 100)))):
            found = result.rms_g, result.peak_g, result.velocity_mm_s, result.dominant_hz
            right = 0.3536, 0.5, MM_S2_A_G * 0.3536 / (2 * np.pi * hz), hz
            assert result.axis == "y" and found == pytest.approx(right, rel=0.03)


@pytest.mark.parametrize("rate_hz", [200, 6660])
def test_noise_with_knocks_agrees_with_numpy(rate_hz):
    random, frames = np.random.default_rng(1), 2 * rate_hz
    x = signal.lfilter([1], [1, -0.6], random.normal(0, 100, (2 * frames, 3)), axis=0)
    x[np.multiply((0.6, 1.3, 2.4, 2.9, 3.5), rate_hz).astype(int), 0] += 3000
    last, window = measured(blank(rate_hz), x)[-1], x[-frames:, 0] / 1000
    hz = np.fft.rfftfreq(len(x), 1 / rate_hz)
    in_band = (hz >= 10) & (hz <= 1000)
    speed = np.fft.irfft(in_band * np.fft.rfft(x[:, 0]) / (2j * np.pi * np.maximum(hz, 1)))
    right = (
        window.std(),
        abs(window - window.mean()).max(),
        MM_S2_A_G * speed[-frames:].std() / 1000,
    )
    assert (last.rms_g, last.peak_g, last.velocity_mm_s) == pytest.approx(right, rel=0.05)


@pytest.mark.parametrize("loudest", [3.1, 24.7, 49.4, 156, 833, 2900])
def test_the_dominant_frequency_is_the_strongest_of_many(loudest):
    parts = [
        (hz, (400 if hz == loudest else 300, 0, 0)) for hz in (3.1, 24.7, 49.4, 156, 833, 2900)
    ]
    found = [result.dominant_hz for result in measured(blank(6660), tones(6660, *parts))]
    assert found == pytest.approx([loudest] * 3, rel=0.03)


def test_velocity_leaves_out_what_lies_outside_the_band():
    inside = measured(blank(12_000), tones(12_000, (100, (100, 0, 0))))[-1]
    outside = (3, (30, 0, 0)), (4000, (4000, 0, 0))
    mixed = measured(blank(12_000), tones(12_000, (100, (100, 0, 0)), *outside))[-1]
    assert mixed.velocity_mm_s == pytest.approx(inside.velocity_mm_s, rel=0.02)


def test_each_axis_has_its_own_unit_and_a_gyroscope_is_no_axis():
    channels = (
        Channel(name="gx", unit="deg/s"),
        Channel(name="a", unit="g", scale_bits=12),
        Channel(name="b", unit="m/s2", scale_bits=5),
    )
    last = measured(blank(200, channels=channels), tones(200, (31, (9000, 4096, 628))))[-1]
    assert (last.axis, last.rms_g) == ("b", pytest.approx(2 * 0.7071, rel=0.01))


def test_what_cannot_be_known_is_null_and_a_dead_sensor_reads_zero():
    brief = measured(blank(25_600, 0.1), tones(25_600, (900, (500, 0, 0)), seconds=0.6))
    assert [result.velocity_mm_s is None for result in (brief[0], brief[-1])] == [True, False]
    dead = measured(blank(200), np.tile((3, -40, 1000), (400, 1)))[-1]
    assert (dead.rms_g, dead.peak_g, dead.velocity_mm_s, dead.dominant_hz) == (0, 0, 0, None)


def test_a_microphone_has_none():
    pacini = runner.start(blank_for(["i2s"], None))
    with pytest.raises(ValueError, match="no velocity"):
        pacini.watching().set_velocity_limit(4.5)


@given(st.integers(1, 300))
def test_no_figure_depends_on_how_the_samples_arrive(frames):
    model, counts = blank(1000, 1.2), tones(1000, (37, (300, 0, 0)), seconds=2)
    assert list(map(str, measured(model, counts, frames))) == list(
        map(str, measured(model, counts))
    )


@pytest.mark.parametrize("rate_hz", [48, 100, 4000, 200_000])
def test_extreme_signals_overflow_nothing(rate_hz):
    frontend = blank_model([Input(AXES[:1], rate_hz, 150)], 4).frontend
    (spec,) = frontend.streams
    tables = frontend.arguments(spec) | meter_tables(spec, 4)
    tables["meter"][meter_layout.SETTLING] = 1
    stream = checked.module("features.metered").MeteredStream(**tables)
    periods = (2, 4, 6, max(rate_hz // 10, 2), 1200)
    squares = [np.where(np.arange(600) % n < n / 2, LOW, HIGH) for n in periods]
    for samples in (*squares, extreme_signal(0, 900, 1)):
        counts, at = array("h", build.shorts(samples)), 0
        while at < len(counts):
            at = stream.feed(counts, at, len(counts))
        assert stream.reading[meter_layout.PEAK] >= stream.reading[meter_layout.RMS]
