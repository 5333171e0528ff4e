import json
import math

import numpy as np
import pytest
import soundfile

from pacini.cli import main
from pacini.errors import PaciniError
from pacini.recordings.clips import clips_of, passed_over
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions, Span
from pacini.recordings.tracks import read_track
from pacini.training.inputs import choose_inputs, with_wanted_channels
from pacini.training.options import TrainOptions


def table(rows=range(200)):
    return "time (s),x (mg),y (mg)\n" + "".join(f"{n / 100},{n % 7},{n % 5}\n" for n in rows)


@pytest.fixture
def read(tmp_path):
    def read(files, contexts=False, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                (tmp_path / name).write_text(content)
            else:
                soundfile.write(tmp_path / name, content.astype(np.int16), 8000)
        return read_folder(tmp_path, ReadOptions(**options), contexts)

    return read


def labels(takes):
    return [span.label for take in takes for span in take.spans]


def test_label_tracks(tmp_path):
    track = '0\t1,5\ta b\r\n\\\t100\t900\r\n3\t3\tpoint\r\n4\t5\t"c "\r\n1.5\t2\ta b\r\n'
    (tmp_path / "t.txt").write_bytes(track.encode("utf-8-sig"))
    assert read_track(tmp_path / "t.txt") == (Span(0, 2, "a b"), Span(4, 5, "c"))


def test_stray_files_are_passed_over(read):
    names = (".DS_Store", "README.txt", "off/._a.csv", "off/notes.md", ".git/HEAD", "off/b.json")
    assert labels(read({"off/a.csv": table(), **dict.fromkeys(names, "stray")})) == ["off"]


@pytest.mark.parametrize("text", ["", "1.0\t1.0\tbump\n", "Fan on the desk.\n3 blades, 12 V\n"])
def test_a_text_that_labels_nothing_leaves_the_folders_label(read, text):
    (take,) = read({"off/a.csv": table(), "off/a.txt": text})
    assert take.spans == (Span(0, math.inf, "off"),)
    assert "labels no stretch" in take.notes[0]


def test_tables_and_tracks_may_both_be_txt(read):
    track = "".join(f"{n / 10:.6f}\t{(n + 1) / 10:.6f}\t{n % 2}\n" for n in range(20))
    takes = read({"a/t.txt": table(), "b/t.csv": table(), "b/t.txt": track})
    assert labels(takes) == ["a"] + ["0", "1"] * 10


def test_labels_in_file_names(read):
    assert labels(read({"idle.1.csv": table(), "wave.a.b.csv": table()})) == ["idle", "wave"]


def test_contexts(read):
    takes = read({"car/on/a.csv": table(), "home/off.1.csv": table()}, contexts=True)
    assert ([take.context for take in takes], labels(takes)) == (["car", "home"], ["on", "off"])


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"training/a.1.csv": table(), "testing/a.2.csv": table()}, "training to train"),
        ({"on/a.wav": np.ones(9), "on/a.flac": np.ones(9)}, "Remove one if it is a copy"),
        ({"a.csv": table(), "a.txt": ""}, "a.csv has no label"),
        ({"on/a.csv": table(), "a.1.csv": table()}, "a.1.csv has no label"),
        ({"on/a.csv": table(), "on/a.txt": "0\t1\ton\n2\toff\n"}, "a.txt, line 2"),
        ({"on/a.csv": table(), "on/a.txt": "?\t1\ton\n2\t3\toff\n"}, "a.txt, line 1"),
        ({"on/a.csv": table(), "on/a.txt": "#REF!\t1\ton\n1\t2\toff\n"}, "a.txt, line 1"),
    ],
)
def test_a_faulty_folder_is_named(read, files, words):
    with pytest.raises(PaciniError, match=words):
        read(files)


def test_a_gap_in_one_sensor_splits_both(read):
    rows = [*range(100), *range(250, 400)]
    _, last = read({"on/a.csv": table(rows), "on/a.wav": np.arange(32000)})
    shaking, sound = last.recordings
    assert (last.start_s, shaking.seconds, sound.seconds) == (2.5, 1.5, 1.5)
    assert (shaking.samples[0, 0], sound.samples[0, 0]) == (250 % 7, 20000)


