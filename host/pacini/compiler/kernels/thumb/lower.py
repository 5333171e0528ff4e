"""Rewrites a kernel with fewer kinds of statement, so that `codegen` has fewer to handle."""

import ast
from copy import deepcopy
from itertools import count

from ..fold import bound_in, constant_value
from ..subset import Kernel

DIVIDE = "division.divide"


def lowered(kernel: Kernel) -> ast.FunctionDef:
    """A copy of the kernel without `for`, `+=` or `//`, whose calls name Thumb labels."""
    function = deepcopy(kernel.function)
    _Lowering(kernel).generic_visit(function)
    return function


def holds(node: ast.AST, *kinds: type[ast.expr]) -> bool:
    """Whether `node` is, or contains, an expression of one of these kinds."""
    return any(isinstance(part, kinds) for part in ast.walk(node))


def _assign(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _read(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


class _Lowering(ast.NodeTransformer):
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        # The angle brackets keep these names apart from any variable of the kernel.
        self._temporaries = (f"<{number}>" for number in count())

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        assert isinstance(node.iter, ast.Call)
        bounds = [self.visit(bound) for bound in node.iter.args]
        bounds = [ast.Constant(0), *bounds] if len(bounds) == 1 else bounds
        start, stop, step, *_ = *bounds, ast.Constant(1)
        index, changed = ast.unparse(node.target), set(bound_in(ast.Module(node.body, [])))
        body, lead = self._block(node.body), []
        steady = isinstance(stop, ast.Name) and stop.id not in changed | {index}
        if not steady and not isinstance(stop, ast.Constant):
            limit = next(self._temporaries)
            lead, stop = [_assign(limit, stop)], _read(limit)
        # If the loop's body changes the index, a temporary must do the counting.
        counter = index
        if index in changed:
            counter = next(self._temporaries)
            body.insert(0, _assign(index, _read(counter)))
        rising = ast.literal_eval(step) > 0
        test = ast.Compare(_read(counter), [ast.Lt() if rising else ast.Gt()], [stop])
        advance = _assign(counter, ast.BinOp(_read(counter), ast.Add(), step))
        return [*lead, _assign(counter, start), ast.While(test, [*body, advance], [])]

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        lead, target = [], node.target
        # `a[i] += x` becomes `a[i] = a[i] + x`. If a call could change `i`, it is worked out first.
        if (
            isinstance(target, ast.Subscript)
            and holds(node, ast.Call)
            and holds(target.slice, ast.Call, ast.Subscript)
        ):
            index = next(self._temporaries)
            lead, target.slice = [_assign(index, target.slice)], _read(index)
        update = ast.Assign([target], ast.BinOp(deepcopy(target), node.op, node.value))
        return self._block([*lead, update])

    def visit_BinOp(self, node: ast.BinOp | ast.UnaryOp) -> ast.expr:
        if (value := constant_value(node)) is not None:
            return ast.Constant(value)
        self.generic_visit(node)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.FloorDiv):
            return ast.Call(_read(DIVIDE), [node.left, node.right], [])
        return node

    visit_UnaryOp = visit_BinOp  # noqa: N815 (the visitor's name)

    def visit_Call(self, node: ast.Call) -> ast.Call:
        callee = self._kernel.callee(node)
        assert callee
        return ast.Call(_read(callee.name), [self.visit(argument) for argument in node.args], [])

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block = ast.Module(statements, [])
        self.generic_visit(block)
        return block.body
