"""The integer features against the equations in float64."""

import numpy as np
import pytest
from scipy.signal import sawtooth

from support import build, equations
from support.equations import decibels

AVERAGES = {"sum": equations.summed, "exponential": equations.blended}


def cutoffs(rate_hz):
    return np.linspace(100, 2, 100) if rate_hz == 200 else np.linspace(800, 16, 100)


def errors_db(x, rate_hz=200, hop=80, hops=5, averaging="sum"):
    """For each window, the worst band's."""
    x = build.as_counts(x)[:, 0].astype(float)
    frontend = build.frontend(1, rate_hz, hop, hops, features="f", averaging=averaging)
    bands = [x] + [equations.residual(x, equations.gain(f, rate_hz)) for f in cutoffs(rate_hz)]
    exact = np.column_stack([AVERAGES[averaging](h**2, hop, hops) for h in bands])
    return np.abs(decibels(build.extract(frontend, x)) - 10 * np.log10(exact)).max(axis=1)


def power_error_db(*arguments, **options):
    return errors_db(*arguments, **options).max()


@pytest.mark.parametrize("averaging", AVERAGES)
@pytest.mark.parametrize(("rate_hz", "hop"), [(200, 80), (200, 37), (8000, 2000)])
@pytest.mark.parametrize("amplitude", [4, 50, 4900, 32767])
def test_band_powers_are_within_a_twentieth_of_a_decibel(amplitude, rate_hz, hop, averaging):
    t = np.arange(12 * hop)
    offset = min(32767 - amplitude, 20000)
    shapes = [np.sin(2 * np.pi * t / period) for period in (2.3, 17, 100, 480)]
    shapes += [np.random.default_rng(0).uniform(-1, 1, len(t)), np.sign(np.sin(t / 9))]
    shapes += [sawtooth(t * np.pi / 200, 0.5)]
    for shape in shapes:
        assert power_error_db(amplitude * shape + offset, rate_hz, hop, 5, averaging) < 0.05


@pytest.mark.parametrize(("rate_hz", "hop"), [(200, 100), (8000, 2000)])
def test_quiet_after_loud_is_as_accurate_once_the_loud_has_rung_out(rate_hz, hop):
    random = np.random.default_rng(0)
    x = np.concatenate([random.uniform(-32768, 32767, 6 * hop), random.uniform(-4, 4, 10 * hop)])
    # The window that starts at the drop holds only ringing, known to the loud blocks' precision.
    assert np.delete(errors_db(x, rate_hz, hop, hops=4), 6).max() < 0.05


def test_a_loud_past_fades_from_the_exponential_average():
    random = np.random.default_rng(0)
    x = np.concatenate([random.uniform(-32768, 32767, 400), random.uniform(-4, 4, 10000)])
    assert power_error_db(x, averaging="exponential") < 0.05


def test_a_full_scale_step_is_as_accurate():
    noise = np.random.default_rng(0).uniform(-4, 4, 1600)
    assert power_error_db(np.repeat([-32760, 32760], [403, 1197]) + noise, hops=1) < 0.05


@pytest.mark.parametrize("averaging", AVERAGES)
@pytest.mark.parametrize(("amplitude", "offset"), [(4, 30000), (9000, 0)])
def test_eco_is_r_over_the_standard_deviation(amplitude, offset, averaging):
    drifting = build.hum(0.3, channels=1) + build.hum(31, channels=1)
    x = build.as_counts(amplitude * drifting + offset)[:, 0].astype(float)

    def mean(values):
        return AVERAGES[averaging](values, 75, 5)

    powers = [mean(equations.residual(x, equations.gain(f, 200)) ** 2) for f in cutoffs(200)]
    ratios = np.column_stack(powers[1:]) / powers[0][:, None]
    deviation = np.sqrt(mean((x - offset) ** 2) - mean(x - offset) ** 2)
    for features, exact in (("r", ratios), ("eco", ratios / deviation[:, None])):
        found = build.extract(build.frontend(hop=75, features=features, averaging=averaging), x)
        assert decibels(found) == pytest.approx(10 * np.log10(exact), abs=0.05)


@pytest.mark.parametrize("amplitude", [9, 4000])
def test_default_features_are_what_their_names_say(amplitude):
    swell = 1 + 0.8 * np.sin(np.arange(2000) / 40)[:, None]
    x = build.as_counts(amplitude * swell * build.hum(11) ** 2 * [1, -1, 0.5]).astype(float)
    frontend = build.frontend(3, offset=True)
    stream = frontend.streams[0]

    def band(channel, number):
        gain = 1 - stream.keeps[number - 1] / 65536
        return equations.windows(equations.residual(x[:, channel], gain), 80, 5)

    for feature, found in zip(stream.features, build.extract(frontend, x).T, strict=True):
        h, other = band(feature.channel, feature.band), band(*feature.other)
        power, blocks = (h**2).mean(1), h.reshape(len(h), -1, 16)
        if feature.kind == "offset":
            exact, tolerance = 16 * equations.summed(x[:, feature.channel], 80, 5), 1.5
        elif feature.kind == "correlation":
            exact, tolerance = 1024 * (h * other).mean(1) / np.sqrt(power * (other**2).mean(1)), 4
        else:
            linear = {
                "power": power,
                "ratio": power / (other**2).mean(1),
                "mean_abs": np.abs(h).mean(1) ** 2 / power,
                "peak": blocks.max(2).clip(0).mean(1) ** 2 / power,
                "trough": (-blocks).max(2).clip(0).mean(1) ** 2 / power,
                "envelope": np.exp(np.log((blocks**2).mean(2)).mean(1)) / power,
            }[feature.kind]
            exact, tolerance = 1024 * np.log2(linear), 8
        assert found == pytest.approx(exact, abs=tolerance), feature


@pytest.mark.parametrize("features", ["default", "r", "eco"])
def test_an_offset_changes_no_integer(features):
    x, frontend = np.rint(3000 * build.hum(7)), build.frontend(3, features=features)
    assert np.array_equal(
        build.extract(frontend, x), build.extract(frontend, x + np.array([-20001, 7, 15000]))
    )
