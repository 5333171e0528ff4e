"""Inlining the kernels' integer constants, since a board would look each global up at run time."""

import ast
import inspect
from collections.abc import Iterator
from types import ModuleType

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
# Nothing within these binds a name of the scope around them.
_ENDS = Function | ast.ClassDef | ast.Name | ast.Constant


def folded_module(module: ModuleType) -> ast.Module:
    """A module's syntax tree, with each integer constant in a function written as its value."""
    tree = ast.parse(inspect.getsource(module))
    for function in tree.body:
        if isinstance(function, ast.FunctionDef):
            folder = _Folder(module, set(bound_in(function)))
            function.body = [folder.visit(line) for line in function.body]
    return tree


def bound_in(scope: ast.AST) -> list[str]:
    """The names that a module, class or function assigns or defines, once for each time."""
    names, shared = [], set()
    for node in _within(scope):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store() | ast.Del()):
                names.append(name)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                names.append(name)
            case ast.ExceptHandler(_, str(name)):
                names.append(name)
            case ast.Global(more):
                shared.update(more)
    return [name for name in names if name not in shared]


def _within(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a scope, without those of the scopes that are nested in it."""
    waiting = [*ast.iter_child_nodes(scope)][::-1]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Comprehension):
            # A `:=` in a comprehension binds its name in the scope around the comprehension.
            yield from (n.target for n in ast.walk(node) if isinstance(n, ast.NamedExpr))
        elif not isinstance(node, _ENDS):
            waiting += [*ast.iter_child_nodes(node)][::-1]


def assigned_pairs(line: ast.Assign) -> list[tuple[ast.expr, ast.expr]]:
    """Each target with its value, from a line such as `a = b = 1` or `a, b = 1, 2`."""
    match line:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            return list(zip(targets, values, strict=True))
    return [(target, line.value) for target in line.targets]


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
