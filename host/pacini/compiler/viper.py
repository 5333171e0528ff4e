"""Turns a portable kernel module into viper, so that neither is typed twice.

`pacini_fw.kernels` states the rules that such a module keeps to.
"""

import ast
import inspect
from types import ModuleType

_POINTERS = {"Words": ("ptr32", 32), "Shorts": ("ptr16", 16)}


def viper_source(module: ModuleType, word_bits: int) -> str:
    tree = ast.parse(inspect.getsource(module))
    for function in tree.body:
        if isinstance(function, ast.FunctionDef):
            _Translator(function, module, word_bits).translate()
    return ast.unparse(ast.fix_missing_locations(tree))


class _Translator(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef, module: ModuleType, word_bits: int) -> None:
        self._function = function
        self._globals = vars(module)
        self._word_bits = word_bits
        self._item_bits: dict[str, int] = {}

    def translate(self) -> None:
        function = self._function
        for argument in function.args.args:
            if isinstance(argument.annotation, ast.Name) and argument.annotation.id in _POINTERS:
                pointer, self._item_bits[argument.arg] = _POINTERS[argument.annotation.id]
                argument.annotation = ast.Name(pointer)
        function.body = [self.visit(statement) for statement in function.body]
        function.decorator_list = [ast.Attribute(ast.Name("micropython"), "viper")]
        if isinstance(function.returns, ast.Constant):  # viper rejects `-> None`
            function.returns = None

    def visit_Name(self, node: ast.Name) -> ast.expr:
        """Constants become literals: to viper, a global is an object to be looked up."""
        value = self._globals.get(node.id) if node.id.isupper() else None
        return ast.Constant(value) if isinstance(value, int) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        value = getattr(self._globals[ast.unparse(node.value)], node.attr)
        return ast.Constant(value) if isinstance(value, int) else node

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        self.generic_visit(node.value)  # a call whose result is unused needs no cast
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """Another kernel's result arrives as an object."""
        self.generic_visit(node)
        return node if ast.unparse(node.func) == "range" else ast.Call(ast.Name("int"), [node], [])

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        """Viper loads an item that is narrower than a register as unsigned."""
        self.generic_visit(node)
        spare = self._word_bits - self._item_bits[ast.unparse(node.value)]
        if not spare or isinstance(node.ctx, ast.Store):
            return node
        raised = ast.BinOp(node, ast.LShift(), ast.Constant(spare))
        return ast.BinOp(raised, ast.RShift(), ast.Constant(spare))
