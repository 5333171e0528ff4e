import json

import numpy as np
import pytest
import soundfile

from pacini.errors import PaciniError
from pacini.recordings import units
from pacini.recordings.formats import read_recording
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


@pytest.mark.parametrize("suffix", ["csv", "json", "npy", "wav"])
@pytest.mark.parametrize("size", [0, 500, 3 << 30])
def test_empty_zeroed_and_huge_files_are_refused(tmp_path, suffix, size):
    with (tmp_path / f"a.{suffix}").open("wb") as file:
        file.truncate(size)
    with pytest.raises(PaciniError, match="over the limit" if size > 500 else f"a.{suffix}"):
        read_recording(tmp_path / f"a.{suffix}", ReadOptions(50))
