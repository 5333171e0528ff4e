"""Leaving out of the core the methods that only other files call.

Most of a class's code does not run while a board judges windows: its constructor runs once, and
many methods serve only the commands. Such a method is copied into each file that can call it, and
joins its class when that file is loaded. A function that only such methods call goes with them.

Methods are followed by name alone, whatever object they are called on. So all methods of one name
move together, and an override cannot be parted from the method that it overrides. A string that is
written out in a call of `getattr` counts as a name. Any other string cannot be followed.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from ..kernels.fold import bound_in
from ..kernels.subset import reachable
from .names import Import

_CONSTRUCTOR = "__init__"


class Piece(NamedTuple):
    """A method of the class `owner`; or, with no owner, a function."""

    owner: str
    name: str


def postponed(
    files: Mapping[str, str],
    core: str,
    passing: Collection[str],
    offered: Mapping[str, str],
    early: Collection[str] = (),
) -> dict[str, str]:
    """The joined files, with code moved out of the `core`.

    A board lets go of the `passing` files after use, and their methods then leave their classes.
    `offered` has a pattern for each class that programs use, which matches the methods that they
    may call on it or on its subclasses. Those stay. So does all that the `early` files seem to
    call, since they run before the core is loaded and so cannot add to its classes.
    """
    code = _Core(files[core])
    others = {name: ast.parse(text) for name, text in files.items() if name != core}
    staying = {Piece("", "added_to"), *code.offered(offered), *code.wanted_by(code.rest)}
    late = (line for tree in others.values() for line in tree.body if not isinstance(line, Import))
    staying.update(piece for line in late for piece in code.imported_by(line, core))
    for name in others.keys() & early:
        staying.update(code.wanted_by(others[name]))
    for name in others.keys() & passing:
        # What outlives a passing file would keep that file in memory, without its methods.
        lent = code.closure(code.wanted_by(others[name]), staying)
        staying.update(piece for piece in lent if _makes_functions(code.pieces[piece]))
        for node in (others[name], *map(code.pieces.__getitem__, lent)):
            staying.update(code.wanted_by(node, only_if_kept=True))
    staying = code.closure(staying)
    result = {core: code.with_only(staying)}
    moved = {piece.name for piece in code.pieces.keys() - staying if not piece.owner}
    for name, tree in others.items():
        wanted = code.closure((*code.wanted_by(tree), *code.imported_by(tree, core)), staying)
        copies = code.copies(wanted, core, name in passing)
        result[name] = copies + _without_imports(files[name], core, moved)
    return result


def _without_imports(source: str, core: str, names: Collection[str]) -> str:
    """The source, with those names taken out of the imports from the core at its top."""

    def shortened(line: re.Match[str]) -> str:
        left = [name for name in line[1].split(", ") if name not in names]
        return f"from .{core} import {', '.join(left)}\n" if left else ""

    return re.sub(rf"^from \.{core} import (.*)\n", shortened, source, flags=re.MULTILINE)


class _Core:
    """The core's source, as the `pieces` that could move and the `rest`."""

    def __init__(self, source: str) -> None:
        self._lines, self.rest = source.splitlines(keepends=True), ast.parse(source)
        imports = (line for line in self.rest.body if isinstance(line, Import))
        self._globals = {one.asname or one.name for line in imports for one in line.names}
        self._globals.update(bound_in(self.rest))
        declared = (node for node in ast.walk(self.rest) if isinstance(node, ast.Global))
        self._changing = {name for node in declared for name in node.names}
        self._classes = {n.name: n for n in self.rest.body if isinstance(n, ast.ClassDef)}
        self.pieces: dict[Piece, ast.FunctionDef] = {}
        self._methods = defaultdict[str, list[Piece]](list)
        blocks: dict[str, ast.Module | ast.ClassDef] = {"": self.rest, **self._classes}
        for owner, block in blocks.items():
            for node in list(block.body):
                if isinstance(node, ast.FunctionDef) and self._can_move(node, block):
                    block.body.remove(node)
                    self.pieces[Piece(owner, node.name)] = node
                    if owner and node.name != _CONSTRUCTOR:
                        self._methods[node.name].append(Piece(owner, node.name))
        plain = (one for one in self._classes.values() if _CONSTRUCTOR not in bound_in(one))
        self._idle_bases = [base for one in plain for base in one.bases]
        self._owners: dict[ast.AST, str] = {
            node: piece.owner for piece, node in self.pieces.items()
        }
        self._callees = {piece: set(self.wanted_by(node)) for piece, node in self.pieces.items()}

    def offered(self, patterns: Mapping[str, str]) -> Iterator[Piece]:
        """The methods that programs may call."""
        for piece in self.pieces:
            wanted = (patterns[name] for name in self._lineage(piece.owner) if name in patterns)
            if any(re.fullmatch(pattern, piece.name) for pattern in wanted):
                yield piece

    def imported_by(self, tree: ast.AST, core: str) -> Iterator[Piece]:
        """The functions that some code of another file imports."""
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level and node.module == core:
                yield from self.pieces.keys() & {Piece("", alias.name) for alias in node.names}

    def wanted_by(self, code: ast.AST, only_if_kept: bool = False) -> Iterator[Piece]:
        """The pieces that some code may call; or only those that it may keep, to call later."""
        nodes = list(ast.walk(code))
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        # A class that is only looked into, or that a class of the core extends, is not being built.
        idle = {node.value for node in nodes if isinstance(node, ast.Attribute)}
        idle.update(self._idle_bases)
        for node in nodes:
            if name := _looked_up_by(node):
                yield from self._methods.get(name, ())
            if node in called and only_if_kept:
                continue
            match node:
                case ast.Attribute(of, "__init__", ast.Load()):
                    parents = self._lineage(self._owners.get(code, ""))[1:]
                    yield from self._constructor(self._lineage(ast.unparse(of)) or parents)
                case ast.Attribute(_, name, ast.Load()):
                    yield from self._methods.get(name, ())
                case ast.Name(name, ast.Load()) if Piece("", name) in self.pieces:
                    yield Piece("", name)
                case ast.Name(name, ast.Load()) if node not in idle:
                    yield from self._constructor(self._lineage(name))

    def closure(self, pieces: Iterable[Piece], but: Iterable[Piece] = ()) -> set[Piece]:
        """The pieces with all that they may call, apart from what `but` and its callees cover."""
        wanted = self._callees.__getitem__
        return set(reachable(pieces, wanted)) - set(reachable(but, wanted))

    def with_only(self, staying: Collection[Piece]) -> str:
        """The core's source without the other pieces."""
        lines = list(self._lines)
        for piece, node in self.pieces.items():
            if piece not in staying:
                lines[node.lineno - 1 : node.end_lineno] = [""] * len(self._lines_of(node))
        for name, one in self._classes.items():
            if not (one.body or any(piece.owner == name for piece in staying)):
                lines[one.lineno - 1] += "    pass\n"
        return re.sub(r"\n{3,}", "\n\n", "".join(lines))

    def copies(self, wanted: Collection[Piece], core: str, is_lent: bool) -> str:
        """The source that defines these pieces in another file."""
        by_owner = defaultdict[str, list[str]](list)
        for piece, node in self.pieces.items():
            if piece in wanted:
                text = "".join(self._lines_of(node))
                first = node.args.args[0].arg if piece.owner else ""
                by_owner[piece.owner].append(
                    text.replace("super().", f"super({piece.owner}, {first}).")
                )
        functions = by_owner.pop("", [])
        head = "\n@added_to({}, lent)\nclass _:\n" if is_lent else "\n@added_to({})\nclass _:\n"
        classes = (head.format(owner) + "\n".join(texts) for owner, texts in by_owner.items())
        if not (source := "\n".join(functions) + "".join(classes)):
            return ""
        used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
        names = used & self._globals - {piece.name for piece in wanted if not piece.owner}
        imports = f"from .{core} import {', '.join(sorted(names))}\n" if names else ""
        lent = "lent = []\n" if is_lent else ""
        return f"# This code of {core}.py is needed only here.\n{imports}{lent}{source}\n"

    def _can_move(self, function: ast.FunctionDef, block: ast.Module | ast.ClassDef) -> bool:
        """MicroPython looks for properties and special methods only as it makes a class."""
        is_special = function.name.startswith("__") and function.name != _CONSTRUCTOR
        names = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        is_shared = isinstance(block, ast.ClassDef) and (
            len(block.bases) > 1 or function.name in _read_in(block)
        )
        is_redefined = bound_in(block).count(function.name) > 1
        is_bound = is_shared or is_redefined or names & self._changing
        return not (function.decorator_list or is_special or is_bound)

    def _lineage(self, name: str) -> list[str]:
        """A class and its ancestors, as far as they are in the core."""
        if name not in self._classes:
            return []
        bases = map(ast.unparse, self._classes[name].bases)
        return [name, *(older for base in bases for older in self._lineage(base))]

    def _constructor(self, lineage: list[str]) -> list[Piece]:
        return [one for name in lineage if (one := Piece(name, _CONSTRUCTOR)) in self.pieces][:1]

    def _lines_of(self, node: ast.FunctionDef) -> list[str]:
        return self._lines[node.lineno - 1 : node.end_lineno]


def _read_in(block: ast.ClassDef) -> set[str]:
    """The names that a class's body reads outside its methods, as in `start = begin`."""
    lines = (line for line in block.body if not isinstance(line, ast.FunctionDef))
    return {node.id for line in lines for node in ast.walk(line) if isinstance(node, ast.Name)}


def _looked_up_by(node: ast.AST) -> str | None:
    """The name in a call such as `getattr(shape, "area")`."""
    match node:
        case ast.Call(ast.Name("getattr" | "hasattr"), [_, ast.Constant(str(name)), *_]):
            return name
    return None


def _makes_functions(function: ast.FunctionDef) -> bool:
    inner = (node for line in function.body for node in ast.walk(line))
    return any(isinstance(node, ast.Lambda | ast.FunctionDef | ast.Yield) for node in inner)
