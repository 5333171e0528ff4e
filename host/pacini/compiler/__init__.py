"""From a model to the files that a board imports."""
