"""Each documented member, on the joined firmware and on its modules as they are written."""

import re
from pathlib import Path

import pytest

from pacini.deploy.blank import blank_for_events, blank_model
from pacini.deploy.wiring import native_input
from support import micropython

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "firmware.md"
# The firmware leaves out what a model cannot use, and loads other parts only at their first use.
CALLS = """
feed(shake(600, 1)); poll(); last; nap_ms; labels; alarm; status()
teach("a", 1); feed(knock * 3); poll(); labels; feed(knock); poll(); rename("a", "b"); labels
set_sensitivity(2); set_smoothing(2); set_context(None); set_context("street"); set_stride(2)
set_regulation(True); feed(knock); poll(); set_regulation(False); set_band(2, False)
set_classifier("forest"); set_classifier("tree"); feed_counts(array("h", range(2400))); last
set_classifier("knn"); undo(); forget(None); listen(True); rest(); reset()
learn(600); feed(shake(6000, 1)); poll(); watching().set_after(1); watching().stop_learning()
poll(); feed(shake(1200, 9)); poll(); alarm; status(); events
"""
PROGRAM = """
import json, math, pacini_fw
from array import array
def shake(frames, level): return [level * math.sin(at * at * 0.37) for at in range(3 * frames)]
knock = shake(300, 0) + shake(60, 900) + shake(300, 0)
pacini, seen = pacini_fw.load("examples.bin"), {}
for number, call in enumerate(calls):
    try:
        found = eval("pacini." + call)
    except ValueError as error:
        found = "refused: %s" % error
    if call == "status()":
        del found["kernel"], found["journal"]  # The journal has the time of day.
    seen[f"{number} {call}"] = json.loads(found.json()) if hasattr(found, "json") else found
print(json.dumps([seen, dir(pacini)]))
"""


@pytest.fixture(params=["model", "eco_model", "wand", "blank", "blank for events"])
def each_model(request):
    sensor = native_input("lis3dh", 200, 0.5)
    if request.param.startswith("blank"):
        return blank_model([sensor], 4) if request.param == "blank" else blank_for_events(sensor)
    return request.getfixturevalue(request.param)


def documented():
    table = MANUAL.read_text(encoding="utf-8").partition("| Member |")[2].partition("\n\n")[0]
    cells = (row.split("|")[1] for row in table.splitlines()[2:])
    return {name for cell in cells for name in re.findall(r"`(\w+)[(`]", cell)}


def test_they_do_the_same(each_model, tmp_path):
    joined = micropython.install(micropython.bundle(each_model).files, tmp_path / "joined")
    calls = [call for line in CALLS.strip().splitlines() for call in line.split("; ")]
    program = f"calls = {calls}{PROGRAM}"
    seen, members = micropython.answer(program, joined)
    as_written, _ = micropython.answer(program, micropython.as_source(each_model, tmp_path))
    assert seen == as_written
    assert {"poll", "run"} < documented() <= set(members)
    assert seen["10 labels"] == [*each_model.labels, "a"]
