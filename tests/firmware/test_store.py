"""The store of taught examples."""

from pathlib import Path

import pytest

import pacini_fw
from pacini_fw.teaching import records
from pacini_fw.teaching.media import MemoryMedium
from pacini_fw.teaching.store import Store, StoreError
from support import micropython

BASIS = [1, 2000, [200000, "x"]]


class Nvm(bytearray):
    """Counts the writes that would make CircuitPython erase its sector."""

    erases = 0

    def __setitem__(self, where, content):
        self.erases += any(byte != 0xFF for byte in self[where])
        super().__setitem__(where, content)


def filled(*labels, size=72):
    memory = Nvm(b"\xff" * 4096)
    store = Store(MemoryMedium(memory))
    for number, label in enumerate(labels):
        store.add(label, 1, BASIS, bytes([255 - number]) * size)
    return memory, store


def labels_in(memory):
    return [lesson.label for lesson in Store(MemoryMedium(memory)).lessons]


def test_power_cuts_and_a_full_disk_on_littlefs():
    folders = [
        str(Path(pacini_fw.__file__).parent.parent),
        str(Path(__file__).parent.parent / "board"),
    ]
    code = f"import sys; sys.path[:0] = {folders}; import power_cuts, run; run.run(power_cuts)"
    assert micropython.run(code) == "2 passed\n"


def test_any_damaged_byte_costs_only_its_own_lesson():
    memory, store = filled("a", "b", "c")
    middle = store.lessons[1]
    for at in range(middle.at, middle.at + middle.size):
        spoiled = bytearray(memory)
        spoiled[at] ^= 0x10
        assert labels_in(spoiled) == ["a", "c"]


def test_a_torn_append_is_passed_over_and_teaching_goes_on():
    memory, store = filled("a", "b")
    for lesson in store.lessons:
        for end in range(lesson.at, lesson.at + lesson.size):
            torn = memory[:end].ljust(4096, b"\xff")
            Store(MemoryMedium(torn)).add("next", 1, BASIS, bytes(72))
            assert labels_in(torn) == ["a"] * (lesson.label == "b") + ["next"]


def test_memory_is_erased_only_when_it_has_filled():
    memory, store = filled("a", "b", "c", size=1200)
    store.rename("a", "d")
    store.drop(store.lessons[-1:])
    assert memory.erases == 0
    store.add("e", 1, BASIS, bytes(1200))
    assert (memory.erases, labels_in(memory)) == (1, ["d", "b", "e"])
    with pytest.raises(StoreError, match="full"):
        store.add("f", 1, BASIS, bytes(1200))
    assert labels_in(memory) == ["d", "b", "e"]


def test_newer_records_and_other_programs_data_are_not_written_over(monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(records, "VERSION", 2)
        from_the_future, _ = filled("a")
    for memory, words in (
        (from_the_future, "newer"),
        (bytearray(b"mine".ljust(99, b"\xff")), "other"),
    ):
        before = bytes(memory)
        with pytest.raises(StoreError, match=words):
            Store(MemoryMedium(memory)).add("b", 1, BASIS, bytes(2))
        assert memory == before
