"""The experiments of Pacini's two papers, run on its own features and trees: see docs/paper-*."""
