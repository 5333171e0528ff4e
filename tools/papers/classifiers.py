"""The first paper's classifiers. What it does not state is left at scikit-learn's default."""

from collections.abc import Callable
from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier

CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "KNN": lambda: KNeighborsClassifier(1),
    "forest": lambda: RandomForestClassifier(100, max_features=0.5, random_state=0),
    "MLP": lambda: MLPClassifier((50, 50), random_state=0),
}