def test_stereo_is_mixed_down_among_mono(read):
    stereo = np.tile([100, 300], (8000, 1))
    takes = read({"a/1.wav": stereo, "a/2.wav": stereo, "b/1.wav": np.full(8000, 200)})
    clips = clips_of(takes, *choose_inputs(takes, TrainOptions()))
    assert all(clip.counts[0].shape[2] == 1 and (clip.counts[0] == 200).all() for clip in clips)
    assert "mixed down" in clips[0].notes[0]


@pytest.mark.parametrize(
    ("track", "words"),
    [
        ("100\t101\toff\n101\t102\ton\n", "first sample"),
        ("0\t1000\toff\n1000\t2000\ton\n", "milliseconds"),
        ("0\t2\toff\n2\t4\ton\n", "check --rate"),
        ("2.1\t2.2\ton\n", "from 2.1 to 2.2 s"),
        ("0\t600\ton\n", "milliseconds"),
    ],
)
def test_a_track_that_does_not_fit_its_recording_is_refused(read, track, words):
    with pytest.raises(PaciniError, match=rf"a\.txt does not fit .* lasts 2 s.*{words}"):
        read({"a.csv": table(), "a.txt": track})


def test_a_last_stretch_may_run_past_the_end(read):
    tracks = {"a.txt": "0\t1\toff\n1\t2.2\ton\n", "b.txt": "0\t1\toff\n1\t3\ton\n"}
    slip, cut_off = read({"a.csv": table(), "b.csv": table(), **tracks})
    assert not slip.notes and "b.txt labels up to 3 s" in cut_off.notes[0]


def test_a_track_is_timed_across_gaps(read):
    takes = read({"a.csv": table([*range(100), *range(900, 1000)]), "a.txt": "9\t10\ton\n"})
    assert labels(takes) == ["on"]


def test_labels_that_differ_in_case_or_spacing_are_one_class(read):
    track = "0\t0.5\tFan  off\n0.5\t1\tA\n1\t2\ta\n"
    takes = read({"a.csv": table(), "a.txt": track, "fan off/b.csv": table()})
    assert labels(takes) == ["fan off", "A", "a", "fan off"]
    assert "'Fan  off' was read as 'fan off'" in takes[0].notes[0]


def marked(*marks):
    head, *rows = table().splitlines()
    cells = (f"{row},{marks[n * len(marks) // len(rows)]}\n" for n, row in enumerate(rows))
    return f"{head},label\n" + "".join(cells)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"flex.csv": table(), "punch.csv": table()}, ["flex", "punch"]),
        (dict.fromkeys(("speed1.csv", "speed2.csv"), table()), ["speed1", "speed2"]),
        (dict.fromkeys(("v1.1.csv", "v1.2.csv", "v2.2024-03-09.csv"), table()), ["v1", "v1", "v2"]),
        (dict.fromkeys(("1.2c5bq3lk.csv", "2.7hd02mfa.csv"), table()), ["1", "2"]),
        ({"log.csv": marked("on", "off")}, ["on", "off"]),
        ({"on/a.csv": table(), "on/b.csv": "time (ms),x,y\n0,1,2\n20,1"}, ["on"]),
        (
            {"on/e/Raw Data.csv": table(), "on/e/meta/device.csv": "a,b\n" + "c,1\nd,e\n" * 9},
            ["on"],
        ),
        ({"log.csv": marked("1.1", "1.10")}, ["1.1", "1.10"]),
        ({"log.csv": marked("1:10", "1:20")}, ["1:10", "1:20"]),
        (
            {
                "on/a.csv": table(),
                "metadata.csv": "file,label,seconds\non/a.csv,1,2\non/b.csv,0,2\n",
            },
            ["on"],
        ),
        ({"1.csv": marked("on"), "2.csv": marked("off")}, ["on", "off"]),
        ({"busy/a.csv": marked(1), "calm/a.csv": marked(0)}, ["busy", "calm"]),
        ({"busy/a.csv": marked(0), "calm/a.csv": marked(0)}, ["busy", "calm"]),
        ({"ann/a.csv": marked("on"), "ann/b.csv": marked("off")}, ["on", "off"]),
        ({"a.csv": marked("on", "off"), "a.txt": "0\t1\tidle\n"}, ["idle"]),
    ],
)
def test_where_labels_come_from(read, files, expected):
    assert labels(read(files)) == expected


