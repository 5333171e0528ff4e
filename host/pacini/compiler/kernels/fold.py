"""Inlining the kernels' integer constants, since a board would look each global up at run time."""

import ast
import inspect
from types import ModuleType


def folded_module(module: ModuleType) -> ast.Module:
    """A module's syntax tree, with each integer constant in a function written as its value."""
    tree = ast.parse(inspect.getsource(module))
    for function in tree.body:
        if isinstance(function, ast.FunctionDef):
            folder = _Folder(module, variables(function))
            function.body = [folder.visit(line) for line in function.body]
    return tree


def variables(function: ast.FunctionDef) -> set[str]:
    """A function's parameters, and the names that it assigns to."""
    return {parameter.arg for parameter in function.args.args} | assigned(function.body)


def assigned(statements: list[ast.stmt]) -> set[str]:
    """The names that these statements assign to."""
    nodes = (node for statement in statements for node in ast.walk(statement))
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def look_up(node: ast.expr, module: ModuleType, hidden: set[str]) -> object:
    """What `name` or `name.member` means in a module; None if nothing, or `name` is `hidden`."""
    match node:
        case ast.Name(name) if name not in hidden:
            return vars(module).get(name)
        case ast.Attribute(owner, member, ast.Load()):
            found = look_up(owner, module, hidden)
            return vars(found).get(member) if isinstance(found, ModuleType) else None
    return None


def constant_value(node: ast.expr) -> int | None:
    """The value of arithmetic on numbers alone; None for any other expression."""
    arithmetic = ast.Constant | ast.BinOp | ast.UnaryOp | ast.operator | ast.USub
    if not all(isinstance(part, arithmetic) for part in ast.walk(node)):
        return None
    value: int = eval(ast.unparse(node))
    return value


class _Folder(ast.NodeTransformer):
    def __init__(self, module: ModuleType, hidden: set[str]) -> None:
        self._module, self._hidden = module, hidden

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        value = look_up(node, self._module, self._hidden)
        if isinstance(value, int):
            return ast.copy_location(ast.Constant(value), node)
        return self.generic_visit(node)

    visit_Attribute = visit_Name  # noqa: N815 (the visitor's name)
