from array import array

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pacini_fw.neighbours import Neighbours
from pacini_fw.whitening import Whitening

PLAIN = Whitening(array("h", range(6)), (0,) * 6, (0,) * 6, array("h"), 0)


@given(st.integers(0, 1000), st.integers(1, 7))
def test_the_vote_is_that_of_a_full_sort(seed, voters):
    random = np.random.default_rng(seed)
    examples, classes = random.integers(-50, 50, (40, 6)), np.arange(40) % 4
    knn = Neighbours(PLAIN, array("h", examples.ravel()), array("h", classes), voters, 0)
    for point in random.integers(-50, 50, (20, 6)):
        distances = ((examples - point) ** 2).sum(axis=1)
        nearest = list(classes[np.argsort(distances, kind="stable")[:voters]])
        best = max(nearest, key=nearest.count)
        assert knn.classify(array("i", point)) == best
        own, rival = distances[classes == best].min(), distances[classes != best].min()
        assert abs(knn.percent - 100 * rival / (own + rival)) <= 1
