"""Freeing a module that has done its work, and the methods that it brought."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def added_to(kind: type, lent: "list[Any] | None" = None) -> "Callable[[type], None]":
    """A decorator that gives `kind` the methods of a class. The host's joiner writes its uses.

    Given a module's list `lent`, it adds only those that are missing, and `let_go` removes them.
    """

    def add(more: type) -> None:
        for name, method in more.__dict__.items():
            if callable(method) and (lent is None or name not in kind.__dict__):
                setattr(kind, name, method)
                if lent is not None:
                    lent.append((kind, name, method))

    return add


def let_go(name: str) -> None:
    """Free a module of a package, if it is loaded. None of its code may run afterwards."""
    if not (found := sys.modules.pop(name, None)):
        return
    for kind, member, method in getattr(found, "lent", ()):
        if kind.__dict__[member] is method:  # A module that stays may have brought its own since.
            setattr(kind, member, None)  # MicroPython would keep a pointer to a deleted method.
            delattr(kind, member)
    # Machine code often looks like a pointer to one of its functions, which would keep them all.
    found.__dict__.clear()
    package, _, module = name.rpartition(".")
    if hasattr(sys.modules[package], module):
        delattr(sys.modules[package], module)
