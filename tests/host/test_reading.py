import numpy as np
import pytest
import soundfile

from pacini.errors import PaciniError
from pacini.recordings.folder import read_folder, read_recording
from pacini.recordings.recording import ReadOptions, Span
from pacini.recordings.tracks import read_track

SAMPLES = np.column_stack([np.arange(40) % 7 / 4 - 0.5, np.arange(40) % 3 + 9.25])
CLEAN = "time,x,y\n" + "".join(f"{n / 100},{x},{y}\n" for n, (x, y) in enumerate(SAMPLES))
UNTIMED = "".join(line.partition(",")[2] + "\n" for line in CLEAN.splitlines())


@pytest.fixture
def read(tmp_path):
    def read(text, rate=None, columns=()):
        (tmp_path / "take.csv").write_bytes(text.encode())
        return read_recording(tmp_path / "take.csv", ReadOptions(rate, columns))

    return read


def retimed(heading, step):
    rows = UNTIMED.splitlines()
    return "\n".join([f"{heading},{rows[0]}"] + [f"{n * step},{r}" for n, r in enumerate(rows[1:])])


FORMS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "padded": CLEAN.replace(",", " , "),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "title": "Fan test, day 2\nRate,100\n\n" + CLEAN,
    "comments": "# made by a logger\n" + CLEAN + "# end, 40, rows\n",
    "commented heading": "# " + CLEAN,
    "blank lines": CLEAN.replace("\n", "\n\n") + ",,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "row of units": CLEAN.replace("\n", "\ns,g,g\n", 1),
    "row numbers": "".join(f"{n or ''},{row}\n" for n, row in enumerate(CLEAN.splitlines())),
    "text column": CLEAN.replace("\n", ",idle\n"),
    "typeset minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "cut short": CLEAN + "0.4,1",
    "milliseconds": retimed("timestamp", 10),
    "microseconds": retimed("Time (µs)", 10_000),
    "named unit": retimed("time_us", 10_000),
    "clock": CLEAN.replace("\n0.", "\n2025-03-01 12:00:07."),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_table(read, form):
    found = read(FORMS[form])
    assert (found.rate_hz, found.channels) == (100, ("x", "y"))
    assert np.array_equal(found.samples, SAMPLES)


def test_rate_is_for_files_with_no_times(read):
    assert read(UNTIMED, rate=50).rate_hz == 50
    assert read(CLEAN, rate=50).rate_hz == 100
    assert read(retimed("time", 10_000), rate=99).rate_hz == 100


def test_a_table_with_no_headings(read):
    for text in (CLEAN, UNTIMED):
        found = read(text.partition("\n")[2], rate=100)
        assert np.array_equal(found.samples, SAMPLES)
        assert not found.named


def test_one_column_with_decimal_commas(read):
    assert list(read("level\n0,5\n-1,25\n3\n", rate=10).samples[:, 0]) == [0.5, -1.25, 3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no rows of numbers"),
        ("time,x\n", "no rows of numbers"),
        (UNTIMED, "--rate"),
        (retimed("time", 10_000), "line 3: the time steps by 10000, in no stated unit"),
        (CLEAN.replace("0.04,0.5,", "0.04,,"), "line 6: x is empty"),
        (CLEAN.replace("0.04,0.5,", "0.04,nan,"), "line 6: x holds 'nan'"),
        (CLEAN.replace("0.04,0.5,", "0.04,0,5,"), "line 6: more cells"),
        (CLEAN.replace("0.04,0.5,10.25\n", ""), "line 6: the time steps by 0.02"),
        (CLEAN.replace("0.0,-0.5,", "0.0,n/a,"), "line 2: x holds 'n/a'"),
        (CLEAN.replace("x,y", "x,X"), "two columns named"),
        ("x;y\n1,024;998\n2,048;3\n", "decimals or thousands"),
    ],
)
def test_a_fault_is_named(read, text, words):
    with pytest.raises(PaciniError, match=words):
        read(text)


def test_a_fault_in_an_unused_column_does_not_matter(read):
    assert read(CLEAN.replace("0.04,0.5,", "0.04,,"), columns=("Y",)).channels == ("y",)


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
def test_sound_comes_in_16_bit_counts(tmp_path, subtype):
    soundfile.write(tmp_path / "a.WAV", np.array([0.5, -0.25, -1]), 8000, subtype)
    found = read_recording(tmp_path / "a.WAV", ReadOptions())
    assert (found.rate_hz, list(found.samples[:, 0])) == (8000, [16384, -8192, -32768])


def test_label_tracks(tmp_path):
    track = "0\t1,5\ta b\r\n\\\t100\t900\r\n3\t3\tpoint\r\n4\t5\tc\r\n1.5\t2\ta b\r\n"
    (tmp_path / "t.txt").write_bytes(track.encode("utf-8-sig"))
    assert read_track(tmp_path / "t.txt") == (Span(0, 2, "a b"), Span(4, 5, "c"))


def test_stray_files_are_passed_over(data):
    for name in (".DS_Store", "README.txt", "off/._take1.csv", "off/notes.md", ".git/HEAD"):
        (data / name).parent.mkdir(exist_ok=True)
        (data / name).write_text("stray")
    assert len(read_folder(data, ReadOptions())) == 5
