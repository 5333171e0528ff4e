"""Programs in the kernels' subset give Python's results as Thumb code and as viper.

Set PACINI_PROGRAMS to try more random ones.
"""

import os
from array import array
from functools import partial

import pytest

from pacini.compiler.kernels.thumb import link
from support import micropython, programs
from support.cores import CortexM0, CortexM33

SEEDS = range(int(os.environ.get("PACINI_PROGRAMS", 60)))
CORES = CortexM0(), CortexM33()
# `g` writes to the array that its caller is in the middle of using, and spoils r12 in doing so.
AROUND = """
def g(w: Words) -> int:
    w[w[0] & 7] = w[1] + 9
    w[0] += 1
    return w[0] & 7

def minus(a: int, b: int, c: int) -> int:
    return a - 3 * b - 5 * c

def f(x: int, s: int, w: Words) -> int:
    {}
    return x
"""
PITFALLS = [
    "return x + (1 << s - 1) >> s",
    "x = (w[1] << s - 1) + (x << s + 1) * (3 << s - 1)",
    "x = x" + " + (w[1] - (w[2]" * 6 + "))" * 6,
    "w[g(w)] = w[3] + 1",
    "w[g(w)] = x = w[g(w)] = w[3] + 1",
    "w[g(w)] += 1",
    "w[w[0]] += g(w)",
    "x = w[0] - g(w)",
    "x = g(w) - w[0]",
    "x = minus(w[0], x // s, minus(g(w), s, g(w)))",
    "while x < 9:\n    x += 1\n    if x == s:\n        break",
    "for i in range(3):\n    for j in range(4):\n        if j == s:\n            break\n    x += 9",
    "for _ in range(2):\n    for _ in range(s):\n        x += 1",
    "if s > 1:\n    y = 1\nelse:\n    return 7\nx += y",
    pytest.param(
        "while s:\n    s -= 1" + "\n    w[s] += s * s" * 200, id="beyond a branch's reach"
    ),
    "for i in range(s):\n    i += 2\n    x += i",
    "for s in range(s):\n    x += 1",
    "for i in range(s):\n    s += 1\n    x += 1",
    "for i in range(s, -3, -2):\n    x += i",
    "stop_0 = 7\nfor i in range(s + 1):\n    x += stop_0",
    "THREE = x\nx = THREE + 1",
    "y = z = 1\nwhile y < 9:\n    y += z\n    z += y - z * z & 3 | 1\nx = x * y - s * z",
    "x -= w[1] * s\nx >>= s & 1\nx = x - (s + w[g(w)])",
]


def assert_thumb_agrees(module, calls):
    program = link.linked(module)
    for core in CORES:
        core.load(program)
        for name, given in calls:
            compiled = partial(core.call, f"{module.__name__}.{name}")
            assert programs.outcome(compiled, given) == programs.outcome(vars(module)[name], given)


def assert_viper_agrees(module, calls, folder):
    (folder / "compiled.mpy").write_bytes(programs.as_viper(module, micropython.target()))
    code = (
        f"import compiled\n{programs.OUTCOMES}print(outcomes(compiled, {programs.spelled(calls)}))"
    )
    expected = [programs.outcome(vars(module)[name], given) for name, given in calls]
    assert micropython.answer(code, folder) == expected


def assert_agree(source, calls, folder):
    print(source)
    module = programs.module_from(source, folder)
    assert_thumb_agrees(module, calls)
    if micropython.target().architecture:
        assert_viper_agrees(module, calls, folder)


@pytest.mark.parametrize("lines", PITFALLS)
def test_pitfalls(lines, tmp_path):
    w = array("i", [2, -5, 11, 40, 6, 1, -9, 3])
    calls = [("f", [x, s, w[:]]) for x in (-100, 0, 5) for s in (1, 3, 6)]
    assert_agree(AROUND.format(lines.replace("\n", "\n    ")), calls, tmp_path)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_programs(seed, tmp_path):
    assert_agree(*programs.random_program(seed), tmp_path)


def test_few_random_calls_are_dropped_for_overflowing():
    kept = sum(len(programs.random_program(seed)[1]) for seed in range(10))
    assert kept > 0.7 * 10 * 3 * programs.TRIALS
