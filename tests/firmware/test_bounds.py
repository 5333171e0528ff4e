"""Every intermediate within +-2^30, which the unix port's 64-bit integers would not show."""

from array import array

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacini.compiler.source import model_source
from pacini.compiler.trees import trees_source
from pacini_fw.kernels import nearest
from support import build, checked
from support.extremes import HIGH, LOW, extreme_signal

Stream = checked.module("stream").Stream
wide = checked.module("kernels.wide")
SETS = [
    {"offset": True},
    {"features": "eco", "bands": 3, "averaging": "exponential"},
    {"features": "f", "bands": 3, "rate_hz": 8000},
]


def feed(stream, samples):
    counts, at = build.shorts(samples), 0
    while at < len(counts):
        at = stream.feed(counts, at, len(counts))
    assert stream.complete


def test_the_checks_do_fire():
    with pytest.raises(AssertionError, match="no small integer"):
        wide.add(array("i", [wide.FULL, 0]), 0, wide.FULL, 0)


@given(st.integers(0, 1000), st.sampled_from(SETS), st.integers(4, 150))
def test_extreme_signals(seed, options, hop):
    feed(Stream(**build.arguments(2, hop=hop, hops=2, **options)), extreme_signal(seed, 500, 2))


@pytest.mark.parametrize("keep", [1, 65535])
@pytest.mark.parametrize("at", [16, 17, 31])
@pytest.mark.parametrize("options", SETS)
def test_steps_and_quiet_after_loud_at_the_limits_of_a_band(options, at, keep):
    arguments = build.arguments(2, hop=48, hops=2, **options)
    stream = Stream(**arguments | {"keeps": (keep,) * len(arguments["keeps"])})
    loud = np.repeat([LOW, HIGH, LOW, 0, 2559, 8158, 0], [at, 64, 64, 16, 16, 16, 16])
    x = np.concatenate([loud, np.tile([LOW, HIGH], 40), np.tile([0, 4], 100)])
    feed(stream, np.column_stack([x, -x]))


def test_the_longest_window_at_full_scale():
    """One real hop, then 63 copies of its sums, with as many frames as a window may have."""
    stream = Stream(**build.arguments(2, hop=1 << 14, hops=64, bands=2, offset=True))
    stream._hop_left = 256
    loud = build.shorts(np.tile([[LOW, HIGH], [HIGH, LOW]], (128, 1)))
    stream._close_hop, close = (lambda: None), stream._close_hop
    stream.feed(loud, 0, len(loud))
    sums = stream.window.hop[:]
    for slot in range(0, stream._layout.plain, 2):
        for _ in range(6):
            wide.add(sums, slot, sums[slot], sums[slot + 1])
    for _ in range(64):
        stream.window.hop[:] = sums
        close()
    assert stream.complete


@given(st.integers(1, checked.LIMIT - 1))
def test_logarithms(value):
    assert wide.log2(value) == pytest.approx(1024 * np.log2(value), abs=1)
    if value < wide.FULL // 2:
        assert wide.exp2(wide.log2(value)) == pytest.approx(value, rel=0.001, abs=1)


@pytest.mark.parametrize("trained", ["model", "eco_model"])
def test_classifiers_on_extreme_signals(trained, request):
    model, generated = request.getfixturevalue(trained), {}
    exec(model_source(model), generated)
    exec(trees_source(model.forest, model.labels, model.frontend.feature_names()), generated)
    pacini = checked.module("engine").Pacini(generated["MODEL"], generated["vote"])
    pacini.set_stride(20 if trained == "eco_model" else 1)
    for seed, name in enumerate(pacini.classifiers):
        pacini.set_classifier(name)
        pacini.feed_counts(build.shorts(extreme_signal(seed, 700, 3)))
        assert 0 <= pacini.last.percent <= 100
    assert checked.module("selftest").checksum(pacini) > 0


def test_distances_between_opposite_corners():
    size, most = nearest.MOST_DIMENSIONS, nearest.MOST_COORDINATE
    matrix = array("h", [nearest.MOST_ROW_WEIGHT // 2] * 2 * size)
    whitening = checked.module("whitening").Whitening((0, 0), (0, 0), matrix, 0)
    examples = array("h", [-most] * size + [1 - most] * size)
    knn = checked.module("neighbours").Neighbours(2, examples, array("h", [0, 1]), 1, whitening)
    assert knn.classify(array("i", [1 << 24] * 2)) == 1
    assert knn.classify(array("i", [-1 << 24] * 2)) == 0
