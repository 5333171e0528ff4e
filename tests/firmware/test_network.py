"""The network's kernels against NumPy, at their limits, and the picking of events."""

from array import array

import numpy as np
import pytest

from pacini.classifiers import CLASSIFIERS
from pacini.hosted import runner
from pacini.model.network import MOST_WEIGHT
from pacini_fw.features.spotter import WAIT_STEPS, Spotter
from pacini_fw.kernels import network_layout as layout
from support import checked
from support.happenings import sound, stream


def verdicts(model, rows):
    """The best class and its margin after each step, by kernels that fail on any overflow."""
    tables, step = CLASSIFIERS["network"].stream_tables(model)["network"], model.network.step_rows
    net, advance = tables["net"], checked.module("kernels.convolve").advance
    net[layout.IS_FRESH] = 1
    for part in rows.reshape(-1, step * rows.shape[1]):
        advance(array("h", part), step, rows.shape[1], net, tables["weights"])
        yield net[layout.BEST], net[layout.MARGIN]


def scores(network, rows):
    """The scores of the last window, as the model file's fields define them."""
    columns, are_steps, least, shifts = np.array(network.inputs).T
    values = np.where(are_steps, np.diff(rows, axis=0, prepend=0)[:, columns], rows[:, columns])
    values = np.clip((values - least) * 16 >> shifts, 0, layout.MOST_VALUE)[-network.window_rows :]
    for one in network.convolutions:
        spans = [values[at : at + one.taps].ravel() for at in range(len(values) - one.taps + 1)]
        sums = np.array(spans[:: one.stride]) @ np.transpose(one.weights) + one.biases
        values = np.clip(sums >> one.shift, 0, layout.MOST_VALUE)
    pooled = np.concatenate([values.max(axis=0), values.sum(axis=0) // len(values)])
    sums = network.scores.weights @ pooled + network.scores.biases
    return np.clip(sums >> network.scores.shift, -layout.MOST_VALUE, layout.MOST_VALUE)


def with_weights(model, weight):
    def filled(layer):
        weights = tuple((weight,) * len(row) for row in layer.weights)
        biases = (layout.MOST_BIAS * weight // MOST_WEIGHT,) * len(weights)
        return layer.model_copy(update={"weights": weights, "biases": biases, "shift": 0})

    network = model.network
    changes = {
        "convolutions": [*map(filled, network.convolutions)],
        "scores": filled(network.scores),
    }
    return model.model_copy(update={"network": network.model_copy(update=changes)})


@pytest.mark.parametrize("weight", [None, MOST_WEIGHT, -MOST_WEIGHT])
@pytest.mark.parametrize("size", [1500, 32767])
def test_a_hop_at_a_time_gives_the_whole_windows_scores(pulsing, weight, size):
    model = with_weights(pulsing.model, weight) if weight else pulsing.model
    network, stream = model.network, model.network.rows
    shape = network.window_rows + 2 * network.step_rows, stream.gate.row_size(stream.width)
    rows = np.random.default_rng(size).integers(-size, size, shape)
    found = scores(network, rows)
    assert [*verdicts(model, rows)][-1] == (found.argmax(), np.ptp(found))


def test_a_quiet_room_costs_only_the_gates_band(spotting):
    pacini, (samples, [(start, end, _)]) = (
        runner.start(spotting.model),
        stream(sound, ["up"], gap_s=3),
    )
    own, bands = pacini.pipeline.streams[0], []
    for hop in samples[: len(samples) // 128 * 128].reshape(-1, 128).astype(np.int16):
        pacini.feed_counts(array("h", hop))
        bands.append(sum(own.bank.on) + sum(own.listener.bank.on))
    quiet_before, during = bands[100 : int(start / 0.016) - 1], bands[int(end / 0.016) - 5]
    assert {*quiet_before, *bands[-50:]} == {1} and during == spotting.model.network.bands


def reports(verdicts, limit=100):
    spotter, found = Spotter(limit, window_steps=12), []
    for step, (best, margin) in enumerate(verdicts):
        if spotter.see(best, margin, WAIT_STEPS):
            found.append((step, spotter.best, spotter.peak))
            spotter.close()
    return found


def test_an_event_is_reported_once_however_its_margin_flickers():
    assert reports([(0, 500)] * 5 + [(0, -50), *[(0, 500)] * 6, (0, -900)] * 1) == [(3, 0, 500)]


def test_a_lead_of_one_step_is_no_event_and_a_weak_one_is_reported_as_it_ends():
    assert not reports([(0, -5), (0, 900), (0, -5), (1, 900), (2, 900), (0, -5)])
    assert reports([(0, 60)] * 8 + [(0, -5)]) == [(8, 0, 60)]


def test_another_event_may_follow_within_the_window_if_it_is_clear():
    assert [best for _, best, _ in reports([(0, 500)] * 7 + [(1, 150)] * 8 + [(1, -5)] * 4)] == [0]
    assert [best for _, best, _ in reports([(0, 500)] * 7 + [(1, 500)] * 9)] == [0, 1]


@pytest.mark.parametrize(("other", "margin"), [(-1, 100), (0, 300), (2, 100)])
def test_a_lead_over_another_event_counts_for_more_than_one_over_other(spotting, other, margin):
    net = CLASSIFIERS["network"].stream_tables(spotting.model)["network"]["net"]
    last = net[layout.POOL] + layout.LAYER_SIZE
    at = net[last + layout.LAYER_SIZE + layout.QUEUE]
    net[at : at + 3], net[layout.OTHER] = array("i", (0, 1000, 900)), other
    checked.module("kernels.convolve").judge(last, net)
    assert (net[layout.BEST], net[layout.MARGIN]) == (1, margin)
