"""Which kernels and constants an Arm board is given."""

import ast

import pytest

from pacini.compiler.kernels.thumb.exports import kernel_sources


def exported(path, source):
    sources = kernel_sources({path: source})
    del sources["kernels/__init__"], sources["kernels/thumb"]
    return {
        name.removeprefix("kernels/"): {
            node.name if isinstance(node, ast.FunctionDef) else node.targets[0].id
            for node in ast.parse(text).body
            if not isinstance(node, ast.ImportFrom)
        }
        for name, text in sources.items()
    }


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("pipeline", "from .kernels import wide_sums\nwide_sums.log2(wide_sums.SIZE)"),
        ("pipeline", "from .kernels import wide_sums as sums\nsums.log2(sums.SIZE)"),
        ("pipeline", "from .kernels.wide_sums import SIZE, log2 as log"),
        ("pipeline", "from .kernels import wide_sums\n(wide_sums\n.log2)(wide_sums . SIZE)"),
        ("pipeline", "import pacini_fw.kernels.wide_sums as w\nw.log2(w.SIZE)"),
        (
            "sensors/adc",
            "def f():\n from ..kernels import wide_sums\n wide_sums.log2(wide_sums.SIZE)",
        ),
        ("sensors/__init__", "from ..kernels.wide_sums import SIZE, log2"),
    ],
)
def test_a_use_is_found_however_it_is_written(path, source):
    assert exported(path, source) == {"wide_sums": {"SIZE", "log2"}}


def test_comments_text_and_namesakes_are_no_use():
    source = """
from .kernels import wide_sums  # wide_sums.add
from . import window
print("wide_sums.exp2", window.slide, self.wide_sums.fade)"""
    assert exported("pipeline", source) == {"wide_sums": set()}
