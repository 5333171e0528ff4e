"""The bank in Amaranth's simulator, against the firmware."""

from dataclasses import replace
from itertools import cycle, repeat

import numpy as np
import pytest

from pacini.hosted import runner
from pacini.recordings.for_model import read_clip
from pacini.verilog.design import Setting, designs_of
from pacini.verilog.sources import firmware_sums
from pacini_fw.kernels.filters import KEEP_ALL
from verilog_simulation import classify_sums, simulate


@pytest.mark.parametrize(
    ("signal", "hop_frames", "hops"), [("real", 40, 8), (1, 16, 25), (2, 33, 12), (3, 1, 50)]
)
def test_sums_equal_the_firmwares_as_settings_change(trial, signal, hop_frames, hops):
    design, counts, settings = trial(signal, hop_frames, hops)
    expected = firmware_sums(design, counts, settings)
    assert expected.any(axis=(0, 2)).all()
    np.testing.assert_array_equal(simulate(design, counts, settings).sums, expected)


def test_the_widest_swings_need_the_greatest_shift_and_still_agree(trial):
    rails = np.repeat([-32768, 32767, -32768, 0, 1], 20)
    design, counts, _ = trial(rails, 20, 5)
    settings = [Setting.at_reset(design)] * 5
    expected = firmware_sums(design, counts, settings)
    assert expected[..., 1].max() >= 2 * 17 + 1
    np.testing.assert_array_equal(simulate(design, counts, settings).sums, expected)


def test_pauses_and_a_late_reader_change_nothing(trial):
    design, counts, settings = trial(4, 3, 30, channels=2)
    run = simulate(design, counts, settings, pauses=cycle([0] * 40 + [1, 7, 150]))
    assert run.stalls
    np.testing.assert_array_equal(run.sums, firmware_sums(design, counts, settings))


@pytest.mark.parametrize(("hop_frames", "bands"), [(3, 1), (17, 1), (33, 1), (17, 12)])
def test_a_frame_every_four_clocks_never_waits(trial, hop_frames, bands):
    design, counts, _ = trial(5, hop_frames, 6, keeps=(KEEP_ALL, *[40000] * bands))
    run = simulate(design, counts, [], pauses=repeat(3), read_sums=False)
    assert run.stalls == 0
    assert set(np.diff(run.hop_ends)) == {4 * hop_frames}


def test_a_module_that_is_off_does_not_toggle(trial):
    design, counts, _ = trial("real", 20, 4, keeps=(KEEP_ALL, 61662))
    settings = [Setting.at_reset(design)] + [Setting((True, False, False, True))] * 3
    run = simulate(design, counts, settings, count_toggles=True)
    # The end of hop 1 clears the sums of hop 0.
    assert run.toggles[2:, [0, 3]].all()
    assert not run.toggles[2:, [1, 2]].any()
    assert not run.sums[1:, [1, 2]].any()


def test_the_hold_is_as_if_repeats_had_never_come(trial):
    distinct = np.array([900, -40, 7000, 6999, -3000, 12, 500, 0])
    design, counts, _ = trial(np.concatenate([[0] * 16, np.repeat(distinct, 2)]), 16, 2)
    _, without, _ = trial(np.concatenate([[0] * 8, distinct]), 8, 2)
    plain = Setting.at_reset(design)
    held = simulate(design, counts, [plain, replace(plain, hold=True)]).sums
    expected = firmware_sums(replace(design, hop_frames=8), without, [plain, plain])
    np.testing.assert_array_equal(held, expected)
    assert (held[1] != firmware_sums(design, counts, [plain, plain])[1]).any()


def test_under_the_hold_a_still_signal_moves_nothing(trial):
    design, counts, _ = trial(np.append(np.arange(20) * 99, [19 * 99] * 40), 20, 3)
    plain = Setting.at_reset(design)
    settings = [plain] + [replace(plain, hold=True)] * 2
    toggles = simulate(design, counts, settings, count_toggles=True).toggles
    assert toggles[0].all()
    assert not toggles[2].any()


@pytest.mark.parametrize("features", ["eco", "f", "r"])
def test_the_hardwares_sums_give_the_boards_features_and_results(small_model, fan, features):
    model = small_model(features)
    (design,) = designs_of(model)
    clip = read_clip(fan / "tour.csv", runner.inputs_of(model.frontend), 1, None)[0].cut(39, 42)
    sums = simulate(design, clip.counts[0], []).sums
    board = runner.start(model)
    expected = [
        (result.json(), list(board.pipeline.features)) for result in runner.classify(board, clip)
    ]

    def given(sums):
        results = classify_sums(board, design, clip.counts[0], sums)
        return [(result.json(), list(board.pipeline.features)) for result in results]

    assert len(expected) == 2
    assert given(sums) == expected
    assert given(sums[:, ::-1]) != expected
