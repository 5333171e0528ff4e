"""Joining a package's many modules into a few files.

On a board each module costs a block of flash, a table of globals and its own copy of every name
that it imports. So whole modules are put side by side in one file, without the functions and
classes that nothing uses. A class is never taken apart. Code that would change its meaning raises
JoinError, which names the file and the line.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from graphlib import TopologicalSorter

from ..strip import unparsed
from .names import Member, Names
from .rename import Constants, Statement, statements_of

# To reach a built-in, MicroPython first searches every global, which takes 5,000 cycles in the
# largest file. So a file binds the built-ins that the sample loop calls as globals of its own.
_BUILT_INS_OF_THE_LOOP = {"any", "bool", "len", "max", "min", "round"}


class Joiner:
    """Keeps only the code that the `public` modules use. Those keep all their names importable.

    Modules are named by paths such as `sensors/source`.
    """

    def __init__(self, sources: Mapping[str, str], public: Collection[str]) -> None:
        self._names = names = Names(sources)
        self._constants = Constants(names)
        self._all = {name: list(statements_of(name, names, self._constants)) for name in sources}
        self._offered = {module: self._members_of(module) for module in public}
        self._used: set[Member] = set()
        waiting = [Member(module) for module in public]
        while waiting:
            if (member := waiting.pop()) not in self._used:
                self._used.add(member)
                waiting += self._wanted_by(member)

    @property
    def modules(self) -> list[str]:
        """The modules that are in use."""
        return sorted({member.module for member in self._used})

    def needs(self, module: str) -> set[str]:
        """The modules that must be imported before this one can load."""
        return {member.module for member in self._uses(module)} - {module}

    def needs_later(self, module: str) -> set[str]:
        """The modules that `module` imports late: within a function or under a condition."""
        imports = (used for one in self._kept(module) for used in one.late_imports.values())
        return {member.module for used in imports for member in used} - {module}

    def files(self, homes: Mapping[str, str]) -> dict[str, str]:
        """The source of each file, where `homes` names the file of each module. Call it once."""
        contents, earlier = defaultdict(list), defaultdict[str, set[str]](set)
        needs = {module: sorted(self.needs(module)) for module in self.modules}
        for module in TopologicalSorter(needs).static_order():
            contents[homes[module]].append(module)
            earlier[homes[module]] |= {homes[other] for other in needs[module]} - {homes[module]}
        # This raises CycleError if the layout would have two files import each other.
        order = TopologicalSorter(earlier).static_order()
        return {file: self._source(file, contents[file], homes) for file in sorted(order)}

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
        active = (name for name in imported if any(_has_effect(s.node) for s in self._all[name]))
        return {*map(Member, active), *self._offered.get(module, {}).values()}

    def _kept(self, module: str) -> list[Statement]:
        return [
            one
            for one in self._all[module]
            if _has_effect(one.node) or any(Member(module, n) in self._used for n in one.defines)
        ]

    def _uses(self, module: str) -> set[Member]:
        return self._uses_at_import(module).union(*(one.uses for one in self._kept(module)))

    def _source(self, file: str, modules: list[str], homes: Mapping[str, str]) -> str:
        statements = [one for module in modules for one in self._kept(module)]
        nodes = (node for one in statements for node in ast.walk(one.node))
        mentioned = {node.id for node in nodes if isinstance(node, ast.Name)}
        lines = sorted(line for name, line in self._names.outside.items() if name in mentioned)
        lines += self._imports({m for module in modules for m in self._uses(module)}, file, homes)
        lines += [f"{name} = {name}" for name in sorted(_BUILT_INS_OF_THE_LOOP & mentioned)]
        late = {
            node: self._imports(used, file, homes)
            for one in statements
            for node, used in one.late_imports.items()
        }
        for module in modules:
            tree = ast.Module([one.node for one in self._kept(module)], [])
            lines += [f"\n# From {module}.py", unparsed(_Replacer(late).visit(tree)).rstrip()]
            for name, member in self._offered.get(module, {}).items():
                if name != self._names.flat[member]:
                    lines.append(f"{name} = {self._names.flat[member]}")
        return "\n".join(lines) + "\n"

    def _imports(self, members: set[Member], file: str, homes: Mapping[str, str]) -> list[str]:
        """The statements with which `file` gets those of the members that are in other files."""
        lines = []
        for home in sorted({homes[member.module] for member in members} - {file}):
            there = (member for member in members if member.name and homes[member.module] == home)
            listed = ", ".join(sorted(self._names.flat[member] for member in there))
            if listed:
                lines.append(f"from .{home} import {listed}")
            else:
                lines.append(f"from . import {home} as _{home}_file")
        return lines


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
