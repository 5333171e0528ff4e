"""What a model is, and the files that hold models and taught examples."""

from .definition import *  # noqa: F403 (all that defines a model is imported from here)
