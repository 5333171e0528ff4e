"""A heap that is too small for everything, on the real interpreter."""

import base64
import json

import pytest

from pacini.hosted import runner
from pacini_fw.engine import Pacini
from pacini_fw.teaching.files import FileMedium
from support import micropython

RUN = """
import pacini_fw
try: pacini_fw.load('examples.bin').run()
except EOFError: pass
"""
# Samples come as from a sensor: a replay would need room for the commands too.
SENSE = """
import pacini_fw
from array import array
counts, pacini = array('h', bytes(2400)), pacini_fw.load('examples.bin')
pacini.pipeline.take(counts, 0, len(counts), 0)
print(pacini.poll().json())
try: pacini.run()
except EOFError: pass
"""
WINDOW = [f"data 0 {base64.b64encode(bytes(150)).decode()}\n"] * 16


@pytest.fixture(scope="module")
def files(model):
    return micropython.bundle(model.model_copy(update={"classifier": "forest"})).files


@pytest.fixture
def board(files, tmp_path):
    return micropython.install(files, tmp_path)


def converse(board, heap_kb, *lines):
    said = micropython.run(RUN, board, "".join(["replay on\n", *lines, "status\n"]), heap_kb)
    return [json.loads(line) for line in said.splitlines()]


def teach_singly(model, board, count):
    pacini = Pacini(runner.tables_of(model), FileMedium(str(board / "examples.bin")))
    for number in range(count):
        pacini.teacher.add(f"taught class {number % 50}", 1, bytes([number % 200]) * 66)


@pytest.fixture(scope="module")
def least_kb(model, files, tmp_path_factory):
    """The smallest heap in which it classifies a replay, with teaching loaded too."""
    board = micropython.install(files, tmp_path_factory.mktemp("bare"))
    teach_singly(model, board, 1)
    for heap_kb in range(60, 400, 5):
        try:
            messages = converse(board, heap_kb, *WINDOW)
            if any("t" in message for message in messages):
                return heap_kb
        except AssertionError:
            continue
    raise AssertionError("it never ran")


def test_it_classifies_at_boot_whatever_else_does_not_fit(model, board, least_kb):
    teach_singly(model, board, 300)
    stored, outcomes, left_out = (board / "examples.bin").read_bytes(), set(), []
    for heap_kb in (heaps := range(least_kb, least_kb + 130, 3)):
        said = micropython.run(SENSE, board, "status\n" * 2, heap_kb)
        messages = [json.loads(line) for line in said.splitlines()]
        events = [m["problem"] for m in messages if m.get("event") == "out of memory"]
        assert [m["best"] for m in messages if "t" in m] != [], heap_kb
        has_forest = not any("forest" in problem for problem in events)
        has_all = len(events) == (not has_forest)
        outcomes.add((has_forest, has_all))
        # A status with 50 classes is long, and a heap may have no room for it in one piece.
        if "classifier" in (status := messages[-1]):
            assert (status["classifier"] == "forest", status["left_out"] == 0) == (
                has_forest,
                has_all,
            )
            left_out.append(status["left_out"])
    assert outcomes == {(False, False), (True, False), (True, True)}
    assert len(left_out) >= 0.75 * len(heaps) and None in left_out and any(left_out)
    assert (board / "examples.bin").read_bytes() == stored


@pytest.mark.parametrize("fewest", [60, 180])
def test_it_holds_the_capacity_that_it_reports_and_refuses_more(model, board, least_kb, fewest):
    teach_singly(model, board, 1)  # so that teaching is loaded at the start, as it will be later
    for heap_kb in range(least_kb + 10, least_kb + 260, 5):
        # The heap lies a little otherwise each time.
        if (roughly := converse(board, heap_kb)[-1].get("capacity", 0)) >= fewest:
            break
    assert fewest <= roughly < 280
    teach_singly(model, board, roughly - 21)
    lessons = [line for n in range(40) for line in (f'teach "last {n % 9}" 1\n', *WINDOW)]
    _, _, first, *messages, status = converse(board, heap_kb, "status\n", *lessons)
    capacity = first["capacity"]
    assert {m["error"] for m in messages if "error" in m} == {
        f"the store is full at {capacity} examples; forget some"
    }
    assert (sum(status["taught"].values()), status["memory_errors"]) == (capacity, 0)
    assert converse(board, heap_kb)[-1]["left_out"] == 0


def test_a_first_teaching_in_a_tight_heap_does_not_fix_the_capacity(board):
    program = """
import gc, pacini_fw
pacini = pacini_fw.load('examples.bin')
pacini.set_smoothing(0)
import pacini_fw.teaching
gc.collect()
hoard = [bytearray(1000) for _ in range((gc.mem_free() - 30_000) // 1060)]
try: pacini.teach('more')
except ValueError: print('refused')
hoard.clear()
pacini.teach('more')
print(pacini.status()['capacity'])
"""
    assert micropython.run(program, board, heap_kb=600).split() == ["refused", "300"]


@pytest.mark.parametrize(
    ("first", "refusal"),
    [("", "for teaching"), ("pacini.teacher", "for more examples; forget some")],
)
def test_a_program_that_fills_the_heap_gets_a_refusal_and_its_results_later(board, first, refusal):
    program = f"""
import pacini_fw
from array import array
pacini, counts, hoard = pacini_fw.load('examples.bin'), array('h', bytes(2400)), None
pacini.feed_counts(counts)
{first}
def fill(size):
    global hoard
    try:
        while True: hoard = (hoard, bytearray(size))
    except MemoryError: pass
def main():
    global hoard
    fill(1500)
    try: pacini.teach('more')
    except ValueError as error: print(error)
    for size in (300, 30, 0): fill(size)
    pacini.feed_counts(counts)
    starved = pacini.poll()
    hoard = None
    print(starved, pacini.memory_errors, [pacini.poll().t_ms for _ in range(5)])
main()
"""
    assert micropython.run(program, board, heap_kb=400).splitlines() == [
        f"there is no memory {refusal}",
        "None 1 [2000, 2500, 3000, 3500, 4000]",
    ]


def test_the_status_loads_no_teacher_and_the_commands_leave_when_they_are_done(board):
    program = """
import sys, pacini_fw
from pacini_fw.engine import Console
pacini = pacini_fw.load('examples.bin')
console = Console(pacini)
while not console.answerer or console.terminal.unsent:
    console.turn()
console.terminal.wait_for_input = lambda _: False
for ago_ms in (0, 11_000):
    console.terminal.heard_at -= ago_ms
    console.turn()
    print([name in sys.modules for name in ('pacini_fw.commands', 'pacini_fw.teaching')])
"""
    *_, answer, during, after = micropython.run(program, board, "status\n").splitlines()
    assert json.loads(answer)["capacity"] == 300
    assert (during, after) == ("[True, False]", "[False, False]")
