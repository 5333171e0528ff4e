"""`flash`, when the faster code is at fault on the board."""

from dataclasses import replace
from functools import partial

import pytest

from pacini.compiler import bundle
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.device.checks import CodeError
from pacini.device.fallback import Fallback
from pacini.device.link import Link
from pacini.device.ports import connect, stopped
from pacini.errors import PaciniError
from pacini.model import modelfile
from support import micropython

native = pytest.mark.skipif(not micropython.target().architecture, reason="no viper on this host")


def spoil(monkeypatch, module, is_spoiled, tail):
    """Adds code to the end of a generated module."""
    loadable = bundle.loadable

    def spoiled(name, source, target):
        return loadable(name, source + tail * (name == module and is_spoiled(source)), target)

    monkeypatch.setattr(bundle, "loadable", spoiled)


@native
def test_a_viper_forest_that_finds_no_memory_at_start_up_becomes_bytecode(
    pacini, model, tmp_path, monkeypatch
):
    once = "\nimport pacini_fw as p\nif not hasattr(p, 'tried'): p.tried = 1; bytearray(1 << 24)"
    spoil(monkeypatch, "model_forest", lambda source: "viper" in source, once)
    modelfile.save(model.model_copy(update={"classifier": "forest"}), tmp_path / "forest.pacini")
    done = pacini("flash", tmp_path / "forest.pacini", "--port", "virtual", "--json")
    assert (done.json["kernel"], done.json["forest"]) == ("viper", "bytecode")
    assert "with a viper forest did not fit the board's memory" in done.err


@native
def test_an_active_tree_passes_the_self_test_beside_a_bytecode_forest(
    pacini, model, tmp_path, monkeypatch
):
    spoil(monkeypatch, "model_forest", lambda source: "viper" in source, "\nbytearray(1 << 24)")
    modelfile.save(model.model_copy(update={"classifier": "tree"}), tmp_path / "tree.pacini")
    done = pacini("flash", tmp_path / "tree.pacini", "--port", "virtual", "--json")
    assert (done.json["kernel"], done.json["forest"]) == ("viper", "bytecode")


@native
@pytest.mark.slow
def test_native_code_that_computes_wrongly_becomes_bytecode(
    pacini, model, model_file, tmp_path, monkeypatch
):
    wrong = micropython.spoiling("project")
    spoil(monkeypatch, "model_trees", lambda source: "viper" in source, wrong)
    done = pacini("flash", model_file, "--port", f"virtual:{tmp_path}")
    assert "Fell back to the portable kernel in bytecode, since the viper kernel" in done.out
    assert "failed the self-test" in done.out
    with connect(f"virtual:{tmp_path}") as transport:
        status = Link(transport.serial).greet()
    assert (status["model"], status["kernel"]) == (model.fingerprint(), "portable")


def test_a_program_that_loads_but_does_not_start_leaves_the_old_one_running(
    pacini, model, model_file, eco_file, tmp_path, monkeypatch
):
    port = "--port", f"virtual:{tmp_path}"
    pacini("flash", model_file, *port)
    ending = "\nfrom pacini_fw.engine import Console\nConsole.run = lambda _: bytearray(1 << 24)"
    spoil(monkeypatch, "model", lambda _: True, ending)
    assert pacini("flash", eco_file, *port).refused("does not fit")
    with connect(port[1]) as transport:
        assert Link(transport.serial).greet()["model"] == model.fingerprint()


NEEDY = """
import gc
from pacini_fw.engine import Console
def run(console, usual=Console.run):
    gc.collect()
    free = gc.mem_free()
    with open('/free', 'w') as file: file.write(str(free))
    if free < %d: raise MemoryError
    usual(console)
Console.run = run
"""


@pytest.mark.slow
def test_a_program_that_would_start_with_nothing_to_spare_does_not_pass(
    pacini, model_file, tmp_path, monkeypatch
):
    def flash(needed_bytes):
        with monkeypatch.context() as patch:
            spoil(patch, "model", lambda _: True, NEEDY % needed_bytes)
            done = pacini("flash", model_file, "--port", f"virtual:{tmp_path}")
        return done.out + done.err

    assert "not fit" not in flash(0)
    with stopped(f"virtual:{tmp_path}") as repl:
        free_after_a_restart = repl.value("int(open('/free').read())")
    assert "not fit the board's memory" in flash(free_after_a_restart - 2000)


def plan_for(model, board, **changes):
    board = find_board(board).model_copy(update=changes)
    return Fallback(partial(deploy, model, board, DeployOptions(sensor="none")), board.target)


def test_the_order_of_the_steps_down(model):
    plan, steps = plan_for(model, "pico2"), []
    with pytest.raises(PaciniError, match=r"It failed\. Slower code did no better"):
        while True:
            steps.append(
                (plan.deployment.bundle.target.kernel, plan.deployment.bundle.viper_forest)
            )
            plan.step_down(CodeError("failed", "It failed."))
    either_forest = [(kernel, viper) for kernel in ("thumb", "viper") for viper in (True, False)]
    assert steps == [*either_forest, ("portable", False)]


def test_code_that_could_not_keep_up_is_no_fallback(model):
    plan = plan_for(model, "esp32", clock_mhz=15, native_kb=1, radio_kb=0)
    with pytest.raises(PaciniError, match="portable kernel would not fit or keep up"):
        plan.step_down(CodeError("failed", "It failed."))


def test_kernels_that_are_expected_not_to_fit_are_not_tried(model):
    on_the_heap = {"native_kb": None, "radio_kb": 0}  # as on a RISC-V board
    roomy = plan_for(model, "esp32", heap_kb=1000, **on_the_heap)
    viper_kb = roomy.deployment.footprint.most_ram_bytes // 1000
    plan = plan_for(model, "esp32", heap_kb=viper_kb + 14, **on_the_heap)
    assert plan.deployment.bundle.target.kernel == "portable"
    assert "the viper kernel would not fit" in plan.news()[0]


@pytest.mark.parametrize(("version", "is_named"), [((1, 23, 0), True), ((1, 27, 0), False)])
def test_an_old_esp32_is_told_which_runtime_has_room_for_viper(model, version, is_named):
    board = find_board("esp32")
    target = replace(board.target, platform="esp32", version=version, viper_forest=False)
    plan = Fallback(partial(deploy, model, board, DeployOptions(sensor="none")), target)
    assert plan.news() == []
    plan.step_down(CodeError("did not fit", "It did not fit."))
    assert ("MicroPython 1.27 has room for viper" in plan.news()[0]) == is_named
