from array import array

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pacini.compiler.kernels import portable_kernels
from pacini.compiler.kernels.thumb import link
from pacini_fw.classify.neighbours import Neighbours
from pacini_fw.classify.trained import Ranges
from pacini_fw.classify.whitening import Whitening
from pacini_fw.kernels.nearest import LEVEL_SHIFT, outside
from support.cores import CortexM0

PLAIN = Whitening(array("h", range(6)), (0,) * 6, (0,) * 6, array("h"), 0)


@given(st.integers(0, 1000))
def test_the_nearest_is_that_of_a_full_search(seed):
    random = np.random.default_rng(seed)
    examples, classes = random.integers(-50, 50, (40, 6)), np.arange(40) % 4
    knn = Neighbours(PLAIN, array("h", examples.ravel()), array("h", classes), 0, 0)
    for point in random.integers(-50, 50, (20, 6)):
        distances = ((examples - point) ** 2).sum(axis=1)
        best = classes[distances.argmin()]
        assert knn.classify(array("i", point)) == best
        own, rival = distances[classes == best].min(), distances[classes != best].min()
        assert abs(knn.percent - 100 * rival / (own + rival)) <= 1


@given(st.integers(0, 1000), st.integers(0, 40))
def test_the_excess_is_that_of_the_best_box_and_gain(seed, gain):
    random = np.random.default_rng(seed)
    boxes = np.sort(random.integers(-50, 50, (4, 3, 2)))
    ranges = Ranges(array("h", [4, 0, 2]), array("h", boxes.ravel()), gain)
    for features in random.integers(-2000, 2000, (20, 5)):
        moved = (features[[4, 0, 2]] >> LEVEL_SHIFT) + np.arange(-gain, gain + 1)[:, None, None]
        gaps = np.maximum(boxes[..., 0] - moved, moved - boxes[..., 1])
        assert ranges.excess(array("i", features)) == 16 * gaps.max(axis=2).min()


def test_the_thumb_code_finds_the_same_excess():
    core, random = CortexM0().load(link.linked(*portable_kernels())), np.random.default_rng(0)
    for gain in range(0, 800, 20):
        boxes = array("h", np.sort(random.integers(-900, 900, (4, 3, 2))).ravel())
        features = array("i", random.integers(-30_000, 30_000, 5))
        arguments = features, array("h", [4, 0, 2]), 3, boxes, len(boxes), gain
        assert core.call("nearest.outside", *arguments) == outside(*arguments)
