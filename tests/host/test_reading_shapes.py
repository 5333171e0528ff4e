"""Tables whose rows carry labels, or are not one sample each."""

import json

import numpy as np
import pytest
import typer

from pacini.cli import app, main
from pacini.errors import PaciniError
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions

SAMPLES = np.random.default_rng(0).integers(-99, 99, (96, 3))
ROWS = [",".join(map(str, row)) for row in SAMPLES]
WINDOWS = SAMPLES.reshape(6, 16, 3)


@pytest.fixture
def read(tmp_path):
    def read(lines, rate=48, **options):
        (tmp_path / "a.csv").write_text("\n".join(lines) + "\n")
        return read_recording(tmp_path / "a.csv", ReadOptions(rate, **options))

    return read


def halves(first, second):
    return [f"{row},{first if n < 48 else second}" for n, row in enumerate(ROWS)]


def lines_of(windows, separator=","):
    return [separator.join(map(str, window.ravel())) for window in windows]


@pytest.mark.parametrize(
    ("lines", "column", "labels"),
    [
        (["x,y,z,label", *halves("on", "off")], "", ["on", "off"]),
        (["x,y,z,Class", *halves("0.0", "1.5")], "", ["0", "1.5"]),
        (["x,y,z,target,target_name", *halves("0,on", "1,off")], "", ["on", "off"]),
        (["x,y,z,activity,label", *halves("unknown,0", "unknown,1")], "", ["0", "1"]),
        (["x,y,z,state", *halves(3, 4)], "State", ["3", "4"]),
        (halves("on;", "off;"), "4", ["on", "off"]),
    ],
)
def test_a_column_labels_its_rows(read, lines, column, labels):
    found = read(lines, label_column=column)
    assert found.labels == ((0, 1, labels[0]), (1, 2, labels[1]))
    assert np.array_equal(found.samples, SAMPLES)


def test_rows_with_no_label_are_counted(read):
    found = read(["x,y,z,label", *halves("", "on")])
    assert found.labels == ((1, 2, "on"),)
    assert "48 of 96 rows have no label" in found.notes[0]


def test_rows_that_end_before_the_label_are_kept(read):
    found = read(["x,y,z,label", *ROWS[:24], *(f"{row},on" for row in ROWS[24:])])
    assert found.labels == ((0.5, 2, "on"),)


def test_printed_lines_of_two_sensors_are_refused(read):
    assert np.array_equal(read([f"Accel: {row}" for row in ROWS]).samples, SAMPLES)
    with pytest.raises(PaciniError, match=r"in turn, and '(Accel|Gyro): "):
        read([f"{('Accel', 'Gyro')[n % 2]}: {row}" for n, row in enumerate(ROWS)])


def test_a_side_column_may_start_late(read):
    found = read(["x,y,z,speed", *ROWS[:60], *(f"{row},1.5" for row in ROWS * 2)])
    assert found.samples.shape == (252, 3)


def test_a_label_that_was_cut_off_is_no_class(tmp_path):
    (tmp_path / "a.csv").write_text("\n".join(["x,y,z,label", *halves("on", "off"), "1,2,3,of"]))
    found = read_recording(tmp_path / "a.csv", ReadOptions(48))
    assert [span.label for span in found.labels] == ["on", "off"]


def test_labels_keep_their_times_across_gaps_and_jitter(read):
    times = [n * 10 + n % 3 + 5000 * (n >= 24) for n in range(96)]
    lines = [f"{time},{row}" for time, row in zip(times, halves("on", "off"), strict=True)]
    found = read(["time (ms),x,y,z,label", *lines], None)
    assert found.labels[1].start_s == pytest.approx(5.48)


def test_a_label_column_that_is_not_there_is_named(read):
    with pytest.raises(PaciniError, match=r"no column 'state'.* x, y, z"):
        read(["x,y,z", *ROWS], label_column="state")


def test_a_persons_number_before_the_time_is_no_channel(read):
    found = read([f"7,on,{n * 50_000_000},{row};" for n, row in enumerate(ROWS)], 20)
    assert np.array_equal(found.samples, SAMPLES)


