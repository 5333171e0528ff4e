"""What a model is, and the files that hold models and taught examples."""

from .classifiers import ClassifierName
from .definition import (
    FULL_VOTE,
    MOST_CLASSES,
    MOST_DEPTH,
    Background,
    ContextTree,
    JobName,
    Leaf,
    Model,
    NeighboursSpec,
    RangesSpec,
    Split,
    Tree,
    TreeFeatures,
    WhiteningSpec,
    features_of,
    walk,
)

__all__ = [
    "FULL_VOTE",
    "MOST_CLASSES",
    "MOST_DEPTH",
    "Background",
    "ClassifierName",
    "ContextTree",
    "JobName",
    "Leaf",
    "Model",
    "NeighboursSpec",
    "RangesSpec",
    "Split",
    "Tree",
    "TreeFeatures",
    "WhiteningSpec",
    "features_of",
    "walk",
]
