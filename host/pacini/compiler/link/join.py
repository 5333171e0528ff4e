"""Joining a package's many modules into a few files.

On a board each module costs a block of flash, a table of globals and its own copy of every name
that it imports. So modules are put side by side in one file, without the functions and classes that
nothing uses. A function or class may go to a later file than its module does, but a class is never
taken apart. Code that would change its meaning raises JoinError, which names the file and the line.
"""

import ast
import builtins
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from graphlib import TopologicalSorter

from ..kernels.fold import bound_in
from ..kernels.subset import reachable
from ..strip import unparsed
from .names import Member, Names
from .rename import Constants, Statement, statements_of
from .settle import Facts

# To reach a built-in, MicroPython first searches every global, which takes 5,000 cycles in the
# largest file. So a file binds the built-ins that the sample loop calls as globals of its own.
_BUILT_INS_OF_THE_LOOP = {"any", "bool", "len", "max", "min", "round"}
# Bytecode refers to a name by its index in the file's table. An index up to this takes one byte.
_SHORT_PLACES = 127


class Joiner:
    """Keeps only the code that the `public` modules use. Those keep all their names importable.

    Modules are named by paths such as `sensors/source`. A *part* is what is placed in a file: a
    definition that can move, such as `sensors/source:Source`, or else the rest of a module.
    `settle` explains the `facts`.
    """

    def __init__(
        self, sources: Mapping[str, str], public: Collection[str], facts: Facts | None = None
    ) -> None:
        self._names = names = Names(sources, facts or {})
        self._constants = Constants(names)
        self._all = {name: list(statements_of(name, names, self._constants)) for name in sources}
        self._offered = {module: self._members_of(module) for module in public}
        self._active = {m for m in sources if any(_has_effect(one.node) for one in self._all[m])}
        used = reachable(map(Member, public), self._wanted_by)
        self.modules = sorted({member.module for member in used})
        self.parts: dict[str, list[Statement]] = {module: [] for module in public}
        for module in self.modules:
            for one in self._all[module]:
                if _has_effect(one.node) or any(Member(module, n) in used for n in one.defines):
                    part = f"{module}:{one.defines[0]}" if self._can_move(module, one) else module
                    self.parts.setdefault(part, []).append(one)

    def needs(self, part: str) -> set[str]:
        """The parts that must be loaded before this one can load."""
        return set(map(self._part_with, self._uses(part))) - {part}

    def needs_later(self, part: str) -> set[str]:
        """The parts that this one imports late: within a function or under a condition."""
        imports = (used for one in self.parts[part] for used in one.late_imports.values())
        return {self._part_with(member) for used in imports for member in self._effective(used)}

    def files(self, homes: Mapping[str, str]) -> dict[str, str]:
        """The source of each file. A part that `homes` lacks goes with its module. Call it once."""
        homes = {part: homes.get(part) or homes[module_of(part)] for part in self.parts}
        before, earlier = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for part in self.parts:
            before[module_of(part)] |= set(map(module_of, self.needs(part))) - {module_of(part)}
            earlier[homes[part]] |= {homes[other] for other in self.needs(part)} - {homes[part]}
        modules = [*TopologicalSorter({m: sorted(before[m]) for m in before}).static_order()]
        # This raises CycleError if the layout would have two files import each other.
        order = TopologicalSorter(earlier).static_order()
        return {file: self._source(file, modules, homes) for file in sorted(order)}

    def _can_move(self, module: str, statement: Statement) -> bool:
        """Whether it is a definition that means the same whenever and wherever it is loaded."""
        is_steady = all(count == 1 for count in self._names.defined[module].values())
        is_steady &= all(member.module != module for member in self._names.reassigned)
        node, is_single = statement.node, len(statement.defines) == 1
        looks_up = any(isinstance(n, ast.Subscript | ast.Attribute) for n in ast.walk(node))
        may_change = isinstance(node, ast.Assign) and looks_up
        return is_steady and is_single and not (may_change or _has_effect(node))

    def _part_with(self, member: Member) -> str:
        return part if (part := ":".join(member)) in self.parts else member.module

    def _members_of(self, module: str) -> dict[str, Member]:
        names = self._names
        imported = (n for line in names.trees[module].body for n in names.imports_of(module, line))
        found = {n: names.resolve(Member(module, n)) for n in (*imported, *names.defined[module])}
        return {
            name: member
            for name, member in found.items()
            if member and member.name and name != "__all__"
            if self._constants.value(member) is None
        }

    def _wanted_by(self, member: Member) -> Iterable[Member]:
        yield Member(member.module)
        yield from self._uses_at_import(member.module)
        for one in self._all[member.module]:
            if member.name in one.defines or _has_effect(one.node):
                yield from one.uses.union(*one.late_imports.values())

    def _uses_at_import(self, module: str) -> set[Member]:
        """A public module's names, and the imported modules that have side effects as they load."""
        lines = self._names.trees[module].body
        imported = {m.module for n in lines for m in self._names.imports_of(module, n).values()}
        active = self._active & {module, *imported}
        return {*map(Member, active), *self._offered.get(module, {}).values()}

    def _effective(self, members: set[Member]) -> set[Member]:
        """The members, apart from modules whose mere import would do nothing."""
        return {member for member in members if member.name or member.module in self._active}

    def _uses(self, part: str) -> set[Member]:
        return self._uses_at_import(module_of(part)).union(*(one.uses for one in self.parts[part]))

    def _source(self, file: str, modules: list[str], homes: Mapping[str, str]) -> str:
        parts = [part for part in self.parts if homes[part] == file]
        statements = {one for part in parts for one in self.parts[part]}
        nodes = (node for one in statements for node in ast.walk(one.node))
        mentioned = {node.id for node in nodes if isinstance(node, ast.Name)}
        lines = sorted(line for name, line in self._names.outside.items() if name in mentioned)
        lines += self._imports({m for part in parts for m in self._uses(part)}, file, homes)
        lines += [f"{name} = {name}" for name in sorted(_BUILT_INS_OF_THE_LOOP & mentioned)]
        late = {
            node: self._imports(self._effective(used), file, homes)
            for one in statements
            for node, used in one.late_imports.items()
        }
        for module in modules:
            tree = ast.Module([one.node for one in self._all[module] if one in statements], [])
            if tree.body:
                lines += [f"\n# From {module}.py", unparsed(_Replacer(late).visit(tree)).rstrip()]
            for name, member in self._offered.get(module, {}).items():
                if homes[module] == file and name != self._names.flat[member]:
                    lines.append(f"{name} = {self._names.flat[member]}")
        return "\n".join(lines) + "\n"

    def _imports(self, members: set[Member], file: str, homes: Mapping[str, str]) -> list[str]:
        """The statements with which `file` gets those of the members that are in other files."""
        lines = []
        home_of = {member: homes[self._part_with(member)] for member in members}
        for home in sorted(set(home_of.values()) - {file}):
            there = (member for member in members if member.name and home_of[member] == home)
            listed = ", ".join(sorted(self._names.flat[member] for member in there))
            if listed:
                lines.append(f"from .{home} import {listed}")
            else:
                lines.append(f"from . import {home} as _{home}_file")
        return lines


