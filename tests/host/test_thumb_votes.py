"""Trees in Thumb code against their if-then module, on an emulated Cortex-M0+ and M33."""

import ast
import random
from array import array

import pytest

from pacini.compiler.kernels.thumb import votes
from pacini.compiler.kernels.thumb.link import Program
from pacini.compiler.model import trees
from pacini.model import FULL_VOTE, Leaf, Split, walk
from support.cores import CortexM0, CortexM33

LIMIT = 2**24 - 1
THRESHOLDS = (0, 1, -1, 255, 256, -256, 257, 0x12_3457, LIMIT, -LIMIT)


@pytest.fixture(scope="module", params=[CortexM0, CortexM33])
def core(request):
    return request.param()


def random_tree(dice, depth, features, classes):
    if not depth or dice.random() < 0.1:
        labels = dice.sample(range(classes), min(classes, dice.randint(1, 3)))
        return Leaf(votes={label: dice.randint(1, FULL_VOTE) for label in labels})
    return Split(
        feature=dice.randrange(features),
        discriminant=dice.random() < 0.3,
        threshold=dice.choice([*THRESHOLDS, dice.randint(-LIMIT, LIMIT)]),
        low=random_tree(dice, depth - 1, features, classes),
        high=random_tree(dice, depth - 1, features, classes),
    )


def rows_near_the_thresholds(dice, forest, features):
    """Features and discriminants, each at or beside a threshold that it is compared with."""
    splits = [node for tree in forest for node, _ in walk(tree) if isinstance(node, Split)]
    for _ in range(30):
        row = [array("i", [0] * features) for _ in range(2)]
        for split in dice.sample(splits, len(splits)):
            row[split.discriminant][split.feature] = split.threshold + dice.randint(-1, 1)
        yield row


def assert_same_votes(core, forest, features, classes, dice):
    in_python = {}
    exec(trees.function_source("cast", forest, "c" * classes, "f" * features), in_python)
    (function,) = ast.parse(votes.module_source({"cast": forest}, classes)).body
    core.load(
        Program([word.value for line in function.body for word in line.value.args[1:]], {}, {})
    )
    for x, d in rows_near_the_thresholds(dice, forest, features):
        # Votes from the window before, and a word past their end that must stay.
        ours, theirs = (array("i", [77] * (classes + 1)) for _ in range(2))
        in_python["cast"](x, theirs, d)
        core.call_directly(x, ours, d)
        assert ours == theirs


@pytest.mark.parametrize(("features", "classes"), [(1, 1), (5, 3), (32, 32), (33, 33), (700, 70)])
@pytest.mark.parametrize("depth", [0, 3, 5, 8])  # the last is beyond a plain branch's reach
def test_random_forests(core, features, classes, depth):
    dice = random.Random(features + depth)
    forest = [random_tree(dice, depth, features, classes) for _ in range(2)]
    assert_same_votes(core, forest, features, classes, dice)


def test_a_trained_forest_and_none(core, model):
    features = len(model.frontend.feature_names())
    for forest in (model.forest, ()):
        assert_same_votes(core, forest, features, len(model.labels), random.Random(0))
