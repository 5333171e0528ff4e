import json

import cbor2
import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy.io import savemat

from pacini.errors import PaciniError
from pacini.model import units
from pacini.recordings.formats import read_recording
from pacini.recordings.landmarks import landmarks
from pacini.recordings.recording import ReadOptions

SAMPLES = np.random.default_rng(0).integers(-99, 99, (40, 2))
SENSORS = [{"name": "accX", "units": "m/s2"}, {"name": "light", "units": "N/A"}]
PAYLOAD = {"interval_ms": 16, "sensors": SENSORS, "values": SAMPLES.tolist()}


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
def test_sound_comes_in_16_bit_counts(tmp_path, subtype):
    soundfile.write(tmp_path / "a.WAV", np.array([0.5, -0.25, -1]), 8000, subtype)
    found = read_recording(tmp_path / "a.WAV", ReadOptions())
    assert (found.rate_hz, list(found.samples[:, 0])) == (8000, [16384, -8192, -32768])


def test_a_sound_file_states_its_unit_in_its_comment(tmp_path):
    with soundfile.SoundFile(tmp_path / "a.wav", "w", 8000, 2) as sound:
        sound.comment = "unit: i2s"
        sound.write(SAMPLES.astype(np.int16))
    assert read_recording(tmp_path / "a.wav", ReadOptions()).units == ("i2s", "i2s")


def test_base_units():
    assert units.base("mg") == ("m/s2", pytest.approx(0.00980665))
    assert units.base("adc") == ("adc", 1)


@pytest.mark.parametrize(
    "array",
    [
        SAMPLES,
        SAMPLES.T,
        SAMPLES.astype(">f4"),
        np.column_stack([np.arange(40) / 50, SAMPLES]),
        np.rec.fromarrays(SAMPLES.T, names="x,y"),
    ],
)
def test_arrays(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    found = read_recording(tmp_path / "a.npy", ReadOptions(50))
    assert found.rate_hz == 50
    assert np.array_equal(found.samples, SAMPLES)


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (np.array([{}, {}]), "plain numbers"),
        (np.zeros((4, 4, 4)), "shape"),
        (np.zeros(9, complex), "real numbers"),
        (np.array([1, np.nan, 2]), "row 1: column1"),
    ],
)
def test_a_faulty_array_is_named(tmp_path, array, words):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(PaciniError, match=words):
        read_recording(tmp_path / "a.npy", ReadOptions(50))


def test_edge_impulse_json(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"payload": PAYLOAD}), "utf-8-sig")
    found = read_recording(tmp_path / "a.json", ReadOptions())
    assert (found.rate_hz, found.channels, found.units) == (62.5, ("accX", "light"), ("m/s2", ""))
    assert np.array_equal(found.samples, SAMPLES)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"interval_ms": 0}, "interval_ms"),
        ({"values": [[1, 2], [3]]}, "sample 2: 1 values for 2 sensors"),
        ({"values": [[1, 2], [None, 4]]}, "sample 2: accX is empty"),
    ],
)
def test_faulty_json_is_named(tmp_path, change, words):
    (tmp_path / "a.json").write_text(json.dumps({"payload": PAYLOAD | change}))
    with pytest.raises(PaciniError, match=words):
        read_recording(tmp_path / "a.json", ReadOptions())


@pytest.mark.parametrize("suffix", ["csv", "json", "cbor", "npy", "mat", "xlsx", "wav", "mp3"])
@pytest.mark.parametrize("size", [0, 500, 3 << 30])
def test_empty_zeroed_and_huge_files_are_refused(tmp_path, suffix, size):
    with (tmp_path / f"a.{suffix}").open("wb") as file:
        file.truncate(size)
    with pytest.raises(PaciniError, match="over the limit" if size > 500 else f"a.{suffix}"):
        read_recording(tmp_path / f"a.{suffix}", ReadOptions(50))


@pytest.mark.parametrize("suffix", ["mp3", "ogg"])
def test_compressed_sound(tmp_path, suffix):
    soundfile.write(tmp_path / f"a.{suffix}", np.sin(np.arange(8000) / 3) / 2, 8000)
    found = read_recording(tmp_path / f"a.{suffix}", ReadOptions())
    assert (found.rate_hz, found.seconds) == (8000, pytest.approx(1, 0.2))
    assert found.samples.std() == pytest.approx(16384 / 2**0.5, 0.1)


@pytest.mark.parametrize("stated", [0, 1000, 9000])
def test_a_wav_file_that_was_not_finished(tmp_path, stated):
    samples = np.arange(-500, 500, dtype=np.int16)
    soundfile.write(path := tmp_path / "a.wav", samples, 8000)
    content = path.read_bytes()
    path.write_bytes(content[:40] + stated.to_bytes(4, "little") + content[44:])
    found = read_recording(path, ReadOptions())
    assert np.array_equal(found.samples[:, 0], samples)
    assert "not finished" in found.notes[0]


def test_what_follows_a_wav_files_sound_is_no_sound(tmp_path):
    soundfile.write(path := tmp_path / "a.wav", np.ones(100, np.int16), 8000)
    path.write_bytes(path.read_bytes() + b"LIST\xc8\0\0\0" + b"a" * 200)
    found = read_recording(path, ReadOptions())
    assert (len(found.samples), found.notes) == (100, ())


