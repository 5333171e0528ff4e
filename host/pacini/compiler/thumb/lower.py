"""Rewriting a kernel with fewer kinds of statement, and its constant expressions worked out."""

import ast
from itertools import count


def lowered(function: ast.FunctionDef) -> ast.FunctionDef:
    """With no `for`, `+=` or `//`. A `while` keeps what ends each turn as its `orelse`."""
    function.body = function.body[bool(ast.get_docstring(function)) :]
    _Lowering().generic_visit(function)
    return function


def _parsed(code: str) -> list[ast.stmt]:
    return ast.parse(code).body


class _Lowering(ast.NodeTransformer):
    def __init__(self) -> None:
        self._loops = count()

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        self.generic_visit(node)
        assert isinstance(node.iter, ast.Call)
        bounds, index = list(map(ast.unparse, node.iter.args)), ast.unparse(node.target)
        start, stop, step = ["0", *bounds, "1"] if len(bounds) == 1 else [*bounds, "1"][:3]
        changed = {
            ast.unparse(target)
            for line in ast.walk(node)
            if isinstance(line, ast.Assign)
            for target in line.targets
        }
        lead = []
        if not stop.isdigit() and (not stop.isidentifier() or stop in changed):
            limit = f"stop_{next(self._loops)}"
            lead, stop = _parsed(f"{limit} = {stop}"), limit
        test = ast.parse(f"{index} < {stop}", mode="eval").body
        loop = ast.While(test, node.body, _parsed(f"{index} = {index} + {step}"))
        return [*lead, *_parsed(f"{index} = {start}"), loop]

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        old = ast.parse(ast.unparse(node.target), mode="eval").body
        return self.generic_visit(
            ast.Assign([node.target], ast.BinOp(old, node.op, node.value), lineno=0)
        )

    def visit_BinOp(self, node: ast.BinOp | ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        if not any(isinstance(part, ast.Name) for part in ast.walk(node)):
            return ast.Constant(
                eval(compile(ast.fix_missing_locations(ast.Expression(node)), "", "eval"))
            )
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.FloorDiv):
            return ast.Call(ast.Name("divide"), [node.left, node.right], [])
        return node

    visit_UnaryOp = visit_BinOp  # noqa: N815 (the visitor's name)
