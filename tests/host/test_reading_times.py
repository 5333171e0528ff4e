import numpy as np
import pytest

from pacini.errors import PaciniError
from pacini.model.frontend import Channel
from pacini.recordings.clips import Input
from pacini.recordings.for_model import read_clip, read_clips
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions, Span

INPUTS = [Input((Channel(name="x", scale_bits=10),), 100, 50)]


def tone(times, hz=7):
    return np.sin(2 * np.pi * hz * times)


@pytest.fixture
def write(tmp_path):
    def write(times, values):
        rows = np.column_stack([times, values])
        np.savetxt(tmp_path / "a.csv", rows, "%.17g", ",", header="time (s),x", comments="")
        return tmp_path / "a.csv"

    return write


@pytest.fixture
def read(write):
    return lambda times, values: read_recording(write(times, values), ReadOptions())


@pytest.mark.parametrize(
    ("rate_hz", "places"), [(150, 6), (400, 3), (997, 3), (3200, 3), (104, 2), (100, 0)]
)
@pytest.mark.parametrize("start_s", [0, 1.7e9])
def test_rounded_times_leave_samples_untouched(read, rate_hz, places, start_s):
    times = np.arange(3000) / rate_hz
    found = read(start_s + times.round(places), tone(times))
    assert found.rate_hz == pytest.approx(rate_hz, rel=0.003)
    assert np.allclose(found.samples[:, 0], tone(times), rtol=0, atol=1e-12)
    assert not found.gaps


def test_jitter_is_resampled_away(read):
    times = (np.arange(1000) + np.random.default_rng(0).uniform(-0.4, 0.4, 1000)) / 100
    found = read(times, tone(times))
    even = times[0] + np.arange(len(found.samples)) / found.rate_hz
    assert found.rate_hz == pytest.approx(100, rel=0.002)
    assert np.abs(found.samples[:, 0] - tone(even)).max() < 0.01
    assert "resampled" in found.notes[0]


def test_lost_samples_are_filled_in(read):
    times = np.arange(1000) / 100
    kept = np.delete(times, [300, 301, 700])
    found = read(kept, tone(kept))
    assert found.rate_hz == 100
    assert np.abs(found.samples[:, 0] - tone(times)).max() < 0.01


def test_one_skipped_step_is_noted(read):
    times = np.delete(np.arange(1000) / 100, 500)
    assert "line 502" in read(times, tone(times)).notes[0]


def test_a_faster_stretch_is_filtered(read):
    times = np.concatenate([np.arange(0, 2, 1 / 400), np.arange(2, 20, 1 / 100)])
    found = read(times, np.where(times < 2, tone(times, 110), 0))
    assert found.rate_hz == pytest.approx(130, rel=0.01)
    assert found.samples[20:200].std() < 0.01


def test_stamps_that_come_in_batches_leave_samples_untouched(read):
    times = np.arange(2000) / 200
    found = read(np.ceil(times / 0.0337) * 0.0337, tone(times))
    assert found.rate_hz == pytest.approx(200, rel=0.002)
    assert np.allclose(found.samples[:, 0], tone(times))


def test_a_clock_that_starts_again_splits_the_recording(read):
    times = np.arange(600) / 100
    found = read(times % 4, tone(times))
    assert (found.rate_hz, found.gaps) == (100, ((400, pytest.approx(4)),))


def test_gaps_split_a_recording_and_its_labels(write, tmp_path):
    times = np.r_[0:300, 500:520, 1000:1400] / 100
    write(times, tone(times))
    (tmp_path / "a.txt").write_text("1\t11\ton\n12\t14\toff\n")
    first, last = read_clips(tmp_path, INPUTS, 2, None)
    assert (first.path, first.start_s, first.hops, first.spans) == (
        last.path,
        0,
        6,
        ((1, 11, "on"),),
    )
    assert (last.start_s, last.spans) == (10, (Span(0, 1, "on"), Span(2, 4, "off")))
    assert np.array_equal(last.counts[0].ravel(), np.rint(1024 * tone(times[320:])))
    assert "2 gaps, the first before line 302" in last.notes[0]
    assert "1 of 3 pieces" in last.notes[1]


def test_a_file_with_no_piece_long_enough_is_refused(write):
    times = np.r_[0:60, 500:580] / 100
    with pytest.raises(PaciniError, match=r"lasts 0\.8 s.*Gaps split it in 2"):
        read_clip(write(times, tone(times)), INPUTS, 2, None)


@pytest.fixture
def read_times(tmp_path):
    def read_times(times, rate=None, heading="timestamp"):
        rows = "".join(f"{time},{n % 7}\n" for n, time in enumerate(times))
        (tmp_path / "a.csv").write_text(f"{heading},x\n{rows}")
        return read_recording(tmp_path / "a.csv", ReadOptions(rate))

    return read_times


