"""A small file of each form, in forms/. All but the sounds hold the samples of clean.csv."""

from pathlib import Path

import numpy as np
import pytest

from pacini.errors import PaciniError
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions

FORMS = Path(__file__).with_name("forms")
SAMPLES = np.loadtxt(FORMS / "clean.csv", delimiter=",", skiprows=1)[:, 1:]
RATE, WINDOWS = {"rate_hz": 50}, {"rate_hz": 50, "window_per_line": 3}

# file: (the options that it needs, its pieces, its labels, words of its note)
READ = {
    "clean.csv": ({}, 1, [], ""),
    "clock_parts.csv": (RATE, 1, [], "taken for the time"),
    "counter_with_gaps.csv": (RATE, 1, [], "counts the rows"),
    "edge_impulse.cbor": ({}, 1, [], ""),
    "edge_impulse.json": ({}, 1, [], ""),
    "excel.xlsx": ({}, 1, [], ""),
    "excel_utf16.txt": ({}, 1, [], ""),
    "excel_windows1252.csv": ({}, 1, ["arrêt", "marche"], ""),
    "gestures.csv": (RATE, 3, [], "3 pieces"),
    "gestures_timed.csv": ({}, 3, [], "3 pieces"),
    "gestures_numbered.txt": (RATE, 3, [], "3 pieces"),
    "headings_numbered.csv": ({}, 1, [], ""),
    "headings_two_rows.csv": ({}, 1, [], ""),
    "json_lines.jsonl": ({}, 1, ["off", "on"], ""),
    "label_numbers.csv": ({}, 1, ["1.1", "1.10"], ""),
    "label_other_name.csv": ({}, 1, [], "--label-column 5"),
    "label_unheaded.csv": ({**RATE, "label_column": "4"}, 1, ["0", "1"], ""),
    "matlab.mat": ({}, 1, [], ""),
    "neuton.csv": (WINDOWS, 3, ["0", "1"], ""),
    "nanoedge.txt": (WINDOWS, 3, [], ""),
    "newest_first.csv": ({}, 1, [], "from the end"),
    "printed_as_bytes.txt": (RATE, 1, [], ""),
    "printed_with_bars.txt": (RATE, 1, [], ""),
    "printed_with_names.txt": (RATE, 1, [], ""),
    "printed_with_times.log": ({}, 1, [], ""),
    "r_table.txt": (RATE, 1, ["off", "on"], "counts the rows"),
    "rows_swapped.csv": ({}, 1, [], "sorted"),
    "short_bursts.csv": (RATE, 1, [], "joined"),
    "side_columns.csv": ({}, 1, [], "left out"),
    "stray_blank_line.csv": ({}, 1, [], ""),
    "time_12_hour.csv": ({}, 1, [], ""),
    "time_hours.csv": ({}, 1, [], ""),
    "time_minutes_seconds.csv": ({}, 1, [], ""),
    "time_no_seconds.csv": (RATE, 1, [], "too coarse"),
    "time_serial_dates.csv": ({}, 1, [], "count days"),
    "time_unpadded.csv": ({}, 1, [], ""),
    "unfinished.npy": (RATE, 1, [], "not finished"),
}
# file: words of its refusal, with no option given
REFUSED = {
    "axes_in_turn.csv": "in turn",
    "clock_parts.csv": "--rate",
    "counter_with_gaps.csv": "--rate",
    "devices_in_turn.csv": "in turn",
    "label_hash.csv": "'#2' could be a label",
    "labview.lvm": "LabVIEW",
    "matlab_timetable.mat": "writetimetable",
    "nanoedge.txt": "--window-per-line",
    "neuton.csv": "--window-per-line",
    "start_time_row.csv": "time of the start",
    "time_no_seconds.csv": "--rate",
    "windows.npy": "--window-per-line",
}
SOUNDS = {"tone.mp3": "", "tone.ogg": "", "cut.mp3": "cut off", "cut.ogg": "cut off"}


def test_every_file_is_tried():
    assert {path.name for path in FORMS.iterdir()} == {*READ, *REFUSED, *SOUNDS}


@pytest.mark.parametrize("name", READ)
def test_a_form_gives_the_clean_samples(name):
    options, pieces, labels, words = READ[name]
    found = read_recording(FORMS / name, ReadOptions(**options))
    assert np.allclose(found.samples, SAMPLES)
    assert found.rate_hz == pytest.approx(50, rel=0.002)
    assert len(found.gaps) + 1 == pieces
    assert [span.label for span in found.labels] == labels
    assert words in " ".join(found.notes) if words else not found.notes


@pytest.mark.parametrize("name", REFUSED)
@pytest.mark.filterwarnings("error")
def test_a_form_is_refused_with_its_cause(name):
    with pytest.raises(PaciniError, match=REFUSED[name]):
        read_recording(FORMS / name, ReadOptions())


@pytest.mark.parametrize(
    ("name", "channels", "units"),
    [
        ("headings_numbered.csv", "1,2,3", "v,v,v"),
        ("headings_two_rows.csv", "left acc_x,left acc_y,right acc_x", ",,"),
        ("counter_with_gaps.csv", "Accel X,Accel Y,Magnetometer X", "g,g,gauss"),
        ("printed_with_names.txt", "X,Y,Z", "m/s2,m/s2,m/s2"),
        ("printed_with_times.log", "aX,aY,aZ", ",,"),
    ],
)
def test_a_form_keeps_its_names_and_units(name, channels, units):
    found = read_recording(FORMS / name, ReadOptions(50))
    assert (",".join(found.channels), ",".join(found.units)) == (channels, units)


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_keeps_its_pitch(name):
    found = read_recording(FORMS / name, ReadOptions())
    spectrum = np.abs(np.fft.rfft(found.samples[:, 0]))
    assert spectrum.argmax() / found.seconds == pytest.approx(440, abs=2)
    assert SOUNDS[name] in " ".join(found.notes) if SOUNDS[name] else not found.notes
