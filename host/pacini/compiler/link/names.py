"""What each name in a package stands for, and what it is called once all share one namespace.

Modules are named by paths such as `sensors/source`.
"""

import ast
import builtins
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ..kernels.fold import Comprehension, Function, bound_in
from ..strip import bare
from .settle import Facts, settle

Import = ast.Import | ast.ImportFrom


class JoinError(Exception):
    """The firmware holds code whose meaning would change if its modules were joined."""

    def __init__(self, module: str, node: ast.stmt | ast.expr, problem: str) -> None:
        super().__init__(f"{module}.py, line {node.lineno}: {problem}")


class Member(NamedTuple):
    """A name at the top of a module. With an empty name, it stands for the module itself."""

    module: str
    name: str = ""


class Names:
    """Follows names through the imports of a package. Raises JoinError for an ambiguous one."""

    def __init__(self, sources: Mapping[str, str], facts: Facts) -> None:
        self.trees = {module: bare(source) for module, source in sources.items()}
        for tree in self.trees.values():
            settle(tree, facts)
        self.defined = {module: Counter(bound_in(tree)) for module, tree in self.trees.items()}
        self.reassigned: set[Member] = set()
        self.imported: dict[str, dict[str, Member]] = {module: {} for module in sources}
        # For each name that the top of a module imports from outside the package, this holds the
        # statement that imports it.
        self.outside: dict[str, str] = {}
        self._taken = set(vars(builtins))
        for module in sources:
            self._read(module)
        self.flat = self._flat_names()

    def resolve(self, member: Member) -> Member | None:
        """Follow a name through any imports to its definition. None means outside the package."""
        if not member.name or member.name in self.defined[member.module]:
            return member
        further = self.imported[member.module].get(member.name)
        return further and self.resolve(further)

    def imports_of(self, module: str, node: ast.AST) -> dict[str, Member]:
        """What a statement imports from the package, by the name that it gives to each."""
        if not (isinstance(node, ast.ImportFrom) and node.level):
            return {}
        path = module.split("/")[: -node.level] + (node.module.split(".") if node.module else [])
        found = {}
        for alias in node.names:
            if alias.name == "*":
                raise JoinError(module, node, "`import *` cannot be joined. List the names.")
            if submodule := self._module_at([*path, alias.name]):
                found[alias.asname or alias.name] = Member(submodule)
            elif source := self._module_at(path):
                if source == module:
                    raise JoinError(
                        module, node, f"There is no {'/'.join([*path, alias.name])}.py."
                    )
                found[alias.asname or alias.name] = Member(source, alias.name)
        return found

    def _module_at(self, path: list[str]) -> str | None:
        candidates = "/".join(path), "/".join([*path, "__init__"])
        return next((name for name in candidates if name in self.trees), None)

    def _read(self, module: str) -> None:
        tree = self.trees[module]
        for node in ast.walk(tree):
            if isinstance(node, ast.Global):
                self.reassigned.update(Member(module, name) for name in node.names)
                self.defined[module].update(node.names)
            elif isinstance(node, Function | Comprehension | ast.ClassDef):
                self._taken.update(bound_in(node))
            elif isinstance(node, Import):
                self._read_import(module, node, node in tree.body)

    def _read_import(self, module: str, node: Import, is_at_top: bool) -> None:
        inside = self.imports_of(module, node)
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            is_ambiguous = name in self.defined[module]
            if name in inside:
                is_ambiguous |= self.imported[module].setdefault(name, inside[name]) != inside[name]
            else:
                self._taken.add(name)
                if is_at_top:
                    line = f"{ast.unparse(node).partition('import ')[0]}import {ast.unparse(alias)}"
                    is_ambiguous |= self.outside.setdefault(name, line) != line
            if is_ambiguous:
                raise JoinError(module, node, f"`{name}` also stands for something else. Use `as`.")

    def _flat_names(self) -> dict[Member, str]:
        """Each member's name once joined. One that clashes gets a prefix, as in `module_name`."""
        counts = Counter(name for names in self.defined.values() for name in names)
        flat, in_use = {}, self._taken | counts.keys()
        for module, names in sorted(self.defined.items()):
            for name in sorted(names):
                unique = name
                if counts[name] > 1 or name in self._taken:
                    unique = f"{module.removesuffix('/__init__').rpartition('/')[2]}_{name}"
                    while unique in in_use:
                        unique += "_"
                in_use.add(unique)
                flat[Member(module, name)] = name if module == "__init__" else unique
        return flat
