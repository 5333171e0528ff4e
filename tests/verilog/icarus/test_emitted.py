"""The emitted Verilog under Icarus: `make test-verilog`."""

import shutil
import subprocess
from dataclasses import replace

import pytest
from vcd.reader import TokenKind, tokenize

from pacini.model import modelfile
from pacini.model.frontend import Channel
from pacini.verilog.design import Setting, designs_of
from pacini.verilog.export import export, write_all
from pacini.verilog.sources import sources
from pacini_fw.kernels.filters import KEEP_ALL


@pytest.fixture(scope="module", autouse=True)
def icarus():
    if not shutil.which("iverilog"):
        pytest.fail("Icarus Verilog is missing. On Debian: apt install iverilog", pytrace=False)


def run_bench(folder, *arguments, name="pacini_bank"):
    subprocess.run(["iverilog", f"{name}.v", f"{name}_bench.v"], cwd=folder, check=True)
    return subprocess.run(["vvp", "a.out", *arguments], cwd=folder, capture_output=True, text=True)


def passed(run, sums):
    return run.returncode == 0 and f"PASS: {sums} sums" in run.stdout


@pytest.mark.parametrize(
    ("signal", "hop_frames", "hops", "channels"),
    [
        ("real", 80, 10, 2),
        (11, 16, 200, 1),
        (12, 100, 30, 1),
        (13, 1, 300, 1),
        (14, 2000, 3, 1),
        (15, 17, 12, 7),  # C takes two words
    ],
)
def test_sums_equal_the_firmwares(trial, tmp_path, signal, hop_frames, hops, channels):
    design, counts, settings = trial(signal, hop_frames, hops, channels)
    write_all(sources("pacini_bank", design, counts, settings), tmp_path)
    assert passed(run_bench(tmp_path), hops * len(design.modules))


def test_the_exported_bench_passes_and_can_fail(pacini, small_file, fan, tmp_path):
    done = pacini("export", small_file, "--verilog", "-o", tmp_path, "--vectors", fan / "tour.csv")
    advice = done.out.splitlines()[-1]
    assert passed(subprocess.run(advice, shell=True, capture_output=True, text=True), 30)

    sums = tmp_path / "pacini_bank_sums.hex"
    mark, first, *rest = sums.read_text().splitlines(keepends=True)
    sums.write_text("".join([mark, f"{int(first[:8], 16) ^ 1:08x}{first[8:]}", *rest]))
    spoiled = run_bench(tmp_path)
    assert spoiled.returncode
    assert "FAIL: 1 words differ" in spoiled.stdout
    sums.unlink()
    assert "FAIL: the vectors are missing" in run_bench(tmp_path).stdout


def test_each_sensor_has_a_bank_and_names_stay_text(small_file, tmp_path):
    (design,) = designs_of(modelfile.load(small_file))
    awkward = Channel(name='x\nendmodule */ `define "\\', unit="µ\r(* m/s² *)"), Channel(name="z")
    for name in export([design, replace(design, channels=awkward)], None, tmp_path):
        assert passed(run_bench(tmp_path, name=name), 30)
    assert '"x\\nendmodule' in (tmp_path / "pacini_bank2.v").read_text(encoding="ascii")


def test_no_net_moves_behind_the_ports_of_a_module_that_is_off(trial, tmp_path):
    design, counts, _ = trial("real", 40, 5, keeps=(KEEP_ALL, 61662))
    settings = [Setting.at_reset(design)] + [Setting((True, False, True, True))] * 4
    write_all(sources("pacini_bank", design, counts, settings), tmp_path)
    assert passed(run_bench(tmp_path, "+waves"), 20)

    scope, nets, hops, moved = None, {}, 0, {}
    with (tmp_path / "dump.vcd").open("rb") as waves:
        for token in tokenize(waves):
            if token.kind is TokenKind.SCOPE:
                scope = token.scope.ident
            elif token.kind is TokenKind.VAR:
                nets.setdefault(token.var.id_code, []).append((scope, token.var.reference))
            elif token.kind in (TokenKind.CHANGE_SCALAR, TokenKind.CHANGE_VECTOR):
                code = token.data.id_code
                hops += ("bank", "done") in nets[code] and token.data.value == "1"
                if hops >= 2:
                    moved[code] = moved.get(code, 0) + 1

    def busy(module):
        """Its nets that change more often than to mark the ends of hops."""
        often = (code for code, changes in moved.items() if changes > 2 * len(counts))
        return {name for code in often for of, name in nets[code] if of == module}

    assert {"h", "power", "heard"} <= busy("channel0_band0")
    assert {name.lstrip("\\").partition(".")[0] for name in busy("channel0_band1")} == {
        "clk",
        "beat",
    }
