"""A copy of the firmware, on Python's integers, that fails where a 32-bit board would differ."""

import ast
import importlib
import sys
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

import pacini_fw

PACKAGE = "checked_fw"
LIMIT = 1 << 30
_ROOT = Path(pacini_fw.__file__).parent
# These do not run when a sample arrives, and may allocate.
_EXEMPT = {"time_ms", "__init__", "learn"}


def small(value):
    assert not isinstance(value, int) or -LIMIT <= value < LIMIT, f"{value} is no small integer"
    return value


def shift(count):
    assert 0 <= count <= 30, f"a shift by {count}"
    return count


def index(position):
    assert position >= 0, "viper has no negative indexes"
    return position


def _call(check, node):
    return ast.Call(ast.Name("_check_" + check.__name__, ast.Load()), [node], [])


class _Checks(ast.NodeTransformer):
    def __init__(self, kernel):
        self.kernel = kernel

    def visit_FunctionDef(self, node):
        return node if node.name in _EXEMPT else self.generic_visit(node)

    def visit_Assign(self, node):
        return self.generic_visit(node) if node.col_offset else node

    def visit_AugAssign(self, node):
        value = ast.BinOp(
            ast.parse(ast.unparse(node.target), mode="eval").body, node.op, node.value
        )
        return self.generic_visit(ast.Assign([node.target], value))

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.LShift | ast.RShift):
            node.right = _call(shift, node.right)
        return _call(small, node)

    def visit_Subscript(self, node):
        self.generic_visit(node)
        if self.kernel:
            node.slice = _call(index, node.slice)
        return node


class _Loader(SourceFileLoader):
    def exec_module(self, module):
        path = Path(self.path)
        tree = _Checks(path.parent.name == "kernels").visit(ast.parse(path.read_text()))
        vars(module).update({"_check_" + check.__name__: check for check in (small, shift, index)})
        exec(compile(ast.fix_missing_locations(tree), path, "exec"), vars(module))


class _Finder:
    @staticmethod
    def find_spec(name, path, target=None):
        if name.startswith(PACKAGE + "."):
            return FileFinder(path[0], (_Loader, [".py"])).find_spec(name)
        return None


def module(name):
    if PACKAGE not in sys.modules:
        sys.modules[PACKAGE] = ModuleType(PACKAGE)
        sys.modules[PACKAGE].__path__ = [str(_ROOT)]
        sys.meta_path.insert(0, _Finder)
    return importlib.import_module(f"{PACKAGE}.{name}")
