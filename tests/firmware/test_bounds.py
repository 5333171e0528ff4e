"""Every intermediate within +-2^30, which the unix port's 64-bit integers would not show."""

from array import array

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacini.deploy.blank import blank_for
from pacini.hosted import runner
from pacini.model.frontend import Channel
from pacini.recordings.clips import Input
from pacini.training.bandpass import centres_hz
from pacini.training.gate import usual_frontend
from pacini_fw.kernels import nearest
from pacini_fw.kernels.feature_layout import MISSING
from support import build, checked
from support.extremes import HIGH, LOW, extreme_signal

wide_sums = checked.module("kernels.wide_sums")
SETS = [
    {"offset": True},
    {"band_pass": 3},
    {"features": "eco", "bands": 3, "averaging": "exponential"},
    {"features": "f", "bands": 3, "rate_hz": 8000},
]


def stream_of(arguments):
    return build.switched_on(checked.module("features.stream").Stream(**arguments))


def feed(stream, samples):
    counts, at = build.shorts(samples), 0
    while at < len(counts):
        at = stream.feed(counts, at, len(counts))
    assert MISSING not in stream.features


def test_the_checks_do_fire():
    with pytest.raises(AssertionError, match="no small integer"):
        wide_sums.add(array("i", [wide_sums.FULL, 0]), 0, wide_sums.FULL, 0)


@given(st.integers(0, 1000), st.sampled_from(SETS), st.integers(4, 150))
def test_extreme_signals(seed, options, hop):
    feed(stream_of(build.arguments(2, hop=hop, hops=2, **options)), extreme_signal(seed, 500, 2))


@pytest.mark.parametrize("keep", [1, 65535])
@pytest.mark.parametrize("at", [16, 17, 31])
@pytest.mark.parametrize("options", SETS)
def test_steps_and_quiet_after_loud_at_the_limits_of_a_band(options, at, keep):
    arguments = build.arguments(2, hop=48, hops=2, **options)
    stream = stream_of(arguments | {"keeps": (keep,) * len(arguments["keeps"])})
    loud = np.repeat([LOW, HIGH, LOW, 0, 2559, 8158, 0], [at, 64, 64, 16, 16, 16, 16])
    x = np.concatenate([loud, np.tile([LOW, HIGH], 40), np.tile([0, 4], 100)])
    feed(stream, np.column_stack([x, -x]))


def test_the_longest_window_at_full_scale():
    """Two real batches, their sums doubled up to a hop, and as many hops as a window may have."""
    stream = stream_of(build.arguments(2, hop=1 << 14, hops=64, bands=2, offset=True))
    loud = build.shorts(np.tile([[LOW, HIGH], [HIGH, LOW]], (128, 1)))
    stream.feed(loud, 0, len(loud))
    sums = stream.window.hop[:]
    for slot in range(0, stream.window._shape[0], 2):
        for _ in range(6):
            wide_sums.add(sums, slot, sums[slot], sums[slot + 1])
    for _ in range(64):
        stream.window.hop[:] = sums
        stream._close_hop()
    assert MISSING not in stream.features


@given(st.integers(1, checked.LIMIT - 1))
def test_logarithms(value):
    assert wide_sums.log2(value) == pytest.approx(1024 * np.log2(value), abs=1)
    if value < wide_sums.FULL // 2:
        assert wide_sums.exp2(wide_sums.log2(value)) == pytest.approx(value, rel=0.001, abs=1)


@pytest.mark.parametrize("rate_hz", [25, 8000, 48000])
@pytest.mark.parametrize("bands", [2, 8, 24])
def test_band_pass_bands_driven_at_resonance(rate_hz, bands):
    """A full-scale square wave at a band's own frequency, from silence and back to it."""
    arguments = build.arguments(rate_hz=rate_hz, hop=100, hops=1, band_pass=bands, lean=True)
    for band, hz in zip(arguments["resonators"], centres_hz(rate_hz, bands), strict=True):
        stream = stream_of(arguments | {"resonators": (band,), "features": (0, 5, 5)})
        wave = np.sign(np.sin(2 * np.pi * hz / rate_hz * np.arange(900) + 0.1))
        feed(stream, np.concatenate([np.zeros(16), 699 * wave[:84], HIGH * wave, np.zeros(100)]))


