"""A user who does as a refusal says gets the recordings read."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

import pacini.recordings
from pacini.deploy.boards import find_board
from pacini.deploy.wiring import wire
from pacini.errors import PaciniError
from pacini.recordings.clips import clips_of
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions
from pacini.training.inputs import choose_inputs, with_wanted_channels
from pacini.training.options import TrainOptions

NOISE = np.random.default_rng(0).integers(-99, 99, (120, 3))
FIELDS = {"--rate": "rate_hz", "--window": "window_s"}


def rows(form, head="", count=120):
    lines = (form.format(*row, n=n, ms=20 * n, half=n // 60) for n, row in enumerate(NOISE[:count]))
    return "\n".join([head, *lines, ""]).lstrip()


def on(text):
    return {"on/a.csv": text}


PLAIN = rows("{ms},{},{},{}", "time (ms),x,y,z")
TURNS = rows("{ms},{},{},{}", "time (ms),gx,gy,gz")
MARKED = rows("{ms},{},{},{},{half}", "time (ms),x,y,z,gt")
WIDE = rows(",".join(["{0},{1},{2}"] * 8))
IN_TURN = rows("ax:{0} ay:{1} az:{2}\ngx:{2} gy:{0} gz:{1}")
JSON_LINES = rows('{{"x": {}, "y": {}, "z": {}}}')
TRACK = {"a.csv": PLAIN, "a.txt": "0\t2.4\ton\n"}
RATE = {"--rate": 50}
# Each has the files, the options, words of the remedy, and the options or files that follow it.
REMEDIES = [
    (on(rows("{},{},{}")), {}, "Give its sample rate", RATE),
    (on(rows("{n}00,{},{},{}", "time,x,y,z")), {}, "Give --rate HZ, or", RATE),
    (on(PLAIN.replace(" (ms)", "").replace("0,", "00,")), {}, "unit in the heading", on(PLAIN)),
    (on(PLAIN.replace("\n40,", "\n,")), {}, "or give --rate HZ", RATE),
    (on(PLAIN + "2400,1,,3\n2420,1,2,3\n"), {}, "leave the column out", {"--columns": ("x", "z")}),
    (on(rows("{},{},{}") + "1,,3\n1,2,3\n"), RATE, "column out", {"--columns": ("column1",)}),
    (on(WIDE), RATE, "the number of axes", {"--window-per-line": 3}),
    (on(WIDE), RATE, "give --window-per-line 24", {"--window-per-line": 24}),
    (on(rows("1\n50\n9{n}e-3")), RATE, "if it is one signal", {"--columns": ("column1",)}),
    (on(IN_TURN), RATE, "on one line", on(IN_TURN.replace("\ng", " g"))),
    (on(PLAIN.replace("x,y,z", "x,y,Y")), {}, "Rename one", on(PLAIN)),
    (
        on(rows("{},{},{}", "a,b")),
        RATE,
        "Give each column a heading",
        on(rows("{},{},{}", "a,b,c")),
    ),
    (on(PLAIN), {"--label-column": "gt"}, "position from 1", {"--label-column": "none"}),
    (on(PLAIN), {"--columns": ("w",)}, "from: x, y, z", {"--columns": ("z",)}),
    (on(PLAIN), {"--window": 9}, "a shorter --window", {"--window": 1}),
    ({"on/a.json": JSON_LINES}, RATE, "rename it to .jsonl", {"on/a.jsonl": JSON_LINES}),
    ({"on/a.dat": PLAIN}, {}, "rename it to .csv", on(PLAIN)),
    (
        {"on/a.mat": {"a_time": NOISE[:, 0], "b_time": NOISE[:, 1]}},
        RATE,
        "a word of its name",
        {"--columns": ("a",)},
    ),
    ({"on/a.mat": {"a": NOISE, "fs": 50, "rate": 9}}, {}, "several rates", RATE),
    (
        {"on/acc.csv": PLAIN, "on/gyro.csv": TURNS},
        {},
        "take1.tsv",
        {"on/take1.csv": PLAIN, "on/take1.tsv": TURNS},
    ),
    (
        {**on(PLAIN), "on/b.csv": MARKED.replace(",0\n", ",0.5\n")},
        {},
        "pick shared",
        {"--columns": ("x", "y")},
    ),
    (
        {"on.csv": PLAIN, "on1.csv": PLAIN},
        {},
        "as in on.1.csv",
        {"on.csv": PLAIN, "on.1.csv": PLAIN},
    ),
    ({"0.5hp.csv": PLAIN}, {}, "a subfolder that has its name", {"0.5hp/a.csv": PLAIN}),
    ({"a.csv": MARKED, "a.txt": ""}, {}, "name a column", {"--label-column": "gt"}),
    (
        {**TRACK, "b.csv": PLAIN},
        {},
        "beside it as b.txt",
        {**TRACK, "b.csv": PLAIN, "b.txt": "0\t2.4\toff\n"},
    ),
    ({**TRACK, "a.txt": "0\t2400\ton\n"}, {}, "give them in seconds", TRACK),
    (
        {"a.csv": PLAIN, "b.csv": "a.csv,on\n"},
        {},
        "headings file and label",
        {"a.csv": PLAIN, "b.csv": "file,label\na.csv,on\n"},
    ),
    (
        on(PLAIN),
        {"--group-by": "folder"},
        "as in `on/monday/`",
        {"on/monday/a.csv": PLAIN, "on/friday/a.csv": PLAIN},
    ),
    ({"on.csv": PLAIN}, {"--contexts": True}, "do without", {"--contexts": False}),
]


def prepared(folder, files, flags):
    """The inputs and the clips that `train` would get from these files and options."""
    shutil.rmtree(folder)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (savemat if name.endswith(".mat") else Path.write_text)(folder / name, content)
    given = {FIELDS.get(flag, flag[2:].replace("-", "_")): value for flag, value in flags.items()}
    own = {key: given.pop(key) for key in ("window_s", "unit") if key in given}
    options = TrainOptions(columns=given.get("columns", ()), **own)
    contexts = given.pop("contexts", False)
    takes = with_wanted_channels(read_folder(folder, ReadOptions(**given), contexts), options)
    inputs, hops = choose_inputs(takes, options)
    return inputs, clips_of(takes, inputs, hops)


@pytest.mark.parametrize(
    ("files", "flags", "words", "remedy"), REMEDIES, ids=[r[2] for r in REMEDIES]
)
def test_a_remedy_works(tmp_path, files, flags, words, remedy):
    with pytest.raises(PaciniError, match=re.escape(words)) as refusal:
        prepared(tmp_path, files, flags)
    if all(key.startswith("--") for key in remedy):
        assert all(flag in str(refusal.value) for flag in remedy)
        flags = flags | remedy
    else:
        files = remedy
    _, clips = prepared(tmp_path, files, flags)
    assert clips and not clips[0].passed_over


def test_every_option_that_reading_names_is_tried():
    sources = Path(pacini.recordings.__file__).parent.rglob("*.py")
    named = {flag for path in sources for flag in re.findall(r"--[a-z][a-z-]+", path.read_text())}
    tried = {key for _, flags, _, remedy in REMEDIES for key in (*flags, *remedy)}
    assert named - tried == {"--unit", "--events", "--json"}  # No refusal here names these.


@pytest.mark.parametrize("form", ["71,s{half},{},{},{};", "71,{},{},{},s{half}"])
def test_three_unnamed_axes_beside_a_label_are_an_accelerometers(tmp_path, form):
    position = str(form.split(",").index("s{half}") + 1)
    flags = {**RATE, "--label-column": position, "--unit": "mg", "--window": 1}
    (wanted,), (clip,) = prepared(tmp_path, {"a.txt": rows(form)}, flags)
    assert wire([wanted], find_board("pico"), None)[0].places == [0, 1, 2]
    assert np.array_equal(clip.counts[0][0], NOISE[: wanted.hop_frames])


@pytest.mark.parametrize("form", ["Sensor 1: {}, {}, {}", "1: {}, {}, {}", "A512.5,{},{}"])
def test_printed_axes_are_wired_in_order(tmp_path, form):
    flags = {**RATE, "--unit": "mg", "--window": 1}
    (wanted,), _ = prepared(tmp_path, on(rows(form)), flags)
    assert wire([wanted], find_board("pico"), None)[0].places == [0, 1, 2]


def test_too_many_classes_are_refused(tmp_path, pacini):
    (tmp_path / "a.csv").write_text(rows("{ms},{},{},{},{n}", "time (ms),x,y,z,label"))
    assert pacini("train", tmp_path, "-o", tmp_path / "m.pacini").refused("the limit is 100")
