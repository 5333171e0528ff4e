"""The experiments of the two papers, which docs/internals/paper-*.md report."""
