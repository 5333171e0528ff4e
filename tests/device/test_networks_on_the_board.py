"""Models with a network, on the virtual board."""

from dataclasses import replace

import numpy as np
import pytest

from pacini import save
from pacini.compiler.bundle import build
from pacini.compiler.firmware import source_files
from pacini.compiler.model.source import Setup
from pacini.deploy.boards import find_board
from pacini.hosted import runner
from pacini_fw import selftest
from support import micropython
from support.happenings import GRAVITY, sound, stream, write
from support.networks import amid_chatter, pulses


def labels(outcome):
    return [result["label"] for result in outcome.lines]


@pytest.mark.slow
def test_words_amid_talk_are_the_hosts_and_a_new_one_can_be_taught(pacini, spotting_file, tmp_path):
    port = "--port", f"virtual:{tmp_path / 'board'}"
    talk = write(tmp_path / "data" / "up" / "talk.wav", amid_chatter(["up", "down", "up"])[0])
    assert "Self-test passed" in pacini("flash", spotting_file, *port).out
    found = pacini("verify", spotting_file, tmp_path / "data", *port, "--json").json
    assert found["windows"] >= 3 and not found["mismatches"]

    hisses = write(tmp_path / "hisses.wav", stream(sound, ["hiss"] * 3)[0])
    assert pacini("teach", "hush", *port, "--replay", hisses, "--json").json["examples"] == 3
    tour = write(tmp_path / "tour.wav", stream(sound, ["down", "hiss", "up"], 5)[0])
    assert labels(pacini("monitor", *port, "--replay", tour, "--json")) == ["down", "hush", "up"]
    heard = labels(pacini("monitor", *port, "--replay", talk, "--json"))
    assert list(filter(None, heard)) == ["up", "down", "up"]


def test_a_sound_that_is_taught_as_other_stops_firing(pacini, spotting, tmp_path):
    # This gate waits longer than the network would by itself, as that of a long word does.
    model, (own,) = spotting.model, spotting.model.frontend.streams
    own = own.model_copy(update={"gate": own.gate.model_copy(update={"quiet_hops": 50})})
    frontend = model.frontend.model_copy(update={"streams": (own,)})
    save(model.model_copy(update={"frontend": frontend}), tmp_path / "m.pacini")
    port = "--port", f"virtual:{tmp_path / 'board'}"
    replay = "--replay", write(tmp_path / "ups.wav", stream(sound, ["up"] * 3)[0]), "--json"
    assert pacini("flash", tmp_path / "m.pacini", *port).status == 0
    assert labels(pacini("monitor", *port, *replay)) == ["up"] * 3
    assert pacini("teach", "other", *port, *replay).json["examples"] == 3
    assert not any(labels(pacini("monitor", *port, *replay)))  # A near miss has no label.


def test_verify_compares_the_sounds_that_must_not_fire_too(pacini, spotting_file, tmp_path):
    write(tmp_path / "other" / "hums.wav", stream(sound, ["hum"] * 4)[0])
    found = pacini("verify", spotting_file, tmp_path, "--port", "virtual", "--json").json
    assert (found["windows"], found["mismatches"]) == (4, 0)


def test_states_are_the_hosts_and_a_strange_one_is_unknown_until_taught(pacini, pulsing, tmp_path):
    port, model_file = ("--port", f"virtual:{tmp_path / 'board'}"), tmp_path / "m.pacini"
    save(pulsing.model, model_file)
    fading = write(tmp_path / "data" / "fading" / "a.csv", pulses("fading", 8, 99))
    assert "Self-test passed" in pacini("flash", model_file, *port).out
    found = pacini("verify", model_file, tmp_path / "data", *port, "--json").json
    assert (found["windows"], found["mismatches"]) == (13, 0)

    hum = GRAVITY + np.sin(np.arange(1200)[:, None] / 3 + (0, 1, 2))
    hum = write(tmp_path / "hum.csv", hum + np.random.default_rng(0).normal(0, 0.02, hum.shape))
    assert set(labels(pacini("monitor", *port, "--replay", hum, "--json"))) == {None}
    assert pacini("teach", "hum", *port, "--replay", hum).status == 0
    assert set(labels(pacini("monitor", *port, "--replay", hum, "--json"))) == {"hum"}
    assert set(labels(pacini("monitor", *port, "--replay", fading, "--json"))) == {"fading"}


@pytest.fixture(params=["spotting", "pulsing"])
def with_network(request):
    return request.getfixturevalue(request.param).model


def test_the_form_that_circuitpython_gets_gives_the_same_integers(with_network, tmp_path):
    target = find_board("pico-circuitpython").target
    files = build(with_network, target, Setup(), False).files
    left_out = target.left_out | {"runtimes/courier", "runtimes/fast_line", "esp32_heap"}
    files |= source_files(replace(target, runtime="micropython", left_out=left_out))
    code = (
        "import pacini_fw, pacini_fw.selftest as test; print(test.checksum(pacini_fw.load('no')))"
    )
    on_host = selftest.checksum(runner.start(with_network))
    assert micropython.answer(code, micropython.install(files, tmp_path)) == on_host


def test_the_sample_loop_allocates_nothing(with_network, tmp_path):
    code = """
import micropython, pacini_fw
from array import array
pacini = pacini_fw.load('none')
counts = array('h', bytes(768))
pacini.feed_counts(counts)
def play():
    for step in range(120):
        for at in range(384):
            counts[at] = at * at * 79 % (30000 if 40 <= step < 55 else 9)
        pacini.feed_counts(counts)
for _ in range(2):
    micropython.heap_lock()
    play()
    micropython.heap_unlock()
    pacini.teach('noise', 3, False)
print(pacini.pipeline.streams[0].listener.net[2])
"""
    board = micropython.install(micropython.bundle(with_network).files, tmp_path)
    assert micropython.answer(code, board)