def test_a_label_column_can_be_ignored(read):
    assert labels(read({"fan/a.csv": marked("on", "off")}, label_column="none")) == ["fan"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({f"{name}{n}.csv": table() for name in ("flex", "punch") for n in (1, 2)}, "flex.1.csv"),
        (dict.fromkeys(("flex.csv", "punch1.csv", "punch2.csv"), table()), "punch.1.csv"),
        (dict.fromkeys(("punch.csv", "punch (1).csv"), table()), "punch.1.csv"),
        (dict.fromkeys(("flex.csv", "punch.csv", "punch - Copy.csv"), table()), "punch.1.csv"),
        (dict.fromkeys(("0.5hp.csv", "0.75hp.csv", "off.csv"), table()), "decimal point"),
        (dict.fromkeys(("load_0.5.csv", "load_1.0.csv"), table()), "decimal point"),
        (dict.fromkeys(("on/1/Accelerometer.csv", "on/1/Gyroscope.csv"), table()), "two sensors"),
        (dict.fromkeys(("on/t0_acc.csv", "on/t0_gyro.csv"), table()), "take1.tsv"),
        ({"a.csv": marked("on", "off"), "b.csv": table()}, "b.csv has no label"),
        ({"on/a.csv": table(), "off/a.m4a": ""}, "off holds no usable .* a.m4a is sound"),
    ],
)
def test_no_class_is_made_up_or_lost(read, files, words):
    with pytest.raises(PaciniError, match=words):
        read(files)


def test_edge_impulses_list_wins_over_names(read):
    stretches = [{"startIndex": 50, "endIndex": 149, "label": "on"}]
    listed = [
        {"path": "0.5.a.csv", "label": {"type": "label", "label": "0.5"}},
        {"path": "1.b.csv", "label": {"type": "multi-label", "labels": stretches}},
        {"path": "2.c.csv", "label": {"type": "unlabeled"}},
    ]
    files = {entry["path"]: table() for entry in listed}
    takes = read({"info.labels": json.dumps({"files": listed}), **files})
    assert [take.spans for take in takes] == [((0, math.inf, "0.5"),), ((0.5, 1.5, "on"),)]
    assert [file.path.name for file in takes[0].passed_over] == ["2.c.csv"]


def test_whatever_is_passed_over_is_named(read):
    unused = {
        "on/a.xlsx": "a copy",
        "on/b.m4a": "",
        "on/cut.json": '{"payload": {"interval_ms": 10, "val',
        "on/empty.csv": "",
        "on/one row.csv": table(range(1)),
        "on/short.csv": table(range(30)),
        "photo.jpg": "",
    }
    takes = read({"on/a.csv": table(), "README.md": "", "on/.hidden": "", **unused})
    clips = clips_of(takes, *choose_inputs(takes, TrainOptions()))
    assert [clip.path.name for clip in clips] == ["a.csv"]
    assert [file.path.name for file in passed_over(clips)] == [n.split("/")[-1] for n in unused]


@pytest.mark.parametrize(
    ("rows", "hop_s", "window_s"),
    [([150, 150, 150, 20], None, 1.5), ([150, 160], 0.4, 1.2), ([900, 900, 150], None, 2)],
)
def test_the_window_is_fitted_to_short_clips(read, rows, hop_s, window_s):
    takes = read({f"on/{n}.csv": table(range(count)) for n, count in enumerate(rows)})
    (sensor,), hops = choose_inputs(takes, TrainOptions(hop_s=hop_s))
    assert hops * sensor.hop_frames == round(window_s * 100)


def test_two_sensors_under_two_names_are_told_how_to_pair(read):
    takes = read({"on/a.csv": table(), "on/b.csv": table().replace("mg", "deg/s")})
    with pytest.raises(PaciniError, match="give their files one name"):
        choose_inputs(takes, TrainOptions())


def listing_of(labels):
    entries = [{"path": path, "label": {"label": label}} for path, label in labels.items()]
    return json.dumps({"files": entries})


@pytest.mark.parametrize("path", ["a.1.csv", ".\\a.1.csv", "training/a.1.csv"])
@pytest.mark.parametrize("place", ["info.labels", "training/info.labels"])
def test_edge_impulses_list_is_found_and_followed(tmp_path, place, path):
    (tmp_path / "training").mkdir()
    (tmp_path / "training" / "a.1.csv").write_text(table())
    (tmp_path / place).write_text(listing_of({path: "on"}))
    is_meant = "training" in place + path
    assert labels(read_folder(tmp_path / "training", ReadOptions())) == ["on" if is_meant else "a"]