def test_an_array_that_was_cut_short(tmp_path):
    np.save(path := tmp_path / "a.npy", SAMPLES)
    path.write_bytes(path.read_bytes()[:-20])
    found = read_recording(path, ReadOptions(50))
    assert np.array_equal(found.samples, SAMPLES[:38])
    assert "says 40 rows, and it has 38" in found.notes[0]


def test_an_array_of_windows(tmp_path):
    np.save(tmp_path / "a.npy", SAMPLES.reshape(4, 10, 2))
    found = read_recording(tmp_path / "a.npy", ReadOptions(50, window_per_line=2))
    assert np.array_equal(found.samples, SAMPLES) and len(found.gaps) == 3


def test_edge_impulse_cbor(tmp_path):
    (tmp_path / "a.cbor").write_bytes(cbor2.dumps({"payload": PAYLOAD}))
    found = read_recording(tmp_path / "a.cbor", ReadOptions())
    assert found.rate_hz == 62.5 and np.array_equal(found.samples, SAMPLES)


@pytest.mark.parametrize(
    ("variables", "channels"),
    [
        ({"data": SAMPLES, "fs": 50}, ("column1", "column2")),
        ({"run": {"gs": SAMPLES.T, "sr": 50, "load": "none"}}, ("column1", "column2")),
        ({"t": np.arange(40) / 50, "x": SAMPLES[:, 0], "y": SAMPLES[:, 1]}, ("x", "y")),
    ],
)
def test_matlab(tmp_path, variables, channels):
    savemat(tmp_path / "a.mat", variables)
    found = read_recording(tmp_path / "a.mat", ReadOptions())
    assert (found.rate_hz, found.channels) == (50, channels)
    assert np.array_equal(found.samples, SAMPLES)


def test_a_workbook(tmp_path):
    times = pd.date_range("2024-03-09 10:05", periods=40, freq="20ms")
    table = pd.DataFrame({"time": times, "x": SAMPLES[:, 0], "y": SAMPLES[:, 1], "label": "NA"})
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"Fan": [2]}).to_excel(book, sheet_name="Notes")
        table.to_excel(book, sheet_name="Data", startrow=2, startcol=1, index=False)
    found = read_recording(tmp_path / "a.xlsx", ReadOptions())
    assert (found.rate_hz, found.channels, found.labels[0].label) == (50, ("x", "y"), "NA")
    assert np.array_equal(found.samples, SAMPLES)
    assert "not 'Notes'" in found.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.m4a", b"", "ffmpeg"),
        ("a.xls", b"", "Save it as .xlsx"),
        ("a.txt", b"LabVIEW Measurement\t\n" + b"\t1.5\t2.5\n" * 40, "LabVIEW"),
        ("a.wav", b"version https://git-lfs.github.com/spec/v1\nsize 12\n", "git lfs pull"),
        ("a.json", b'[{"name": "calm", "recordings": []}]', "CreateAI"),
        ("a.mat", b"MATLAB 7.3".ljust(124) + b"\0\2IM", "7.3 format"),
    ],
)
def test_other_formats_are_refused_by_name(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PaciniError, match=words):
        read_recording(tmp_path / name, ReadOptions(50))


def test_of_two_rates_neither_is_guessed(tmp_path):
    savemat(tmp_path / "a.mat", {"bearing": {"rate": 25, "gs": SAMPLES[:, 0], "sr": 48828}})
    with pytest.raises(PaciniError, match=r"bearing.rate, bearing.sr. Give --rate"):
        read_recording(tmp_path / "a.mat", ReadOptions())
    assert read_recording(tmp_path / "a.mat", ReadOptions(48828)).rate_hz == 48828


def test_signals_that_are_named_as_times_must_be_chosen(tmp_path):
    savemat(tmp_path / "a.mat", {"X097_DE_time": SAMPLES[:, :1], "X097_FE_time": SAMPLES[:, 1:]})
    with pytest.raises(PaciniError, match="--columns with a word of its name"):
        read_recording(tmp_path / "a.mat", ReadOptions(50))
    found = read_recording(tmp_path / "a.mat", ReadOptions(50, ("FE",)))
    assert found.channels == ("FE",) and np.array_equal(found.samples, SAMPLES[:, 1:])


@pytest.mark.parametrize(("side", "hiss"), [(0, 0), (1, 1)])
def test_a_silent_side_is_left_out_unless_it_is_asked_for(tmp_path, side, hiss):
    stereo = hiss * np.sign(SAMPLES).astype(np.int16)
    stereo[:, side] = 100 * SAMPLES[:, 0]
    soundfile.write(path := tmp_path / "a.wav", stereo, 8000)
    found = read_recording(path, ReadOptions())
    assert found.channels == ("sound",) and np.array_equal(found.samples, stereo[:, [side]])
    both = read_recording(path, ReadOptions(columns=("sound1", "sound2")))
    assert np.array_equal(both.samples, stereo)


@pytest.mark.parametrize("apart", [0, 33, 700])
def test_landmarks_do_not_depend_on_where_a_long_signal_is_cut(monkeypatch, apart):
    signal = np.random.default_rng(0).integers(-3, 4, 20_000).astype(np.float32)
    whole = landmarks(signal, 50, 64, apart)
    monkeypatch.setattr("pacini.recordings.landmarks._PART", 101)
    assert len(whole) > 10
    assert np.array_equal(landmarks(signal, 50, 64, apart), whole)