def module_of(part: str) -> str:
    """The module that a part comes from."""
    return part.partition(":")[0]


def commonest_first(source: str) -> str:
    """The source, after a line that gives its commonest names the places that take one byte."""
    counts, tree = Counter[str](), ast.parse(source)
    shared = {*bound_in(tree), *vars(builtins)}
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) if name in shared:
                counts[name] += 1
            case ast.Attribute(_, name) | ast.arg(name) | ast.keyword(str(name)):
                counts[name] += 1
    if len(counts) < _SHORT_PLACES:
        return source
    listed = ".".join(name for name, _ in counts.most_common(_SHORT_PLACES - 2))
    reason = "The next line does nothing, but names that come early take less bytecode."
    return f"# {reason}\n__name__ or __name__.{listed}\n{source}"


class _Replacer(ast.NodeTransformer):
    """Replaces each import within a function or a condition by an import from the joined files."""

    def __init__(self, lines: Mapping[ast.ImportFrom, list[str]]) -> None:
        self._lines = lines

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if node not in self._lines:
            return [node]
        return ast.parse("\n".join(self._lines[node])).body


def _has_effect(node: ast.stmt) -> bool:
    """Whether a statement may do more than give names their values, and so can never be dropped."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            # MicroPython's own decorators only choose how a function is compiled.
            return any(not ast.unparse(d).startswith("micropython.") for d in node.decorator_list)
        case ast.Assign(targets, value):
            stores = (part for target in targets for part in ast.walk(target))
            is_stored_within = any(isinstance(n, ast.Subscript | ast.Attribute) for n in stores)
            return is_stored_within or any(isinstance(n, ast.Call) for n in ast.walk(value))
    return True
