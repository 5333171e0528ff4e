"""C4.5 that splits on gain per cost, as a scikit-learn estimator."""

import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from statistics import harmonic_mean
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..jit import compiled

# With counting="once", each split is also charged this share of the budget, or of a typical band's
# cost if more. Otherwise splits on bands already on would be free, and always beat a better band.
_SMALL_COST = 0.25


@dataclass
class Node:
    """A split or, with no `children`, a leaf. `weights` is each class's weighted sample count."""

    rows: np.ndarray
    weights: np.ndarray
    depth: int
    feature: int = -1
    threshold: float = 0.0
    children: tuple["Node", ...] = ()
    cuts: np.ndarray | None = field(default=None, repr=False)  # This caches `_best_cuts`.

    def walk(self) -> list["Node"]:
        """This node and all below it, parents first."""
        return [self, *(node for child in self.children for node in child.walk())]


@dataclass(eq=False, repr=False)
class CostAwareTree(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A tree that reads few bands, after Lauwereins, Badami, Meert and Verhelst (ESANN 2014).

    `needs` lists for each feature the bands that it reads, and `costs` prices the bands. By
    default each feature is its own band and costs one. With `counting="once"` a band is paid
    for once in the whole tree; with "each", the paper's way, at every split. The bands used
    never cost more than `budget` together. A smaller `confidence` prunes harder, and
    `balanced` gives every class the same weight.

    After `fit`, `bands_` are the bands used and `cost_` is their cost.
    """

    needs: Sequence[Collection[Hashable]] | None = None
    costs: Mapping[Any, float] | None = None
    counting: Literal["once", "each"] = "once"
    budget: float | None = None
    min_samples_leaf: int = 2
    max_leaves: int = 64
    max_depth: int = 20
    confidence: float = 0.25
    balanced: bool = False

    def fit(self, X: Any, y: Any) -> Self:  # noqa: N803 (scikit-learn's name)
        """Grow and prune the tree on a row of `X` for each sample, and its class in `y`."""
        values, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        if self.counting not in ("once", "each"):
            raise ValueError(f"counting is 'once' or 'each', not {self.counting!r}")
        self.classes_, classes = np.unique(y, return_inverse=True)
        needs = self.needs or [[feature] for feature in range(values.shape[1])]
        if len(needs) != values.shape[1]:
            raise ValueError(f"needs has {len(needs)} entries for {values.shape[1]} features")
        bands = list(dict.fromkeys(band for need in needs for band in need))
        prices = np.array([self.costs[band] if self.costs else 1 for band in bands], float)
        reads = np.array([[band in need for band in bands] for need in needs])

        grower = _Grower(self, values, classes, reads, prices)
        self.root_ = grower.grow(self.budget, np.zeros(len(bands), bool))
        if self.counting == "once":
            # A band that one branch paid for is free to all, so regrow with only those bands.
            self.root_ = grower.grow(0, grower.bands_of(self.root_))
        used = grower.bands_of(self.root_)
        self.bands_: frozenset[Any] = frozenset(compress(bands, used))
        self.cost_ = float(prices @ used)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:  # noqa: N803
        """For each row of `X`, each class's share of its leaf, in the order of `classes_`."""
        check_is_fitted(self)
        values = validate_data(self, X, dtype=np.float64, reset=False)
        shares = np.empty((len(values), len(self.classes_)))
        pending = [(self.root_, np.arange(len(values)))]
        for node, rows in pending:
            if node.children:
                low = values[rows, node.feature] <= node.threshold
                pending += zip(node.children, (rows[low], rows[~low]), strict=True)
            else:
                shares[rows] = node.weights / node.weights.sum()
        return shares

    def predict(self, X: Any) -> np.ndarray:  # noqa: N803
        """The likeliest class for each row of `X`."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.array(self.classes_[best])


@dataclass
class _Grower:
    """Grows best first, so that the budget goes to the splits that gain most for it."""

    tree: CostAwareTree
    values: np.ndarray
    classes: np.ndarray
    reads: NDArray[np.bool_]  # `reads[feature, band]` is True if the feature needs the band.
    prices: np.ndarray

    def __post_init__(self) -> None:
        tree, prices, counts = self.tree, self.prices, np.bincount(self.classes)
        self.class_weights = counts.mean() / counts if tree.balanced else np.ones(len(counts))
        self.small = _SMALL_COST * max(typical_cost(prices), min(tree.budget or 0, prices.sum()))

    def bands_of(self, root: Node) -> NDArray[np.bool_]:
        features = [node.feature for node in root.walk() if node.children]
        return np.array(self.reads[features].any(axis=0))

    def grow(self, budget: float | None, on: NDArray[np.bool_]) -> Node:
        left = np.inf if budget is None else budget * (1 + 1e-9)
        leaves = [root := self._node(np.arange(len(self.values)), 0)]
        offers: dict[int, tuple[float, int]] = {}
        while len(leaves) < self.tree.max_leaves:
            added = self.reads @ np.where(on, 0, self.prices)
            once = self.tree.counting == "once"
            costs = self.small + added if once else np.maximum(self.reads @ self.prices, 1e-12)
            for leaf in leaves:
                if id(leaf) not in offers:
                    offers[id(leaf)] = self._offer(leaf, np.flatnonzero(added <= left), costs)
            leaf = leaves.pop(int(np.argmax([offers[id(leaf)][0] for leaf in leaves])))
            worth, feature = offers[id(leaf)]
            if worth <= 0:
                break
            leaves += self._split(leaf, feature)
            if (self.reads[feature] & ~on).any():
                left, on = left - added[feature], on | self.reads[feature]
                offers.clear()
        self._prune(root)
        return root

    def _node(self, rows: np.ndarray, depth: int) -> Node:
        counts = np.bincount(self.classes[rows], minlength=len(self.class_weights))
        return Node(rows, counts * self.class_weights, depth)

    def _offer(self, leaf: Node, affordable: np.ndarray, costs: np.ndarray) -> tuple[float, int]:
        """The worth of the leaf's best split (total gain per cost), and that split's feature."""
        if np.count_nonzero(leaf.weights) < 2 or leaf.depth >= self.tree.max_depth:
            return 0, -1
        # The budget left only shrinks, so a feature that costs too much here is never tried.
        if leaf.cuts is None:
            leaf.cuts = np.zeros((self.values.shape[1], 3))
            values = self.values[np.ix_(leaf.rows, affordable)].T.copy()
            classes, least = self.classes[leaf.rows], self.tree.min_samples_leaf
            order = np.argsort(values, axis=1)
            leaf.cuts[affordable] = _best_cuts(values, order, classes, self.class_weights, least)
        useful = affordable[leaf.cuts[affordable, 0] > 0]
        if not len(useful):
            return 0, -1
        gains, ratios = leaf.cuts[useful, :2].T / costs[useful]
        # As in C4.5, a high ratio counts only with at least the average gain.
        best = int(np.argmax(np.where(gains >= gains.mean() * (1 - 1e-9), ratios, 0)))
        return leaf.weights.sum() * gains[best], int(useful[best])

    def _split(self, leaf: Node, feature: int) -> tuple[Node, ...]:
        assert leaf.cuts is not None
        leaf.feature, leaf.threshold = feature, leaf.cuts[feature, 2]
        low = self.values[leaf.rows, feature] <= leaf.threshold
        leaf.children = tuple(self._node(leaf.rows[side], leaf.depth + 1) for side in (low, ~low))
        return leaf.children

    def _prune(self, node: Node) -> float:
        """Prune below `node` as C4.5 does, and return the pessimistic estimate of its errors."""
        total = node.weights.sum()
        errors = total - node.weights.max()
        as_leaf = float(total * betaincinv(errors + 1, total - errors, 1 - self.tree.confidence))
        node.rows, node.cuts = np.empty(0, int), None
        if node.children:
            as_tree = sum(map(self._prune, node.children))
            if as_tree < as_leaf:
                return as_tree
            node.children = ()
        return as_leaf


def typical_cost(costs: Collection[float] | np.ndarray) -> float:
    """The harmonic mean of the costs above zero, so that the costliest bands do not dominate."""
    return float(harmonic_mean([float(cost) for cost in costs if cost > 0] or [1]))


@compiled
def _bits(weight: float) -> float:
    return weight * math.log2(weight) if weight > 1e-9 else 0.0


@compiled
def _best_cuts(
    values: np.ndarray, order: np.ndarray, classes: np.ndarray, weights: np.ndarray, least: int
) -> np.ndarray:
    """For each row of `values`, sorted by `order`: the best gain, its ratio and its threshold.

    The bits needed to name the threshold are subtracted from the gain (Quinlan, 1996), so a node
    stays a leaf if no gain remains. `weights` has one weight for each class.
    """
    cuts, count = np.zeros((len(values), 3)), len(classes)
    whole = np.bincount(classes, minlength=len(weights)) * weights
    total, whole_bits = whole.sum(), 0.0
    for weight in whole:
        whole_bits += _bits(weight)
    for feature in range(len(values)):
        low, low_total, class_bits = np.zeros(len(whole)), 0.0, whole_bits
        best, best_sides, candidates = 0.0, 0.0, 0
        for at in range(count - least):
            label = classes[order[feature, at]]
            class_bits -= _bits(low[label]) + _bits(whole[label] - low[label])
            low[label] += weights[label]
            low_total += weights[label]
            class_bits += _bits(low[label]) + _bits(whole[label] - low[label])
            here = values[feature, order[feature, at]]
            above = values[feature, order[feature, at + 1]]
            if at + 1 >= least and here < above:
                candidates += 1
                sides = _bits(total) - _bits(low_total) - _bits(total - low_total)
                gain = sides + class_bits - whole_bits
                if gain > best + 1e-9:
                    best, best_sides = gain, sides
                    middle = here / 2 + above / 2
                    cuts[feature, 2] = middle if middle < above else here
        if best > 0:
            best -= math.log2(candidates)
            cuts[feature, 0], cuts[feature, 1] = best / total, best / best_sides
    return cuts
