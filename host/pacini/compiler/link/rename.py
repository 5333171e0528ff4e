"""Rewriting a module's statements for the joined namespace, with integer constants inlined."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field

from ..kernels.fold import Comprehension, Function, assigned_pairs, bound_in, constant_value
from .names import Import, JoinError, Member, Names


@dataclass(eq=False)
class Statement:
    """A rewritten statement from the top of a module, with what it uses from the package."""

    node: ast.stmt
    defines: list[str]
    # The members that must be imported before the statement runs.
    uses: set[Member] = field(default_factory=set)
    # The imports within the statement, such as in a function, and what is used through each.
    late_imports: dict[ast.ImportFrom, set[Member]] = field(default_factory=dict)


class Constants:
    """Finds the names that are assigned an integer once. A board then needs no global for them."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._values: dict[Member, int | None] = {}
        self._expressions = {
            Member(module, name): value
            for module, tree in names.trees.items()
            for line in tree.body
            for name, value in _assignments(line)
            if names.defined[module][name] == 1
        }

    def value(self, member: Member) -> int | None:
        """The member's value, or None if it is not such a constant."""
        if member not in self._values and member in self._expressions:
            self._values[member] = None
            written = deepcopy(self._expressions[member])
            if isinstance(written, ast.Call) and ast.unparse(written.func) == "const":
                written = written.args[0]
            value = constant_value(_Renamer(self._names, self, member.module).visit(written))
            self._values[member] = value if type(value) is int else None
        return self._values.get(member)


def statements_of(module: str, names: Names, constants: Constants) -> Iterator[Statement]:
    """The module's statements, without its imports and its constants. It changes their trees."""
    for line in names.trees[module].body:
        defines = bound_in(ast.Module([line], []))
        folded = [name for name in defines if constants.value(Member(module, name)) is not None]
        if not isinstance(line, Import) and not (defines and defines in (folded, ["__all__"])):
            renamer = _Renamer(names, constants, module)
            yield Statement(renamer.visit(line), defines, renamer.uses, renamer.late_imports)


def _assignments(line: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    """Each name and its value, from a line such as `a = b = 1` or `a, b = 1, 2`."""
    pairs = assigned_pairs(line) if isinstance(line, ast.Assign) else []
    return ((target.id, deepcopy(value)) for target, value in pairs if isinstance(target, ast.Name))


class _Renamer(ast.NodeTransformer):
    def __init__(self, names: Names, constants: Constants, module: str) -> None:
        self._names, self._constants, self._module = names, constants, module
        self._variables: set[str] = set()
        self._class_members: set[str] = set()
        # In a class's body, a member's name means the global until the line that defines it.
        self._not_yet_bound: set[str] = set()
        # For each name that a late import binds, this holds that import's set in `late_imports`.
        self._late: dict[str, set[Member]] = {}
        self.uses: set[Member] = set()
        self.late_imports: dict[ast.ImportFrom, set[Member]] = {}

    def visit_FunctionDef(self, node: Function) -> ast.AST:
        self.visit(node.args)
        if isinstance(node, ast.Lambda):
            with self._scope(bound_in(node)):
                node.body = self.visit(node.body)
            return node
        node.name = self._renamed(node.name)
        node.decorator_list = [self.visit(one) for one in node.decorator_list]
        with self._scope(bound_in(node)):
            node.body = [self.visit(line) for line in node.body]
        return node

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef  # noqa: N815 (the visitor's names)

    def visit_ListComp(self, node: Comprehension) -> ast.AST:
        # Python evaluates the first iterable in the scope around the comprehension.
        first = node.generators[0]
        outermost, first.iter = self.visit(first.iter), ast.Constant(None)
        with self._scope(bound_in(node)):
            self.generic_visit(node)
        first.iter = outermost
        return node

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp  # noqa: N815

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.name = self._renamed(node.name)
        node.bases = [self.visit(base) for base in node.bases]
        node.decorator_list = [self.visit(one) for one in node.decorator_list]
        with self._scope([]):
            self._class_members = set(bound_in(node))
            self._not_yet_bound = set(self._class_members)
            for at, line in enumerate(node.body):
                node.body[at] = self.visit(line)
                self._not_yet_bound -= set(bound_in(ast.Module([line], [])))
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        node.name = node.name and self._renamed(node.name)
        return self.generic_visit(node)

    def visit_Global(self, node: ast.Global) -> ast.AST:
        return ast.Global([self._renamed(name) for name in node.names])

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        imports = self._names.imports_of(self._module, node)
        members = [member for one in imports.values() if (member := self._names.resolve(one))]
        # The import of a module that is left out, or that the host generates, stays as it is.
        if len(members) == len(node.names):
            self.late_imports[node] = {Member(member.module) for member in members}
            self._late |= dict.fromkeys(imports, self.late_imports[node])
        return node

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        member = self._member(node)
        if not member:
            owner = isinstance(node, ast.Attribute) and self._member(node.value)
            if isinstance(node, ast.Attribute) and owner and not owner.name:
                # In `module.name`, the module imports `name` from outside the package, or lacks it.
                return ast.Name(node.attr, node.ctx) if node.attr in self._names.outside else node
            return self.generic_visit(node)
        is_read = isinstance(node.ctx, ast.Load)
        if not member.name:
            problem = "is a module, which joining removes. Use only the names that it defines."
            raise JoinError(self._module, node, f"`{ast.unparse(node)}` {problem}")
        if member.module != self._module and (not is_read or member in self._names.reassigned):
            problem = "changes as the program runs, so only its own module may use it."
            raise JoinError(self._module, node, f"`{ast.unparse(node)}` {problem}")
        if is_read and (value := self._constants.value(member)) is not None:
            # Parsed text gives a negative number its brackets, as in `(-3) ** 2`.
            return ast.parse(str(value), mode="eval").body
        if is_read:
            self._late.get(ast.unparse(node).partition(".")[0], self.uses).add(member)
        return ast.Name(self._names.flat[member], node.ctx)

    visit_Attribute = visit_Name  # noqa: N815

    def _member(self, node: ast.expr) -> Member | None:
        match node:
            case ast.Name(name, use) if name not in self._variables:
                is_early_read = isinstance(use, ast.Load) and name in self._not_yet_bound
                if name not in self._class_members or is_early_read:
                    return self._names.resolve(Member(self._module, name))
            case ast.Attribute(value, name) if (owner := self._member(value)) and not owner.name:
                return self._names.resolve(Member(owner.module, name))
        return None

    def _renamed(self, name: str) -> str:
        member = self._member(ast.Name(name, ast.Store()))
        return self._names.flat[member] if member else name

    @contextmanager
    def _scope(self, variables: list[str]) -> Iterator[None]:
        outer = self._variables, self._class_members, self._not_yet_bound, dict(self._late)
        self._variables, self._class_members = self._variables | set(variables), set()
        yield
        self._variables, self._class_members, self._not_yet_bound, self._late = outer
