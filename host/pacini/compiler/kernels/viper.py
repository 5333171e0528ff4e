"""Translates a portable kernel module to viper, so that no kernel has to be written twice."""

import ast
import re
from collections import Counter
from types import ModuleType

from pacini_fw.kernels.bank_layout import BLOCK

from .fold import bound_in, folded_module
from .subset import ITEM_BITS, check

_REGISTERS = 2  # mpy-cross keeps this many of a viper function's variables in registers.
_LOOP_WEIGHT = 8
_COMMUTATIVE = ast.Add | ast.Mult | ast.BitAnd | ast.BitOr
_COMPOUND = ast.BinOp | ast.Subscript


def viper_source(module: ModuleType, word_bits: int) -> str:
    """A kernel module as viper for a machine of `word_bits`. Raises SubsetError."""
    check(module)
    tree = _Translator(word_bits).visit(folded_module(module))
    return ast.unparse(ast.fix_missing_locations(tree))


def unrolled_twin(source: str) -> str:
    """The source of `sweep_viper.py`, with an unrolled copy of its sample loop for whole blocks.

    The loop's first statement works out a step, which is the same for every band. The unrolled copy
    reads each step from a variable of its own, which is set once ahead of the loop over the bands.
    """
    return ast.unparse(_Unroller().visit(ast.parse(source)))


class _Unroller(ast.NodeTransformer):
    def __init__(self) -> None:
        self._steps: list[str] = []

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        # `power` lives in a register and is unused here, so holding `rounding` in it saves loads.
        steps = "; ".join(self._steps).replace("rounding", "power")
        ahead = f"missing = {BLOCK} - count\nif missing == 0: power = rounding; {steps}"
        return [*ast.parse(ahead).body, node]

    def visit_For(self, node: ast.For) -> ast.If:
        body = "\n".join(map(ast.unparse, node.body))
        samples: list[ast.stmt] = []
        for i in range(1, BLOCK):
            numbered = re.sub(r"\bstep\b", f"step{i}", body.replace("[i]", f"[{i}]"))
            step, *sample = ast.parse(numbered).body
            self._steps.append(ast.unparse(step))
            samples += sample
        return ast.If(ast.Name("missing"), [node], samples)


def _give_registers_to_the_busiest(function: ast.FunctionDef) -> None:
    """Viper keeps only the first parameters in registers, so let busier variables stand in there.

    Such a variable receives the argument, and hands it on to the real parameter at once.
    """
    uses, parameters = _uses_in(function), function.args.args
    holders = [
        one for one in parameters[:_REGISTERS] if ast.unparse(one.annotation or one) == "int"
    ]
    own = {*bound_in(function)} - {one.arg for one in parameters}
    busiest = [name for name, _ in uses.most_common() if name in own]
    start = 1 if ast.get_docstring(function) else 0
    for holder, name in zip(sorted(holders, key=lambda one: uses[one.arg]), busiest, strict=False):
        if uses[name] > uses[holder.arg] + _LOOP_WEIGHT:
            function.body[start:start] = ast.parse(f"{holder.arg} = {name}").body
            holder.arg = name


def _uses_in(node: ast.AST, weight: int = 1) -> Counter[str]:
    """How often each name is used, where a use within a loop counts as several."""
    if isinstance(node, ast.Name):
        return Counter({node.id: weight})
    if isinstance(node, ast.For | ast.While):
        weight *= _LOOP_WEIGHT
    return sum((_uses_in(child, weight) for child in ast.iter_child_nodes(node)), Counter[str]())


class _Translator(ast.NodeTransformer):
    def __init__(self, word_bits: int) -> None:
        self._word_bits = word_bits
        self._item_bits: dict[str, int] = {}

    def visit_FunctionDef(self, function: ast.FunctionDef) -> ast.FunctionDef:
        for argument in function.args.args:
            if isinstance(kind := argument.annotation, ast.Name) and kind.id in ITEM_BITS:
                self._item_bits[argument.arg] = ITEM_BITS[kind.id]
                argument.annotation = ast.Name(f"ptr{ITEM_BITS[kind.id]}")
        function.body = [self.visit(statement) for statement in function.body]
        _give_registers_to_the_busiest(function)
        function.decorator_list = [ast.Attribute(ast.Name("micropython"), "viper")]
        if isinstance(function.returns, ast.Constant):  # Viper rejects `-> None`.
            function.returns = None
        return function

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        """Spell out an update of a variable, so that `visit_BinOp` can order its operands."""
        if not isinstance(node.target, ast.Name):
            self.generic_visit(node)
            return node
        updated = ast.BinOp(ast.Name(node.target.id, ast.Load()), node.op, node.value)
        return ast.Assign([node.target], self.visit(updated))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """Put a variable last, or viper stores it on its stack while it works out the rest."""
        self.generic_visit(node)
        is_variable_first = isinstance(node.left, ast.Name) and isinstance(node.right, _COMPOUND)
        if is_variable_first and isinstance(node.op, _COMMUTATIVE):
            node.left, node.right = node.right, node.left
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        self.generic_visit(node.value)  # A call whose result is unused needs no cast.
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """Cast the result of another kernel to int, because viper receives it as an object."""
        self.generic_visit(node)
        return node if ast.unparse(node.func) == "range" else ast.Call(ast.Name("int"), [node], [])

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        """Restore an item's sign, which viper drops if the item is narrower than a register."""
        self.generic_visit(node)
        spare = self._word_bits - self._item_bits[ast.unparse(node.value)]
        if not spare or isinstance(node.ctx, ast.Store):
            return node
        raised = ast.BinOp(node, ast.LShift(), ast.Constant(spare))
        return ast.BinOp(raised, ast.RShift(), ast.Constant(spare))