@pytest.mark.parametrize(
    "times",
    [
        [f"3/9/2024 10:{5 + n // 120:02}" for n in range(2400)],
        [f"10:05:{n // 50:02}" for n in range(30, 160)],
        [f"{0.458 + n / 50 / 86400:.10f}" for n in range(200)],
        ["1.7041E+12"] * 100 + ["1.7042E+12"] * 100,
    ],
)
def test_times_that_give_no_rate_ask_for_one(read_times, times):
    with pytest.raises(PaciniError, match="--rate"):
        read_times(times)
    found = read_times(times, 50)
    assert (found.rate_hz, len(found.samples)) == (pytest.approx(50, 1e-3), len(times))


def test_a_spreadsheets_dates_count_days(read_times):
    found = read_times([f"{45360.458 + n / 200 / 86400:.10f}" for n in range(200)])
    assert found.rate_hz == pytest.approx(200, 1e-3)


def test_a_rounded_epoch_is_no_channel(read_times):
    found = read_times([f"1.7041E+12,{n / 50}" for n in range(99)], None, "epoch (ms),elapsed (s)")
    assert (found.rate_hz, found.channels) == (50, ("x",))


def test_swapped_rows_are_sorted(read):
    times = np.arange(400).reshape(-1, 4)[:, [0, 2, 1, 3]].ravel() / 100
    found = read(times, tone(times))
    assert found.rate_hz == 100
    assert np.allclose(found.samples[:, 0], tone(np.sort(times)))


def test_resampling_in_blocks_leaves_no_seams(read, monkeypatch):
    times = (np.arange(1000) + np.random.default_rng(0).uniform(-0.4, 0.4, 1000)) / 100
    whole = read(times, tone(times))
    monkeypatch.setattr("pacini.recordings.tables.spacing._BLOCK", 150)
    assert np.allclose(read(times, tone(times)).samples, whole.samples, rtol=0, atol=1e-9)


@pytest.mark.parametrize("every", [1, 50])
def test_a_rate_settles_times_with_holes(read_times, every):
    times = [n / 50 if n % every == 0 and n != 77 else "" for n in range(1000)]
    with pytest.raises(PaciniError, match=r"is empty.*, or give --rate"):
        read_times(times)
    found = read_times(times, 50)
    assert (found.rate_hz, found.samples.shape) == (50, (1000, 1))
    assert "have holes" in found.notes[0]


def test_a_rate_settles_a_heading_in_the_wrong_unit(read_times):
    found = read_times(range(0, 2000, 20), 50, "time (s)")
    assert found.rate_hz == 50 and "another unit" in found.notes[0]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("hour,minute,second,microsecond", lambda n: f"9,39,{n // 50},{n % 50 * 20_000}"),
        ("sec,nanosec", lambda n: f"{1_700_000_000 + n // 50},{n % 50 * 20_000_000}"),
        ("Date", lambda n: "20240309"),
        ("dt", lambda n: 20 + n % 2),
    ],
)
def test_parts_of_a_time_are_no_channels(read_times, heading, cells):
    found = read_times(map(cells, range(500)), 50, heading)
    assert (found.rate_hz, found.channels) == (50, ("x",))


def test_a_sparse_side_column_is_not_the_time(tmp_path):
    rows = (f"{n % 7},{n % 5},{'' if n % 50 else 20 + n / 1000}\n" for n in range(1000))
    (tmp_path / "a.csv").write_text("".join(rows))
    found = read_recording(tmp_path / "a.csv", ReadOptions(50))
    assert found.samples.shape == (1000, 2) and "partly empty" in found.notes[0]


@pytest.mark.parametrize(
    ("step", "rate_hz"), [(0.0625, 16_000), (0.0625, 16), (0.5, 2000), (40, 25), (40, 25_000)]
)
def test_a_unit_that_could_be_a_thousand_times_off_is_asked_for(read_times, step, rate_hz):
    times = [n * step for n in range(200)]
    with pytest.raises(PaciniError, match="Give --rate HZ, or put the unit in the heading"):
        read_times(times)
    assert read_times(times, rate_hz).rate_hz == rate_hz


@pytest.mark.parametrize(
    ("heading", "step"), [("sample", 1), ("Packet number", 8), ("k", 2), ("timestamp", 1)]
)
def test_a_counter_is_no_time(read_times, heading, step):
    counts = [n * step for n in (*range(300), *range(400, 600)) if n % 30 != 7]
    with pytest.raises(PaciniError, match="--rate HZ"):
        read_times(counts, None, heading)
    found = read_times(counts, 125, heading)
    assert (found.rate_hz, [gap.frame for gap in found.gaps]) == (125, [290])
    assert found.samples.tolist() == [[n % 7] for n in range(len(counts))]


def test_a_day_between_two_dates_is_a_gap(read_times):
    times = [f"2024-03-{9 + n // 100:02} 10:05:{n / 50:06.3f}+01:00" for n in range(200)]
    assert read_times(times).gaps == ((100, pytest.approx(86_402)),)
