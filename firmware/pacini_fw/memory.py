"""Freeing a module that has done its work."""

import sys


def let_go(name: str) -> None:
    """Forget that a module of a package was imported, so that the collector can free it."""
    del sys.modules[name]
    package, _, module = name.rpartition(".")
    if hasattr(sys.modules[package], module):
        delattr(sys.modules[package], module)
