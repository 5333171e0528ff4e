"""Removing the code that a model can never reach, given the values that never change for it.

A model of states has no `watch`, and a Pico is no ESP32. Each read of such a value is replaced by
the value, and each condition that this decides by the branch that it takes. The joiner then finds
nothing that uses the functions and classes of the other branch.

A fact is about every attribute of its name, whatever object has it. It may also be about a constant
with its name in capitals, or about an entry such as `model['watch']`.
"""

import ast
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..kernels.fold import Comprehension, Function, assigned_pairs, bound_in

Facts = Mapping[str, int | None]


def settle(tree: ast.Module, facts: Facts) -> None:
    """Rewrite a module's tree. Raises ValueError if a method has the name of a fact."""
    if facts:
        _Settler(facts).visit(tree)


class _Settler(ast.NodeTransformer):
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._bindings = Counter[str]()
        self._variables: dict[str, ast.Constant] = {}  # Each is assigned a fact, and nothing else.

    def visit_FunctionDef(self, node: Function | Comprehension) -> ast.AST:
        if isinstance(node, ast.FunctionDef) and node.name in self._facts:
            raise ValueError(f"`{node.name}` is a method, and so cannot also be a settled value.")
        outer = self._bindings, self._variables
        self._bindings = Counter(bound_in(node))
        self._variables = {k: v for k, v in self._variables.items() if k not in self._bindings}
        self.generic_visit(node)
        self._bindings, self._variables = outer
        return node

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef  # noqa: N815 (the visitor's names)
    visit_ListComp = visit_SetComp = visit_FunctionDef  # noqa: N815
    visit_DictComp = visit_GeneratorExp = visit_FunctionDef  # noqa: N815

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self._variables and isinstance(node.ctx, ast.Load):
            return self._variables[node.id]
        return self._settled(node, node.id) if node.id.isupper() else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return self._settled(node, node.attr)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        match node:
            case ast.Subscript(ast.Name(table), ast.Constant(key)):
                return self._settled(node, f"{table}[{key!r}]")
        return self._settled(node, "")

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.expr:
        was_written_out = isinstance(node.value, ast.Constant)
        self.generic_visit(node)
        return node.value if not was_written_out and self._note(node.target, node.value) else node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        written = assigned_pairs(node)
        self.generic_visit(node)
        for (target, value), (_, before) in zip(assigned_pairs(node), written, strict=True):
            if value is not before:
                self._note(target, value)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        truth = _truth(node.operand) if isinstance(node.op, ast.Not) else None
        return node if truth is None else ast.Constant(not truth)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        *early, last = node.values
        node.values, decisive = [], isinstance(node.op, ast.Or)
        for value in early:
            if not isinstance(value, ast.Constant):
                node.values.append(value)
            elif bool(value.value) == decisive:
                last = value
                break
        node.values.append(last)
        return node if len(node.values) > 1 else last

    def visit_If(self, node: ast.If | ast.IfExp) -> Any:
        self.generic_visit(node)
        truth = _truth(node.test)
        return node if truth is None else node.body if truth else node.orelse

    visit_IfExp = visit_If  # noqa: N815 (the visitor's name)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Also drop the statements that follow a `return` or a `raise`."""
        super().generic_visit(node)
        if isinstance(body := getattr(node, "body", None), list):
            ends = (at for at, line in enumerate(body) if isinstance(line, ast.Return | ast.Raise))
            del body[next(ends, len(body)) + 1 :]
        return node

    def _settled(self, node: ast.Name | ast.Attribute | ast.Subscript, name: str) -> ast.expr:
        if name in self._facts and isinstance(node.ctx, ast.Load) and _has_no_effect(node):
            return ast.Constant(self._facts[name])
        self.generic_visit(node)
        return node

    def _note(self, target: ast.expr, value: ast.expr) -> bool:
        """Remember a variable's value, if it is settled and the only one. Returns whether it is."""
        match target, value:
            case ast.Name(name), ast.Constant() as constant if self._bindings[name] == 1:
                self._variables[name] = constant
                return True
        return False


def _truth(test: ast.expr) -> bool | None:
    """Whether a condition holds, or None if that is known only by running it."""
    match test:
        case ast.Constant(value):
            return bool(value)
        case ast.BoolOp(op, [*_, ast.Constant(last)]) if bool(last) == isinstance(op, ast.Or):
            return bool(last) if _has_no_effect(test) else None
    return None


def _has_no_effect(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node))
