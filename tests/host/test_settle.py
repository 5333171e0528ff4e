"""Code must do the same after its settled values are written out."""

import ast
import random
from itertools import product
from types import SimpleNamespace

import pytest

from pacini.compiler.link.settle import settle
from pacini.compiler.strip import unparsed

FACTS = {"watch": None, "has_slept": False, "IS_ARM": True, "model['bins']": 0}
LEAVES = ["it.watch", "it.has_slept", "IS_ARM", "model['bins']", "it.free", "a", "say(a)", "kept"]


def settled(source):
    settle(tree := ast.parse(source), FACTS)
    return unparsed(tree)


def expression(dice, depth):
    if not depth:
        return dice.choice(LEAVES)
    form = dice.choice(["({} and {} and {})", "({} or {} or {})", "(not {})", "({} if {} else {})"])
    return form.format(*(expression(dice, dice.randrange(depth)) for _ in range(3)))


def outcomes(source):
    """What the function `f` returns, and the calls that it makes, for each of its inputs."""
    said, found = [], []
    names = {"IS_ARM": True, "model": {"bins": 0}, "say": lambda value: said.append(value) or value}
    exec(source, names)
    for a, free in product((0, 2), ("", "x")):
        found.append(names["f"](SimpleNamespace(watch=None, has_slept=False, free=free), a))
    return repr(found), said


def test_random_conditions_keep_their_values_and_their_calls():
    dice = random.Random(1)
    for _ in range(300):
        kept, test, first, second = (expression(dice, 2) for _ in range(4))
        source = f"def f(it, a):\n    kept, b = {kept.replace('kept', 'a')}, 1\n"
        source += f"    if {test}:\n        return {first}\n    return {second}, b\n"
        assert outcomes(settled(source)) == outcomes(source), source


def test_a_branch_that_is_ruled_out_goes_with_all_that_it_names():
    source = """
def f(it):
    if (watch := it.watch) and watch.learning:
        learn()
    if it.free and it.has_slept:
        wake()
    if not it.watch:
        return watch
    never()
"""
    assert settled(source) == "def f(it):\n    return None\n"


@pytest.mark.parametrize(
    "body",
    [
        "w = it.watch\n    w = a\n    return w",
        "w = it.watch\n    return [w for w in (a,)], (lambda w: w)(a)",
        "it.watch = a\n    return say(it).free, say(it).has_slept",
    ],
)
def test_another_value_of_the_same_name_is_left_alone(body):
    source = f"def f(it, a):\n    {body}\n"
    assert outcomes(settled(source))[0] == outcomes(source)[0]
    assert len(outcomes(settled(source))[1]) == len(outcomes(source)[1])


def test_a_method_with_the_name_of_a_fact_is_refused():
    with pytest.raises(ValueError, match="`watch` is a method"):
        settled("class Stream:\n    def watch(self):\n        pass\n")
