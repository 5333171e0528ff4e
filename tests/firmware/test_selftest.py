"""The self-test notices kernels that compute something else."""

import ast
from contextlib import suppress
from copy import deepcopy

import pytest

from pacini.compiler.kernels.subset import kernel_for
from pacini.hosted import runner
from pacini_fw import selftest
from pacini_fw.kernels import convert, unpack

MISTAKEN = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.BitAnd: ast.Add,
    ast.LShift: ast.RShift, ast.RShift: ast.LShift, ast.Or: ast.And,
    ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.GtE: ast.Gt,
}  # fmt: skip


def miscompilations(function):
    """The function with each of its operators wrong in turn, and the expression that results."""
    tree = deepcopy(kernel_for(function, convert).function)
    for node in ast.walk(tree):
        field = "ops" if isinstance(node, ast.Compare) else "op"
        if right := getattr(node, field, None):
            kind = type(right[0] if field == "ops" else right)
            if kind in MISTAKEN and not ast.unparse(node).endswith("+ 0"):
                setattr(node, field, [MISTAKEN[kind]()] if field == "ops" else MISTAKEN[kind]())
                names = dict(vars(convert))
                exec(ast.unparse(tree), names)
                yield names[function.__name__], ast.unparse(node)
                setattr(node, field, right)


@pytest.mark.parametrize(
    ("module", "kernel"), [(convert, "convert"), (unpack, "swap_bytes"), (unpack, "untag")]
)
def test_any_wrong_operator_in_a_conversion_changes_the_checksum(
    model, monkeypatch, module, kernel
):
    pacini = runner.start(model)
    right, wrong_ones = selftest.checksum(pacini), list(miscompilations(getattr(module, kernel)))
    assert len(wrong_ones) > 6
    for wrong, expression in wrong_ones:
        monkeypatch.setattr(module, kernel, wrong)
        with suppress(IndexError, OverflowError):  # a board would go on, with some other number
            assert selftest.checksum(pacini) != right, expression


def test_an_unused_forest_can_be_left_unloaded(model):
    pacini = runner.start(model.model_copy(update={"classifier": "knn"}))
    without = selftest.checksum(pacini, loads_all=False)
    assert not pacini.pipeline.classifiers.is_loaded("forest")
    assert selftest.checksum(pacini) != without


def test_the_checksum_is_the_same_whichever_classifier_is_active(model):
    names = runner.start(model).pipeline.classifiers.by_name
    started = (runner.start(model, runner.RunOptions(classifier=name)) for name in names)
    assert len(names) == 3 and len({selftest.checksum(pacini) for pacini in started}) == 1
