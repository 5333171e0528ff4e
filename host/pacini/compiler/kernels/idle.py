"""Taking kernels that a model never runs out of a module's viper or bytecode source."""

import ast
from collections.abc import Collection


def without_idle(source: str, module: str, idle: Collection[str]) -> str:
    """The source of the kernel `module`, in which the `idle` kernels do nothing and give zero."""
    return ast.unparse(_Emptier(module, idle).visit(ast.parse(source)))


class _Emptier(ast.NodeTransformer):
    def __init__(self, module: str, idle: Collection[str]) -> None:
        self._idle = {*idle, *(name.removeprefix(f"{module}.") for name in idle)}

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node.name in self._idle:  # Bytecode is smaller than even an empty viper function.
            return ast.parse(f"def {node.name}(*_): return 0").body[0]
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) in self._idle:
            return ast.Constant(0)
        return self.generic_visit(node)
