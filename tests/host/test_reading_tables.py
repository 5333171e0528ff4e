import numpy as np
import pandas as pd
import pytest

from pacini.errors import PaciniError
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions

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
    "row of few units": CLEAN.replace("\n", "\ns,-,-\n", 1),
    "row numbers": "".join(f"{n or ''},{row}\n" for n, row in enumerate(CLEAN.splitlines())),
    "text column": CLEAN.replace("\n", ",idle\n"),
    "typeset minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "cut short": CLEAN + "0.4,1",
    "cut in a number": CLEAN + "0.4,1.0,1",
    "cut at a sign": CLEAN + "0.4,1.0,-",
    "no last newline": CLEAN.rstrip(),
    "zeroed tail": CLEAN + "\0" * 300,
    "comment below headings": CLEAN.replace("\n", "\n# monday, fan 2, desk\n", 1),
    "banner below headings": CLEAN.replace("\n", "\nIMU found, starting, range 2g\n", 1),
    "headings again": CLEAN.replace("\n0.2,", "\ntime,x,y\n0.2,"),
    "logger's headings": ";Gain, high, 2\n;Headers, " + CLEAN + "; 21 stopping\n",
    "spaces and units": CLEAN.replace("time,x,y", "time (s),x (g),y (g)").replace(",", " "),
    "R": '"time","x","y"\n'
    + "".join(f'"{n}",{row}\n' for n, row in enumerate(CLEAN.splitlines()[1:], 1)),
    "plotter": "".join(f"t:{n * 10},x:{x},y:{y}\n" for n, (x, y) in enumerate(SAMPLES)),
    "ticks": retimed("ticks_ms", 10),
    "foreign name": retimed("Tid", 10),
    "minutes": CLEAN.replace("\n0.", "\n03:07."),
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


def test_a_given_rate_wins_unless_the_times_nearly_agree(read):
    assert read(UNTIMED, rate=50).rate_hz == 50
    assert read(retimed("time (s)", 0.01), rate=50).rate_hz == 50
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
        (CLEAN.replace("0.04,0.5,", "0.04,1e200,"), "line 6: x is 1e.200, beyond the limit"),
        (CLEAN + "0.4,1.0,nan\n" * 200, "line 42: y holds 'nan'"),
        (CLEAN + "0.4,1.0,\n" * 200, "line 42: y is empty"),
        (CLEAN.replace("\n", "\n0,nan,nan\n", 1), "line 2: x holds 'nan'"),
        (CLEAN.replace("x,y", "x"), "3 cells under 2 headings"),
        (retimed("time", 0), "do not advance"),
        ("1," * 2000 + "1\n", "over 1000 columns"),
        (CLEAN.replace("0.0,-0.5,", "0.0,n/a,"), "line 2: x holds 'n/a'"),
        (CLEAN.replace("x,y", "x,X"), "two columns named"),
        ("x;y\n1.024;0,5\n998;0,25\n", "decimals or thousands"),
        (UNTIMED.replace("-0.5,9.25", "0.5,oops", 1), "line 2: y holds 'oops'"),
        ("x;y\n1,024;998\n2,048;3\n", "decimals or thousands"),
    ],
)
def test_a_fault_is_named(read, text, words):
    with pytest.raises(PaciniError, match=words):
        read(text)


def test_a_fault_in_an_unused_column_does_not_matter(read):
    assert read(CLEAN.replace("0.04,0.5,", "0.04,,"), columns=("Y",)).channels == ("y",)


def test_a_faultless_column_is_kept_whether_wanted_or_not(read):
    assert read(CLEAN, columns=("X", "w")).channels == ("x", "y")


HEADLESS = {
    "tuples": "".join(f"({x}, {y})\n" for x, y in SAMPLES),
    "lists": "".join(f"[{x}, {y}]\n" for x, y in SAMPLES),
    "banner": "IMU found, starting up\n" + "".join(f"{x},{y}\n" for x, y in SAMPLES),
    "numbered columns": "0,1\n" + "".join(f"{x},{y}\n" for x, y in SAMPLES),
    "row number and time": "".join(f"{n},{n / 100},{x},{y}\n" for n, (x, y) in enumerate(SAMPLES)),
    "monitor": "".join(f"12:00:00.{n:02}0 -> {x},{y}\n" for n, (x, y) in enumerate(SAMPLES)),
    "spaces and decimal commas": "".join(f"{x} {y}\n" for x, y in SAMPLES).replace(".", ","),
}


@pytest.mark.parametrize("form", HEADLESS)
def test_forms_with_no_headings(read, form):
    found = read(HEADLESS[form], rate=100)
    assert (found.rate_hz, found.named) == (100, False)
    assert np.array_equal(found.samples, SAMPLES)


def test_a_temperature_is_no_time(read):
    found = read(UNTIMED.replace("\n", ",21.5\n").replace("y,21.5", "y,T"), rate=100)
    assert found.channels == ("x", "y", "T")