def test_files_that_the_list_and_the_folder_do_not_share_are_named(read):
    listing = listing_of({"training/a.1.csv": "on ", "gone.csv": "off"})
    listed, unlisted = read({"info.labels": listing, "a.1.csv": table(), "b.1.csv": table()})
    assert [file.path.name for file in listed.passed_over] == ["gone.csv"]
    assert labels([listed, unlisted]) == ["on", "b"]
    assert not listed.notes and "not in info.labels" in unlisted.notes[0]


@pytest.mark.parametrize("third", ["val", "validation"])
def test_a_split_in_three_is_not_three_classes(read, third):
    with pytest.raises(PaciniError, match="divided for training and testing"):
        read({f"{part}/on/a.csv": table() for part in ("train", "test", third)})


def test_a_rate_that_suits_some_files_leaves_the_others_their_own(read):
    untimed = "x (mg),y (mg)\n" + "".join(f"{n % 7},{n % 5}\n" for n in range(200))
    assert read({"on/a.csv": table()}, rate_hz=50)[0].recordings[0].rate_hz == 50
    takes = read({"off/a.csv": untimed}, rate_hz=50)
    assert [take.recordings[0].rate_hz for take in takes] == [50, 100]


@pytest.mark.parametrize(
    ("heading", "side"),
    [
        ("a,b,fault\n", lambda n, kind: kind),
        ("ax,ay,y\n", lambda n, kind: kind),
        ("", lambda n, kind: kind),
        ("", lambda n, kind: f"{9 + kind},{n // 3000},{n // 50 % 60},{n * 20 % 1000}"),
        ("a,b,packet\n", lambda n, kind: n % 64),
    ],
)
def test_a_state_or_a_count_is_not_learned(read, heading, side):
    noise = np.random.default_rng(0).integers(-99, 99, (400, 2))
    files = {
        f"{kind}/a.csv": heading
        + "".join(f"{a},{b},{side(n, kind)}\n" for n, (a, b) in enumerate(noise))
        for kind in (0, 1)
    }
    takes = with_wanted_channels(read(files, rate_hz=50), TrainOptions())
    assert all(np.array_equal(take.recordings[0].samples, noise) for take in takes)
    assert "--columns" in takes[0].recordings[0].notes[-1]


def test_a_channel_that_moves_in_one_class_is_kept(read):
    moving = "".join(f"{n % 7},{n % 5}\n" for n in range(200))
    files = {"on/a.csv": moving, "off/a.csv": "".join(f"{n % 7},3\n" for n in range(200))}
    takes = with_wanted_channels(read(files, rate_hz=50), TrainOptions())
    assert [len(take.recordings[0].channels) for take in takes] == [2, 2]


def test_files_that_are_listed_for_testing_are_pointed_out(read):
    parts = {"a.csv": "training", "b.csv": "testing"}
    listed = [{"path": n, "category": part, "label": {"label": "on"}} for n, part in parts.items()]
    takes = read({"info.labels": json.dumps({"files": listed}), **dict.fromkeys(parts, table())})
    assert ["for testing" in " ".join(take.notes) for take in takes] == [False, True]


def _refuse_without_x(takes):
    if not any("x" in take.recordings[0].channels for take in takes):
        raise PaciniError("No take has x.")


def _write_with_a_late_fault(path, heading):
    rows = "".join(f"{n % 7}.5,{n % 5}.5\n" for n in range(20_000))
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"{heading}\n{rows}1.5,oops\n{rows}")


def test_channels_are_checked_before_the_rest_of_a_table_is_read(tmp_path):
    _write_with_a_late_fault(tmp_path / "on" / "take.csv", "ax,ay")
    with pytest.raises(PaciniError, match="No take has x"):
        read_folder(tmp_path, ReadOptions(100), check_channels=_refuse_without_x)
    with pytest.raises(SystemExit, match="Give --columns from: ax, ay"):
        main(["inspect", str(tmp_path / "on" / "take.csv"), "--rate", "100", "--columns", "x"])


def test_an_odd_first_table_does_not_fail_the_early_check(tmp_path):
    _write_with_a_late_fault(tmp_path / "off" / "take.csv", "ax,ay")
    _write_with_a_late_fault(tmp_path / "on" / "take.csv", "x,y")
    with pytest.raises(PaciniError, match="oops"):
        read_folder(tmp_path, ReadOptions(100), check_channels=_refuse_without_x)
