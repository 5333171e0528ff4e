"""The store of taught examples."""

from pathlib import Path

import pytest

import pacini_fw
from pacini_fw.teaching import records
from pacini_fw.teaching.files import FileMedium
from pacini_fw.teaching.media import MemoryMedium
from pacini_fw.teaching.store import Store, StoreError
from support import micropython

BASIS = [1, 2000, [200000, "x"]]


def opened(memory):
    return Store(MemoryMedium(memory)).load()


def filled(*labels):
    memory = bytearray(b"\xff" * 4096)
    store = opened(memory)
    for number, label in enumerate(labels):
        store.add(label, 1, BASIS, bytes([255 - number]) * 72)
    return memory, store


def labels_in(memory):
    return [lesson.label for lesson in opened(memory).lessons]


def test_power_cuts_and_a_full_disk_on_real_filesystems():
    folders = [
        str(Path(pacini_fw.__file__).parent.parent),
        str(Path(__file__).parent.parent / "board"),
    ]
    code = f"import sys; sys.path[:0] = {folders}; import power_cuts, run; run.run(power_cuts)"
    # Files that a cut left open on FAT complain as they are collected.
    assert micropython.run(code).splitlines()[-1] == "3 passed"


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
            opened(torn).add("next", 1, BASIS, bytes(72))
            assert labels_in(torn) == ["a"] * (lesson.label == "b") + ["next"]


def test_newer_records_and_other_programs_data_are_not_written_over():
    from_the_future = bytearray(records.pack(["new"], version=3).ljust(4096, b"\xff"))
    for memory, words in (
        (from_the_future, "newer"),
        (bytearray(b"mine".ljust(99, b"\xff")), "other"),
    ):
        before = bytes(memory)
        with pytest.raises(StoreError, match=words):
            opened(memory).add("b", 1, BASIS, bytes(2))
        assert memory == before


def test_a_store_that_was_not_read_is_not_changed():
    memory, _ = filled("a")
    for change in (lambda store: store.compact(), lambda store: store.drop([])):
        with pytest.raises(StoreError, match="no memory to read"):
            change(Store(MemoryMedium(memory)))
    assert labels_in(memory) == ["a"]


@pytest.mark.parametrize("in_file", [False, True])
def test_a_rewrite_that_would_not_fit_leaves_the_old_log(tmp_path, in_file):
    path = tmp_path / "examples.bin"
    medium = FileMedium(str(path)) if in_file else MemoryMedium(bytearray(b"\xff" * 256))
    medium.capacity = 256
    store = Store(medium).load()
    store.copied = True
    for _ in range(3):
        store.add("a", 1, [1], bytes(30))
    with pytest.raises(StoreError, match="full"):
        store.rename("a", "b" * 60)
    assert [lesson.label for lesson in store.lessons] == ["a"] * 3
    assert list(tmp_path.iterdir()) == [path] * in_file