@pytest.mark.parametrize(
    ("text", "rate", "rate_hz", "words"),
    [
        (CLEAN, None, 100, "taken as seconds"),
        (retimed("time", 2), None, 500, "taken as milliseconds"),
        (retimed("time", 100), 8000, 8000, "--rate was used"),
        (retimed("time (ms)", 10), 50, 50, "--rate was used"),
        (CLEAN.replace("\n", ",idle\n"), 100, 100, "idle holds no numbers"),
        (CLEAN + "0.4,1.0,9.2", 100, 100, "line 42 is incomplete"),
        (CLEAN.replace("0.04,0.5,10.25\n", "") + "rebooting\n", 100, 100, "line 41 holds no"),
    ],
)
def test_guesses_and_changes_are_noted(read, text, rate, rate_hz, words):
    found = read(text, rate)
    assert found.rate_hz == pytest.approx(rate_hz, rel=0.04)
    assert words in " ".join(found.notes)


def test_a_clean_table_needs_no_note(read):
    assert read(retimed("time (ms)", 10), rate=100).notes == ()


@pytest.mark.parametrize(
    "name", ["label", "Target", "class_id", "activityID", "label(N)", "Class2"]
)
@pytest.mark.parametrize("asked", [False, True])
def test_a_label_column_is_never_a_channel(tmp_path, name, asked):
    rows = "".join(f"{n % 7},{n % 5},{n // 10}\n" for n in range(40))
    (tmp_path / "a.csv").write_text(f"x,target_speed,{name}\n{rows}")
    found = read_recording(tmp_path / "a.csv", ReadOptions(50, (name,) * asked))
    assert found.channels == ("x", "target_speed")
    assert [span.label for span in found.labels] == ["0", "1", "2", "3"]


def with_column(heading, cell, text=CLEAN):
    first, *rows = text.splitlines()
    return "".join([f"{first}{heading}\n", *(f"{row},{cell(n)}\n" for n, row in enumerate(rows))])


@pytest.mark.parametrize(
    ("heading", "cell", "words"),
    [
        (",speed (km/h)", lambda n: "" if n < 9 else 1.5, "speed is partly empty"),
        (",speed", lambda n: "" if n == 0 else 1.5, "speed is partly empty"),
        (",raw", lambda n: f"{n * 7919 % 4096:04X}", "raw is partly empty or text"),
        ("", lambda n: n * n % 11, "column 4 has no heading"),
        (",", lambda n: n * n % 11, "column 4 has no heading"),
        ("", lambda n: ",CALM", "column 5 holds no numbers"),
        (",subject_id", lambda n: 7, "subject_id tells who"),
    ],
)
def test_a_side_column_is_left_out_with_a_note(read, heading, cell, words):
    found = read(with_column(heading, cell))
    assert np.array_equal(found.samples, SAMPLES)
    assert words in " ".join(found.notes)


def test_a_damaged_axis_is_no_side_column(read):
    text = with_column(",battery", lambda n: 3.7).replace("0.04,0.5,10.25", "0.04,,")
    with pytest.raises(PaciniError, match="line 6: x is empty"):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_as_excel_saves_it(tmp_path, encoding):
    text = CLEAN.replace("x,y", "Länge (m/s²),Höhe (°/s)").replace(",", "\t")
    (tmp_path / "a.txt").write_text(text, encoding, newline="\r\n")
    found = read_recording(tmp_path / "a.txt", ReadOptions())
    assert (found.channels, found.units) == (("Länge", "Höhe"), ("m/s2", "deg/s"))
    assert np.array_equal(found.samples, SAMPLES)


def test_noise_from_a_restart_spoils_no_unit(tmp_path):
    (tmp_path / "a.csv").write_bytes(b"\xf8\x80\n" + CLEAN.replace("x", "x (m/s²)").encode())
    assert read_recording(tmp_path / "a.csv", ReadOptions()).units[0] == "m/s2"


def test_an_accent_may_first_come_far_into_a_file(tmp_path):
    (tmp_path / "a.csv").write_text("x,label\n" + "1,zu\n" * 20_000 + "2,Tür\n" * 9, "cp1252")
    assert read_recording(tmp_path / "a.csv", ReadOptions(50)).labels[1].label == "Tür"


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_alike_in_small_blocks(read, form, monkeypatch):
    whole = read(FORMS[form])
    monkeypatch.setattr("pacini.recordings.tables.text._BLOCK", 200)
    found = read(FORMS[form])
    assert (found.rate_hz, found.notes) == (100, whole.notes)
    assert np.array_equal(found.samples, SAMPLES)


def test_a_fault_has_its_line_in_any_block(read, monkeypatch):
    monkeypatch.setattr("pacini.recordings.tables.text._BLOCK", 200)
    with pytest.raises(PaciniError, match="line 63: y holds 'oops'"):
        read(CLEAN.replace("0.3,0.0,9.25", "0.3,0.0,oops").replace("\n", "\n\n"))


def test_a_lack_of_memory_is_called_that(read, monkeypatch):
    def parse(*_, **__):
        raise pd.errors.ParserError("Error tokenizing data. C error: out of memory")

    with pytest.raises(PaciniError, match="quotation mark"):
        read(CLEAN.replace("0.04,", '0.04,"'))
    monkeypatch.setattr(pd, "read_csv", parse)
    with pytest.raises(PaciniError, match="not enough memory"):
        read(CLEAN)
