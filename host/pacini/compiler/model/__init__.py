"""Generating a model's own modules: its tables, and its trees as if-then code."""
