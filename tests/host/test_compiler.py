import ast
import json
from array import array

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from pacini.compiler import bundle
from pacini.compiler.model.source import Setup
from pacini.compiler.model.trees import function_source
from pacini.compiler.mpy import compile_module
from pacini.compiler.target import Target
from pacini.model import FULL_VOTE, Split, walk
from pacini.training.integer_trees import integer_trees
from support import micropython

AWKWARD = ('a"b', "it's", "two\nlines\r", "\\", "'''\nimport os #", "é ü 振动 🔧", "{0}\x00\x04")


@pytest.fixture(scope="module")
def fitted():
    """A forest with impure leaves, negative thresholds and a gap in its class numbers."""
    random = np.random.default_rng(0)
    x = random.integers(-40, 40, (600, 4)) * [1, 2, 1000, 3]
    y = np.array([0, 2, 3])[(x[:, 0] + x[:, 1] + random.integers(-30, 30, 600)) // 25 % 3]
    forest = RandomForestClassifier(7, min_samples_leaf=9, random_state=0).fit(x, y)
    trees, rows = integer_trees(forest, [0, 1]), []
    for node, _ in (found for tree in trees for found in walk(tree)):
        if isinstance(node, Split):
            for value in range(node.threshold - 1, node.threshold + 3):
                probes = x[random.integers(0, 600, 3)]
                probes[:, node.feature + 2 * node.discriminant] = value
                rows += probes.tolist()
    return forest, trees, rows


def assert_agrees(forest, rows, votes):
    shares = np.array(votes) / FULL_VOTE / len(forest.estimators_)
    assert shares == pytest.approx(forest.predict_proba(rows), abs=0.5 / FULL_VOTE)


def test_trees_agree_with_scikit_learn_at_every_threshold(fitted):
    forest, trees, rows = fitted
    module, votes = {}, [array("i", [0] * 3) for _ in rows]
    exec(function_source("vote", trees, "abc", ["f0", "f1"]), module)
    for row, tally in zip(rows, votes, strict=True):
        module["vote"](row[:2], tally, row[2:])
    assert_agrees(forest, rows, votes)


@pytest.mark.parametrize("native", [True, False])
def test_so_do_compiled_trees_on_micropython(fitted, native, tmp_path):
    (forest, trees, rows), target = fitted, micropython.target(native)
    source = function_source(
        "vote", trees, "abc", ["f0", "f1"], target.word_bits * bool(target.architecture)
    )
    (tmp_path / "trees.mpy").write_bytes(compile_module("trees.py", source, target.architecture))
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    code = """
import json, trees
from array import array
def tally(row):
    votes = array("i", [0] * 3)
    trees.vote(array("i", row[:2]), votes, array("i", row[2:]))
    return list(votes)
print([tally(row) for row in json.load(open("rows.json"))])"""
    assert_agrees(forest, rows, micropython.answer(code, tmp_path))


def test_names_add_nothing_to_the_code_of_trees(fitted):
    plain, awkward = (
        function_source("vote", fitted[1], names, names[:4]) for names in ("abcde", AWKWARD[2:])
    )
    assert ast.dump(ast.parse(plain)) == ast.dump(ast.parse(awkward))


@pytest.mark.parametrize("labels", [AWKWARD[:5], AWKWARD[2:]])
def test_labels_reach_the_board_as_text(model, labels, tmp_path):
    built = micropython.bundle(model.model_copy(update={"labels": labels}))
    code = """
import pacini_fw
pacini = pacini_fw.load("none")
pacini.feed([0] * 1200)
result, lines = pacini.poll(), []
for label in pacini.labels:
    result.set_guess(label, 0)
    lines.append(result.json())
print("[" + ",".join(lines) + "]")"""
    results = micropython.answer(code, micropython.install(built.files, tmp_path))
    assert tuple(result["best"] for result in results) == labels


@pytest.mark.parametrize(
    ("architecture", "number"),
    [("armv6m", 4), ("armv7emsp", 7), ("xtensawin", 10), ("rv32imc", 11)],
)
@pytest.mark.parametrize("assembler", [True, False])
def test_everything_cross_compiles_to_native_code(model, architecture, number, assembler):
    target = Target(architecture, 1_000_000, assembler=assembler)
    files = bundle.build(model, target, Setup(), viper_forest=True).files
    for name in ("model_forest", "model_trees", "engine"):
        assert files[name + ".mpy"][:3] == bytes([ord("M"), 6, number << 2 | 3])
    assert target.kernel.encode() in b"".join(files.values())  # what `status` calls it
