"""Kernels with their constants written out: to a board, a global is an object to be looked up."""

import ast
import inspect
from types import ModuleType
from typing import Any


def folded_module(module: ModuleType) -> ast.Module:
    tree = ast.parse(inspect.getsource(module))
    for function in tree.body:
        if isinstance(function, ast.FunctionDef):
            function.body = [_Folder(vars(module)).visit(line) for line in function.body]
    return tree


class _Folder(ast.NodeTransformer):
    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self._names.get(node.id) if node.id.isupper() else None
        return ast.Constant(value) if isinstance(value, int) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        value = getattr(self._names[ast.unparse(node.value)], node.attr)
        return ast.Constant(value) if isinstance(value, int) else node
