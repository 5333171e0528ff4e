"""Labels that lie in files of their own. label_forms/ has a small file of each form."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile

from pacini.errors import PaciniError
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions

FORMS = Path(__file__).with_name("label_forms")
HALVES = ((0, 0.5, "hum"), (0.5, 1, "whine"))
STRETCHES = (
    "yard.txt",
    "yard.csv",
    "yard-labels-ms.tsv",
    "yard_annotations.csv",
    "yard.Table.1.selections.txt",
    "labels.csv",
    "metadata.tsv",
    "structured_labels.labels",
)
OTHER_TOOLS = {
    "yard.TextGrid": "Praat",
    "project-1.json": "Label Studio",
    "Export.dcli": "SensiML",
    "yard_regions.csv": "Sonic Visualiser",
}
CLIPS = ("clips_by_category.csv", "clips_cut_from_others.csv")
OF_NO_USE = ("metadata.csv", "sources.csv")


@pytest.fixture
def lay_out(tmp_path):
    """Write a second of sound for each .wav file, and the form of its name for any other."""

    def lay_out(*names):
        for path in (tmp_path / name for name in names):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".wav":
                soundfile.write(path, np.zeros(8000), 8000)
            else:
                shutil.copy(FORMS / path.name, path)
        return tmp_path

    return lay_out


def read(folder, **options):
    return read_folder(folder, ReadOptions(**options))


def labels(takes):
    return [span.label for take in takes for span in take.spans]


def test_every_file_is_tried():
    assert {path.name for path in FORMS.iterdir()} == {*STRETCHES, *OTHER_TOOLS, *CLIPS, *OF_NO_USE}


@pytest.mark.parametrize("name", STRETCHES)
def test_stretches_are_read_and_shown(lay_out, pacini, name):
    folder = lay_out("yard.wav", name)
    (take,) = read(folder)
    assert take.spans == HALVES and not take.passed_over
    shown = pacini("inspect", folder / "yard.wav", "--json").json
    assert shown["labels"] == {"hum": 0.5, "whine": 0.5}
    assert pacini("inspect", folder / name).refused("holds labels")


def test_stretches_may_be_in_a_workbook_or_in_a_folder_of_their_own(lay_out):
    folder = lay_out("audio/yard.wav", "notes/yard_annotations.csv")
    assert read(folder)[0].spans == HALVES
    table = folder / "notes" / "yard_annotations.csv"
    pd.read_csv(table).to_excel(table.with_suffix(".xlsx"), index=False, startrow=1)
    table.unlink()
    assert read(folder)[0].spans == HALVES


@pytest.mark.parametrize("name", OTHER_TOOLS)
@pytest.mark.parametrize("place", ["", "monday/"])
def test_other_tools_labels_are_refused_until_they_are_converted(lay_out, name, place):
    with pytest.raises(PaciniError, match=f"{OTHER_TOOLS[name]}.* start, end and label"):
        read(lay_out(f"{place}yard.wav", place + name))
    assert read(lay_out(f"{place}yard_annotations.csv"))[0].spans == HALVES


@pytest.mark.parametrize("name", CLIPS)
@pytest.mark.parametrize(
    ("clip", "table", "data"),
    [
        ("{n}.wav", "", ""),
        ("audio/{n}.wav", "meta/", ""),
        ("fold{fold}/{n}.wav", "", ""),
        ("audio/fold{fold}/{n}.wav", "metadata/", "audio"),
    ],
)
def test_a_table_gives_clips_their_classes_and_folds(lay_out, name, clip, table, data):
    folder = lay_out(*(clip.format(n=n, fold=n // 2 + 1) for n in range(4)), table + name)
    (folder / "tools").mkdir()
    takes = read(folder / data)
    assert [take.spans for take in takes] == [((0, np.inf, "hum"),), ((0, np.inf, "whine"),)] * 2
    assert [take.group for take in takes] == ["fold 1", "fold 1", "fold 2", "fold 2"]
    assert not any(take.group for take in read(folder / data, group_by="file"))


def test_a_clip_that_the_table_lacks_is_not_named_after_its_folder(lay_out):
    takes = read(lay_out("audio/0.wav", "audio/1.wav", "audio/9.wav", CLIPS[0]))
    assert labels(takes) == ["hum", "whine"]
    assert {file.path.name for file in takes[0].passed_over} == {"9.wav", CLIPS[0]}


@pytest.mark.parametrize("name", OF_NO_USE)
def test_a_list_that_adds_nothing_leaves_the_folders_as_classes(lay_out, name):
    assert labels(read(lay_out("on/a.wav", "off/b.wav", f"on/{name}"))) == ["off", "on"]


def test_notes_on_a_recording_leave_its_folder_as_the_class(lay_out):
    folder = lay_out("on/a.wav")
    (folder / "on" / "a.json").write_text('{"file": "a.wav", "start": "10:05", "label": "on"}')
    assert labels(read(folder)) == ["on"]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("labels.csv", "start,end,label\n0,1,on\n", "which of the recordings"),
        ("yard_2.csv", "start,end,label\n0,1,on\n", "which of the recordings"),
        ("yard_labels.csv", "when,what\n0,on\n", "headings start, end and label"),
        ("list.csv", "yard.wav,on\nshed.wav,off\n", "headings file and label"),
        ("yard.json", '[{"start": 0, "end": 1, "label": "on"}]', "headings start, end"),
        ("yard.labels.xml", "<on/>", "headings start, end and label"),
        ("yard.csv", "start,end,label\n0,1,on\n1,soon,off\n", "line 3: end holds 'soon'"),
        ("yard.csv", "start,end,label\n0,0,5,on\n", "line 2 has more cells"),
        ("yard.csv", "start,end,label\n1,0,on\n", "line 2: it ends before"),
        ("yard.csv", "start,end,who,what\n0,1,ann,on\n", "could be in who or what"),
        ("list.csv", "file,start,end,who\nyard.wav,0,1,ann\n", "headings file and label"),
        ("list.csv", "id,label\nyard,on\nshed,off\n", "headings file and label"),
        ("shed.csv", "start,end,label\n0,900,on\n", "milliseconds"),
        ("list.csv", "file,label\nyard.wav,on\nshed.wav,on\nyard.wav,off\n", "two labels"),
    ],
)
def test_names_of_files_never_replace_labels_that_were_not_read(lay_out, name, text, words):
    folder = lay_out("yard.wav", "shed.wav")
    (folder / name).write_text(text)
    with pytest.raises(PaciniError, match=words):
        read(folder)


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("Start logging,press stop,ok\n", "{a},{b},{a}"),
        ("Start,End,Name\n10:00,10:05,fan\nx,y,z\n", "{a},{b},{a}"),
        ("file,ch1,ch2,label\n", "a.csv,{a},{b},on"),
        ("", "{n}.5,9{a}0,on"),
        ("time from start,drive end,fan end,label\n", "{n},{a},{b},on"),
        ("start_time,end_time,ch1,label\n", "0.{n:02},0.{n:02}9,{a},on"),
        ("audio,label\n", "0.{n}{a},on"),
        ("profile,ch1,class\n", "-{n}{a},{b},on"),
    ],
)
def test_a_recording_is_not_taken_for_labels(tmp_path, head, row):
    rows = (row.format(n=n, a=n % 7, b=n % 5) for n in range(50))
    (tmp_path / "on.csv").write_text(head + "\n".join(rows) + "\n")
    assert labels(read(tmp_path, rate_hz=50)) == ["on"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("metadata.csv", "file,start,end,operator\na.wav,10:00,10:05,ann\n"),
        ("metadata.csv", "file,annotator,target_rpm,events\na.wav,ann,900,3\nb.wav,bo,900,4\n"),
        ("metadata.csv", "file,label\na.wav,\nb.wav,\n"),
        ("metadata.csv", "file,label\na.wav,On\n"),
        ("labels.csv", "id,label\n0,on\n1,off\n"),
        ("on/a.csv", "start,end,comment\n0,0.5,a door slams\n"),
        ("on/a_old.txt", "0\t0.5\thum\n"),
        ("on/a.log", "14:02:00 wrote a block\n" * 20),
    ],
)
def test_a_file_that_holds_no_labels_changes_no_class(lay_out, name, text):
    folder = lay_out("on/a.wav", "off/b.wav")
    (folder / name).write_text(text)
    assert [label.lower() for label in labels(read(folder))] == ["off", "on"]


def test_a_readme_may_name_the_recordings(lay_out):
    folder = lay_out("on.wav", "off.wav")
    (folder / "README.txt").write_text("on.wav is loud\noff.wav is quiet\n")
    assert labels(read(folder)) == ["off", "on"]


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("start,end,annotator,label", "{0},{1},ann,{2}"),
        ("start,end,category,label", "{0},{1},machine,{2}"),
        ("start,end,notes,fault", "{0},{1},loud,{2}"),
        ("start,end,operator name,state", "{0},{1},ann,{2}"),
        ("start_frame,end_frame,start,end,label", "0,25,{0},{1},{2}"),
    ],
)
def test_other_columns_are_not_taken_for_labels_or_times(lay_out, head, row):
    folder = lay_out("yard.wav")
    (folder / "yard.csv").write_text("\n".join([head, *(row.format(*half) for half in HALVES)]))
    assert read(folder)[0].spans == HALVES


def test_a_track_labels_the_recording_beside_it_whatever_the_folders_are_named(lay_out):
    names = (f"train/{place}/yard.{kind}" for place in ("bus", "train") for kind in ("wav", "txt"))
    takes = read_folder(lay_out(*names) / "train", ReadOptions(), contexts=True)
    assert [(take.context, take.spans) for take in takes] == [("bus", HALVES), ("train", HALVES)]


def test_a_track_that_lost_its_recording_labels_no_namesake_in_another_class(lay_out):
    takes = read_folder(lay_out("off/yard.wav", "on/shed.wav", "on/yard.txt"), ReadOptions())
    assert [span.label for take in takes for span in take.spans] == ["off", "on"]