@pytest.mark.parametrize("trained", ["model", "eco_model"])
def test_classifiers_on_extreme_signals(trained, request):
    memory = checked.module("teaching.media").MemoryMedium(bytearray(b"\xff" * 4096))
    pacini = checked.module("engine").Pacini(
        runner.tables_of(request.getfixturevalue(trained)), memory
    )
    pacini.set_stride(20 if trained == "eco_model" else 1)
    pacini.teach("loud", 1)
    for seed, name in enumerate(pacini.pipeline.classifiers.by_name):
        pacini.set_classifier(name)
        pacini.feed_counts(build.shorts(extreme_signal(seed, 700, 3)))
        assert 0 <= pacini.poll().percent <= 100
    assert pacini.teacher.counts() == {"loud": 1}
    assert checked.module("selftest").checksum(pacini) > 0


@pytest.mark.parametrize("channels", [1, 12])
@pytest.mark.parametrize("frames", [40, 700, 1900])
def test_events_of_extreme_signals(channels, frames):
    """Up to nearly the longest that a gate stays open, out of silence and out of noise."""
    names = tuple(Channel(name=str(n)) for n in range(channels))
    frontend = usual_frontend(Input(names, 8000 if channels == 1 else 100, 4))
    stream = frontend.streams[0]
    gate = stream.gate.model_copy(update={"most_hops": 500, "quiet_hops": 6, "part_hops": 32})
    arguments = frontend.arguments(stream.model_copy(update={"gate": gate}))
    gated, events = checked.module("features.gated").GatedStream(**arguments), 0
    square = np.tile(np.where(np.arange(frames) // 9 % 2, LOW, HIGH)[:, None], channels)
    for signal in (
        square,
        square[:, :1].repeat(channels, 1) // 9000,
        extreme_signal(0, 200, channels),
    ):
        gated.reset()
        counts, at = build.shorts(np.pad(signal, ((20, 80), (0, 0)))), 0
        while at < len(counts):
            at = gated.feed(counts, at, len(counts))
            if gated.measured:
                events += 1
                gated.describe(-2, 2, 18)
    assert events >= 2


def test_the_distance_from_a_far_and_narrow_state():
    memory = checked.module("teaching.media").MemoryMedium(bytearray(b"\xff" * 4096))
    tables = runner.tables_of(blank_for(["lis3dh"], 200))
    pacini = checked.module("engine").Pacini(tables, memory)
    size, features = len(pacini.teacher.codec.inputs), pacini.pipeline.features
    levels = tables["watch"]["levels"]
    states = checked.module("watching.states").States(pacini.teacher.codec, len(features), levels)
    states.add("far", array("h", [-32768] * size + [1] * size))
    pacini.feed_counts(build.shorts(extreme_signal(0, 500, 3)))
    assert states.excess(features) > 10 * 1024


def test_distances_between_opposite_corners():
    size, most = 200, nearest.MOST_COORDINATE
    matrix = array("h", [nearest.MOST_ROW_WEIGHT // 2] * 2 * size)
    whitening = checked.module("classify.whitening").Whitening(
        array("h", [0, 1]), (0, 0), (0, 0), matrix, 0
    )
    examples = array("h", [1 - most] * size + [-most] * size)
    knn = checked.module("classify.neighbours").Neighbours(
        whitening, examples, array("h", [0, 1]), 0, nearest.FAR - 1
    )
    knn.classify(array("i", [1 << 24] * 2))
    assert knn.distance == nearest.FAR and knn.excess() > 0
    assert (knn.classify(array("i", [-1 << 24] * 2)), knn.distance) == (1, 0)
