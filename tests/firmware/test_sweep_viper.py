"""The hand-written viper loop against the portable one, in states that signals seldom reach."""

import random
from pathlib import Path

import pytest

from pacini.compiler.kernels.viper import unrolled_twin
from pacini.compiler.mpy import compile_module
from pacini_fw.kernels import bank_layout as layout
from pacini_fw.kernels import sweep, wide_sums
from pacini_fw.kernels.filters import KEEP_ALL, LEVEL_LIMIT, SPAN_LIMIT
from support import micropython

SOURCE = Path(sweep.__file__).with_name("sweep_viper.py").read_text(encoding="utf-8")
BANDS = 3
LIST = layout.UNREAD_TRACE + 2 * layout.TRACE_SIZE
RECORDS = LIST + BANDS

PLAY = f"""
from array import array
seen = []
for bank, sums in cases:
    bank, sums = array("i", bank), array("i", sums)
    seen.append([sweep({LIST}, {RECORDS}, bank, sums), list(bank), list(sums)])
"""


def case(gap, count):
    """A block of `count` samples, for sums whose exponents lie `gap` above the block's."""
    choose = random.Random(f"{gap} {count}").choice
    shift = choose([shift for shift in range(17) if 2 * shift + 1 + gap >= 0])
    most = LEVEL_LIMIT << shift
    least = choose([0, most // 2])
    bank, sums, before = [0] * RECORDS, [], 0
    way = choose([1, -1])
    for i in range(count):
        sample = way * choose([0, 1, 77, SPAN_LIMIT])
        bank[i], before = sample - before + layout.STEP_BIAS, sample
    bank[layout.COUNT], bank[layout.SHIFT], bank[layout.HALF] = count, shift, 1 << shift >> 1
    bank[layout.LEAST], bank[layout.MOST] = least, most
    bank[layout.TRACE_OFFSET] = choose([0, layout.TRACE_SIZE])
    for band in range(BANDS):
        sizes = [least, most - 1, most * 2 // 3] + [most, least - 1] * (band > 0)
        keep = choose([0, 1, 40_000, KEEP_ALL - 1, KEEP_ALL])
        bank[LIST + band] = len(bank)
        bank += [keep, choose(sizes) * choose([1, -1]), layout.UNREAD_TRACE, len(sums)]
        sums += [choose([0, 123_456_789, wide_sums.FULL - 1]), 2 * shift + 1 + gap]
    return bank, sums


@pytest.mark.parametrize("unrolled", [True, False])
def test_it_leaves_every_word_as_the_portable_loop_does(unrolled, tmp_path):
    architecture = micropython.target().architecture
    if not architecture:
        pytest.skip("this MicroPython has no viper")
    if unrolled:
        compiled = compile_module("twin.py", unrolled_twin(SOURCE), architecture)
        (tmp_path / "twin.mpy").write_bytes(compiled)
    else:
        (tmp_path / "twin.py").write_text(SOURCE, encoding="utf-8")
    cases = [case(gap, count) for gap in range(-33, 35) for count in (1, 2, 15, layout.BLOCK)]
    (tmp_path / "cases.txt").write_text(repr(cases))
    on_host = {"sweep": sweep.sweep, "cases": cases}
    exec(PLAY, on_host)
    load = "import json; from twin import sweep; cases = eval(open('cases.txt').read())"
    assert micropython.answer(load + PLAY + "print(json.dumps(seen))", tmp_path) == on_host["seen"]