LAYOUTS = {
    "NanoEdge": lines_of(WINDOWS, " "),
    "Neuton": [
        ",".join(f"a{axis}{n}" for n in range(16) for axis in "XYZ") + ",target",
        *(f"{line},1" for line in lines_of(WINDOWS)),
    ],
    "an axis after another": [
        ",".join(f"{axis}_{n}" for axis in "xyz" for n in range(16)),
        *lines_of(WINDOWS.transpose(0, 2, 1)),
    ],
    "data frame": [
        ",".join(map(str, range(48))) + ",label",
        *(f"{line},on" for line in lines_of(WINDOWS)),
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_window_a_line_needs_its_option(read, layout):
    for columns in ((), ("column1", "column2", "column3")):
        with pytest.raises(PaciniError, match="--window-per-line"):
            read(LAYOUTS[layout], columns=columns)
    found = read(LAYOUTS[layout], window_per_line=3)
    assert np.array_equal(found.samples, SAMPLES)
    assert [gap.frame for gap in found.gaps] == [16, 32, 48, 64, 80]


def test_windows_may_be_wider_than_other_tables(read):
    windows = np.tile(WINDOWS, (1, 32, 1))
    assert np.array_equal(read(lines_of(windows), window_per_line=3).samples, np.vstack(windows))


def test_many_channels_can_still_be_read(read):
    found = read(lines_of(WINDOWS), window_per_line=48)
    assert (found.samples.shape, found.gaps) == ((6, 48), ())


@pytest.mark.parametrize(("layout", "axes"), [("NanoEdge", 5), ("Neuton", 2)])
def test_a_wrong_number_of_axes_is_refused(read, layout, axes):
    with pytest.raises(PaciniError, match=f"{axes}.* --window-per-line"):
        read(LAYOUTS[layout], window_per_line=axes)


@pytest.mark.parametrize(
    ("heading", "source"),
    [
        ("which", lambda n: "xyz"[n % 3]),
        ("Device name", lambda n: ("left", "right")[n // 5 % 2]),
        ("sensor_id", lambda n: n % 2),
        ("kind", lambda n: ("ACC", "GYR")[n % 2]),
        ("k", lambda n: n % 2),
    ],
)
def test_sources_in_turn_are_refused(read, heading, source):
    lines = [f"{source(n)},{x + n % 2 * 1000},{y}" for n, (x, y, _) in enumerate(SAMPLES)]
    with pytest.raises(PaciniError, match=f"in turn, as {heading} shows"):
        read([f"{heading},x,y", *lines])


@pytest.mark.parametrize("between", ["", "x,y,z", "-,-,-"])
@pytest.mark.parametrize("ending", ["", "\n"])
def test_gestures_that_are_set_apart_stay_apart(read, between, ending):
    lines = ["x,y,z", *ROWS[:32], between, *ROWS[32:64], between, *ROWS[64:], ""]
    assert [gap.frame for gap in read([line + ending for line in lines]).gaps] == [32, 64]


def test_every_command_that_reads_recordings_takes_the_options():
    commands = typer.main.get_command(app).commands
    for name in ("inspect", "train", "evaluate", "predict", "verify", "monitor", "teach", "export"):
        options = {parameter.name for parameter in commands[name].params}
        assert {"rate", "label_column", "window_per_line"} <= options


def test_windows_with_labels_from_training_to_a_prediction(tmp_path, capsys):
    def run(*words):
        with pytest.raises(SystemExit, match="0"):
            main(
                [*map(str, words), "--rate=48", "--window-per-line=3", "--label-column=1", "--json"]
            )
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    noise = np.random.default_rng(0).integers(-9, 9, (40, 16, 3))
    lines = [f"{n % 2},{line}\n" for n in range(2) for line in lines_of(noise[n::2] * 30**n)]
    (data := tmp_path / "data").mkdir()
    (data / "log.csv").write_text("".join(lines))
    assert run("train", data, "-o", model := tmp_path / "m.pacini")[0]["windows"] == 40
    assert run("evaluate", model, data)[0]["balanced_accuracy"] == 1
    assert [r["best"] for r in run("predict", model, data / "log.csv")] == ["0"] * 20 + ["1"] * 20


@pytest.mark.parametrize(
    "name", ["fault_class", "y_label", "Ground Truth Label", "label_encoded", "activity_int"]
)
def test_a_label_may_have_other_words_in_its_heading(read, name):
    found = read([f"x,y,z,{name}", *halves(0, 1)])
    assert (found.channels, found.label_column) == (("x", "y", "z"), name)


def test_a_plain_heading_labels_before_a_longer_one(read):
    found = read(["x,y,z,label_score,target", *halves("0.7,0", "0.9,1")])
    assert (found.channels, found.label_column) == (("x", "y", "z"), "target")


@pytest.mark.parametrize("names", ["class_0,class_1,class_2", "label_on,label_off,label_hum"])
def test_a_column_for_each_class_is_refused(read, names):
    lines = [f"x,y,z,{names}", *halves("0,1,0", "0,0,1")]
    with pytest.raises(PaciniError, match=r"a column for each class.*--label-column"):
        read(lines)
    assert read(lines, label_column="5").channels == ("x", "y", "z")


@pytest.mark.parametrize("headings", [[], ["x,y,z,fault"]])
def test_a_channel_that_looks_like_labels_is_pointed_out(read, headings):
    lines = [*headings, *(f"{row},{mark}" for mark in (0, 1) for row in ROWS)]
    assert "--label-column 4" in read(lines).notes[0]
    assert not read(lines, label_column="4").notes


def at_rest(rows):
    return np.random.default_rng(0).normal([0, 0, 9.8], 0.2, (rows, 3)).round(3)


@pytest.mark.parametrize(
    "lines",
    [
        ["id,x,y,z", *(f"{n % 2 + 1},{row}" for n, row in enumerate(ROWS))],
        ["type,x,y,z", *(f"{['ACC', 'GYR'][n // 8 % 2]},{row}" for n, row in enumerate(ROWS))],
        list(map(str, at_rest(99).ravel())),
        [
            "time,x,z",
            *(f"{n // 2 / 48},{x},{z * (n % 2)}" for n, (x, _, z) in enumerate(at_rest(99))),
        ],
    ],
    ids=["by id", "in batches", "axes with no mark", "devices with no mark"],
)
def test_rows_in_turn_are_refused_with_little_to_mark_them(read, lines):
    with pytest.raises(PaciniError, match="in turn"):
        read(lines)


def test_a_tone_at_a_third_of_the_rate_is_one_signal(read):
    tone = 9 * np.sin(np.arange(297) * 2 * np.pi / 3 + 1) + at_rest(297)[:, 0]
    assert read(list(map(str, tone)), window_per_line=1).samples.shape == (297, 1)
    assert read(["level", *map(str, tone)], columns=("level",)).samples.shape == (297, 1)


def test_a_label_with_no_heading_is_not_a_windows_last_sample(read):
    lines = [f"{line},{n % 2}" for n, line in enumerate(lines_of(at_rest(96).reshape(18, 16)))]
    with pytest.raises(PaciniError, match="--label-column 17"):
        read(lines, window_per_line=1)
    assert len(read(lines, window_per_line=1, label_column="17").samples) == 18 * 16
