"""What commit 576cba4 stored, from generated signals, still opens whole."""

import json
import shutil

import pytest

from pacini.model import examples, modelfile
from pacini_fw.teaching.media import PAGE_BYTES
from pacini_fw.teaching.nvm import nvm_medium
from pacini_fw.teaching.store import Store

FOLDER = "stored/576cba4"


@pytest.mark.parametrize(
    ("name", "recording", "fingerprint"),
    [
        ("states", "fan", "01409ece5331"),
        ("alarm", "fan", "cc6cf9059bd7"),
        ("events", "gestures", "d86f0c61a2f1"),
    ],
)
def test_a_model_keeps_its_fingerprint_and_results(
    pacini, stored, tmp_path, name, recording, fingerprint
):
    path = stored / f"{name}.pacini"
    modelfile.save(modelfile.load(path), tmp_path / "again.pacini")
    assert modelfile.load(path).fingerprint() == fingerprint
    assert modelfile.load(tmp_path / "again.pacini").fingerprint() == fingerprint
    then = [json.loads(line) for line in path.with_suffix(".jsonl").read_text().splitlines()]
    now = pacini("predict", path, stored / f"{recording}.csv", "--json").lines
    assert [{key: result[key] for key in then[0]} for result in now] == then


@pytest.fixture(params=["the old board", "a new board"])
def board_with(request, pacini, stored, tmp_path):
    """Flashes the board that stored the examples, or a new one that is then given their file."""

    def flashed(image, lessons, *model):
        port = ("--port", f"virtual:{tmp_path}")
        if request.param == "the old board":
            shutil.copy(stored / image, tmp_path / "flash.img")
        assert pacini("flash", *model, *port).status == 0
        if request.param == "a new board":
            assert pacini("examples", "push", stored / lessons, *port).status == 0
        assert pacini("examples", "pull", tmp_path / "pulled.json", *port).status == 0
        assert examples.load(tmp_path / "pulled.json") == examples.load(stored / lessons)
        return port

    return flashed


def test_a_taught_gesture_is_still_recognised(pacini, stored, board_with):
    port = board_with("taught.img", "events.json", stored / "events.pacini")
    results = pacini("monitor", *port, "--replay", stored / "lifts.csv", "--json").lines
    assert [result["label"] for result in results] == ["lift"] * 4


def test_a_learned_state_is_still_healthy_and_a_fault_still_an_alarm(pacini, stored, board_with):
    port = board_with("learned.img", "learned.json")
    results = pacini("monitor", *port, "--replay", stored / "fan.csv", "--json").lines
    assert (results[2]["label"], results[2]["alarm"]) == ("healthy", False)
    assert results[-1]["alarm"]


@pytest.fixture
def pages(stored):
    """An nRF52840's memory. It was given both files' lessons, and then `lift` was renamed.

    So the second page has the third turn, and the first page still has the second.
    """
    return bytearray((stored / "nrf52840.bin").read_bytes())


def test_the_later_of_an_nrf52840s_pages_is_read(stored, pages):
    lessons = examples.load(stored / "events.json") + examples.load(stored / "learned.json")
    assert examples.lessons_in(bytes(pages)) == examples.renamed(lessons, {"lift": "raise"})
    pages[PAGE_BYTES + 100] ^= 1
    assert examples.lessons_in(bytes(pages)) == lessons


def test_an_nrf52840_goes_on_from_those_pages_without_writing_over_the_later(pages):
    later = pages[PAGE_BYTES:]
    Store(nvm_medium(pages, "nRF52840")).load().rename("raise", "up")
    assert [one.label for one in examples.lessons_in(bytes(pages))] == ["up", "healthy"]
    assert pages[PAGE_BYTES:] == later
