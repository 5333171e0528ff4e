"""The Thumb build of the kernels against the portable one, on an emulated Cortex-M0+ and M33."""

from array import array
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacini.compiler.kernels import portable_kernels
from pacini.compiler.kernels.thumb import link
from pacini.hosted import runner
from pacini_fw import selftest
from pacini_fw.features.stream import Stream
from pacini_fw.kernels import convert
from support.cores import CortexM0, CortexM33
from support.scenarios import PLAY, scenario


@pytest.fixture(scope="module", params=[CortexM0, CortexM33])
def core(request):
    return request.param().load(link.linked(*portable_kernels()))


def run_on(core, monkeypatch):
    for module in portable_kernels():
        short = module.__name__.rpartition(".")[2]
        for name in [name for name in vars(module) if f"{short}.{name}" in core.selectors]:
            monkeypatch.setattr(module, name, partial(core.call, f"{short}.{name}"))


@pytest.mark.parametrize("seed", range(16))
def test_every_sum_equals_the_hosts(core, seed, monkeypatch):
    on_host = {"Stream": Stream, "scenarios": [scenario(seed, frames=400, most_bands=9)]}
    on_core = dict(on_host)
    exec(PLAY, on_host)
    run_on(core, monkeypatch)
    exec(PLAY, on_core)
    assert on_core["seen"] == on_host["seen"]


@pytest.mark.parametrize("trained", ["model", "pulsing"])
def test_so_do_the_classifiers(core, trained, request, monkeypatch):
    found = request.getfixturevalue(trained)
    pacini = runner.start(getattr(found, "model", found))
    on_host = selftest.checksum(pacini)
    run_on(core, monkeypatch)
    assert selftest.checksum(pacini) == on_host


@given(st.integers(-(2**30), 2**30 - 1), st.integers(1, 2**20))
def test_division_floors(core, dividend, divisor):
    assert core.call("division.divide", dividend, divisor) == dividend // divisor


@given(st.lists(st.integers(-32768, 32767), min_size=24, max_size=24), st.integers(1, 2**14))
def test_conversion(core, raw, gain):
    plan = array("i", (3, 0xFFFF, 0, 6, 512, 2, 0, 2, gain, 7, 0, 8, 0))
    ours, theirs = array("h", [0] * 16), array("h", [0] * 16)
    clipped = core.call("convert.convert", array("h", raw), 0, 8, plan, ours)
    assert (clipped, ours) == (convert.convert(array("h", raw), 0, 8, plan, theirs), theirs)
