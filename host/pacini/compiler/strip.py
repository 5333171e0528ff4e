"""Source without what only readers and type checkers need.

A board that compiles source keeps in its heap every name and line number that it has seen.
"""

import ast
import builtins
import pickle
import re
import symtable
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import cast

_FLAG = "TYPE_CHECKING"
# A simple statement is neither a decorator nor the heading of a block. A run is several of them at
# one indent, and a lone run is a line of them that makes up a whole block.
_SIMPLE = r"[^ @\n].*(?<!:)$"
_RUN = re.compile(rf"^( *){_SIMPLE}(?:\n\1{_SIMPLE})+", re.MULTILINE)
_LONE_RUN = re.compile(rf"^( *)(\S.*:)\n\1    ({_SIMPLE})(?!\n\1 )", re.MULTILINE)


def stripped(source: str) -> str:
    """The source without comments, docstrings and annotations, and with short local names."""
    tree = bare(source)
    _shorten_locals(tree, source)
    return unparsed(tree)


def bare(source: str) -> ast.Module:
    """The source's syntax tree, with no docstrings and only the annotations that viper needs."""
    return cast(ast.Module, pickle.loads(_pickled_bare(source)))


@cache
def _pickled_bare(source: str) -> bytes:
    """Callers change their tree, and unpickling is by far the quickest way to copy one."""
    tree: ast.Module = _Stripper().visit(ast.parse(source))
    if all(name.id != _FLAG for name in _names(tree, ast.Load)):
        tree.body = [line for line in tree.body if not _sets_the_flag(line)]
    return pickle.dumps(tree)


def unparsed(tree: ast.Module) -> str:
    """The source for a syntax tree, with `pass` in any block that stripping has left empty."""
    for node in _statements(tree):
        node.lineno = 0  # `ast.unparse` wants one, which new nodes lack.
        if getattr(node, "body", None) == []:
            node.body.append(ast.Pass())  # type: ignore[attr-defined]
        _unbracket_pair(node)
    return ast.unparse(tree) + "\n"


def on_fewer_lines(source: str) -> str:
    """Join the simple statements of unparsed source with semicolons, to spare line numbers."""
    source = source.replace("\n\n", "\n")
    source = _RUN.sub(lambda run: run[0].replace(f"\n{run[1]}", "; "), source)
    return _LONE_RUN.sub(r"\1\2 \3", source)


def _names(node: ast.AST, use: type[ast.expr_context] = ast.expr_context) -> list[ast.Name]:
    return [n for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)]


def _statements(block: ast.AST) -> Iterator[ast.stmt]:
    """All statements within a block. Unlike `ast.walk`, it spends no time on expressions."""
    for field in ("body", "handlers", "orelse", "finalbody"):
        for node in getattr(block, field, ()):
            yield node
            yield from _statements(node)


def _sets_the_flag(line: ast.stmt) -> bool:
    return isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == _FLAG


def _shorten_locals(tree: ast.Module, source: str) -> None:
    """Rename locals to v0, v1, ..., so that a board stores fewer names. No traceback shows them."""
    table = symtable.symtable(source, "module", "exec")
    outer = {*table.get_identifiers(), *vars(builtins)}
    classes = [node.body for node in tree.body if isinstance(node, ast.ClassDef)]
    for function in (node for body in (tree.body, *classes) for node in body):
        if isinstance(function, ast.FunctionDef):
            own = dict.fromkeys(name.id for name in _names(function, ast.Store))
            taken = outer | _spelled_out(function) | {name.id for name in _names(function)}
            free = (name for n in count() if (name := f"v{n}") not in taken)
            short = {old: next(free) for old in own if old not in outer | _spelled_out(function)}
            for use in _names(function):
                use.id = short.get(use.id, use.id)


def _unbracket_pair(node: ast.stmt) -> None:
    """Unparse `a, b = x, y` without brackets, which would make a board allocate a tuple."""
    match node:
        case ast.Assign([ast.Tuple()], ast.Tuple([_, _, *_] as items)):
            node.value = ast.Name(", ".join(map(ast.unparse, items)))


def _spelled_out(function: ast.FunctionDef) -> set[str]:
    """The names that cannot be shortened: parameters, imports, globals and the like."""
    found: set[str | None] = set()
    for node in ast.walk(function):
        match node:
            case ast.arg(name) | ast.FunctionDef(name) | ast.ExceptHandler(_, name):
                found.add(name)
            case ast.alias(name, other):
                found.add(other or name)
            case ast.Global(names) | ast.Nonlocal(names):
                found.update(names)
    return set(filter(None, found))


class _Stripper(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        """Drop a docstring."""
        return None if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        return node.orelse if ast.unparse(node.test) in (_FLAG, "False") else node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and ast.copy_location(ast.Assign([node.target], node.value), node)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        if "micropython.viper" in map(ast.unparse, node.decorator_list):
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
            return node
        node.returns = None
        return self.generic_visit(node)

    visit_AsyncFunctionDef = visit_FunctionDef  # noqa: N815 (the visitor's name)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)
