"""Checks that a kernel keeps to the rules that `pacini_fw.kernels` lists.

The viper and Thumb compilers rely on this check, and do not handle anything that it refuses.
"""

import ast
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import ModuleType
from typing import NoReturn, TypeVar

from .fold import bound_in, constant_value, folded_module, look_up

MOST_ARGUMENTS = 7
ITEM_BITS = {"Words": 32, "Shorts": 16}  # These are the two types of array that a kernel may take.
_MOST_BITS = 30
_OPERATORS = ast.Add | ast.Sub | ast.Mult | ast.FloorDiv | ast.BitAnd | ast.BitOr
_SHIFTS = ast.LShift | ast.RShift
_COMPARISONS = ast.Eq | ast.NotEq | ast.Lt | ast.LtE | ast.Gt | ast.GtE
_LEFT = "<left>"  # This made-up variable gets a value at each `return` or `break`.
_Node = TypeVar("_Node")


class SubsetError(Exception):
    """A kernel cannot be compiled. The message gives the kernel, the line and the cause."""

    def __init__(self, kernel: str, line: int, cause: str) -> None:
        super().__init__(f"{kernel}, line {line}: {cause}")


class Kernel:
    """A function at the top level of a kernel module."""

    def __init__(self, module: ModuleType, function: ast.FunctionDef) -> None:
        self.module, self.function = module, function
        # The name has the form `module.function`, and is also the kernel's label in Thumb code.
        self.name = f"{module.__name__.rpartition('.')[2]}.{function.name}"
        self.variables = set(bound_in(function))  # These include the parameters.
        # This holds each parameter's declared type, by its name.
        self.parameters = {a.arg: _spelling(a.annotation) for a in function.args.args}

    def callee(self, call: ast.Call) -> "Kernel | None":
        """The kernel that `call` invokes, or None if it invokes something else."""
        return kernel_for(look_up(call.func, self.module, self.variables), self.module)


@cache
def kernels_in(module: ModuleType) -> tuple[Kernel, ...]:
    """A module's kernels, with constants folded in and no docstrings. Copy one to change it."""
    functions = [node for node in folded_module(module).body if isinstance(node, ast.FunctionDef)]
    for function in filter(ast.get_docstring, functions):
        del function.body[0]
    return tuple(Kernel(module, function) for function in functions)


def kernel_for(value: object, user: ModuleType) -> Kernel | None:
    """The kernel that `value` is, or None unless it is a function from the package of `user`."""
    function = inspect.unwrap(value) if callable(value) else None  # numba may have wrapped it.
    if not inspect.isfunction(function):
        return None
    home = sys.modules[function.__module__]
    kernels = kernels_in(home) if home.__package__ == user.__package__ else ()
    return next((k for k in kernels if k.function.name == function.__qualname__), None)


@cache
def check(module: ModuleType) -> None:
    """Raises a SubsetError for the first thing in the module that breaks a rule."""
    for kernel in kernels_in(module):
        _Checker(kernel).check()


def _spelling(node: ast.expr | None) -> str:
    return ast.unparse(node) if node else ""


def _calls(node: ast.AST) -> Iterator[ast.Call]:
    return (part for part in ast.walk(node) if isinstance(part, ast.Call))


def _indexes(node: ast.AST) -> set[str]:
    return {ast.unparse(part.target) for part in ast.walk(node) if isinstance(part, ast.For)}


@cache
def _callees(kernel: Kernel) -> list[Kernel]:
    return [callee for call in _calls(kernel.function) if (callee := kernel.callee(call))]


def reachable(starts: Iterable[_Node], uses: Callable[[_Node], Iterable[_Node]]) -> set[_Node]:
    """The definitions in `starts`, and all that they use, directly or through others."""
    seen, waiting = set(), list(starts)
    while waiting:
        if (one := waiting.pop()) not in seen:
            seen.add(one)
            waiting += uses(one)
    return seen


class _Checker:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel, self._function = kernel, kernel.function
        self._arrays = {name: kind for name, kind in kernel.parameters.items() if kind in ITEM_BITS}
        self._result = _spelling(kernel.function.returns)
        # These variables have a value on every path to the line that is being checked.
        self._known = set(kernel.parameters)

    def check(self) -> None:
        self._signature()
        self._block(self._function.body)
        if self._result == "int" and _LEFT not in self._known:
            self._refuse(self._function, "may reach its end without returning a number")

    def _refuse(self, node: ast.stmt | ast.expr | ast.arg, cause: str) -> NoReturn:
        text = node.name if isinstance(node, ast.FunctionDef) else ast.unparse(node).split("\n")[0]
        raise SubsetError(self._kernel.name, node.lineno, f"`{text}` {cause}")

    def _signature(self) -> None:
        function, given = self._function, self._function.args
        if function.decorator_list:
            self._refuse(function, "has a decorator")
        if given.posonlyargs or given.vararg or given.kwonlyargs or given.kwarg or given.defaults:
            self._refuse(function, "may have only plain parameters, with no defaults")
        if len(given.args) > MOST_ARGUMENTS:
            self._refuse(function, f"has more than {MOST_ARGUMENTS} parameters")
        for parameter in given.args:
            if _spelling(parameter.annotation) not in ("int", *ITEM_BITS):
                self._refuse(parameter, "must be declared int, Words or Shorts")
        if self._result not in ("int", "None"):
            self._refuse(function, "must be declared to return int or None")
        if self._kernel.variables & {"int", "range"}:
            self._refuse(function, "has a variable that hides int or range")

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            match statement:
                case ast.Assign(targets, value):
                    self._number(value)
                    for target in targets:
                        self._target(target)
                case ast.AugAssign(ast.Subscript(), ast.RShift() | ast.FloorDiv()):
                    self._refuse(statement, "would lose the sign in viper: write a[i] = a[i] op x")
                case ast.AugAssign(target, operator, value):
                    self._number(target)
                    self._operation(statement, operator, value)
                case ast.If(test, body, otherwise):
                    self._condition(test)
                    self._known = self._known_after(body) & self._known_after(otherwise)
                case ast.While(test, body, []):
                    self._known -= _indexes(statement)
                    self._condition(test)
                    self._known_after(body)
                case ast.For(ast.Name() as index, ast.Call(ast.Name("range")) as call, body, []):
                    self._range(call)
                    self._known -= _indexes(statement)
                    self._known_after([ast.Assign([index], ast.Constant(0)), *body])
                case ast.While() | ast.For():
                    self._refuse(statement, "has an `else`, or takes no variable through a range()")
                case ast.Return(value) if bool(value) != (self._result == "int"):
                    self._refuse(statement, f"does not match `-> {self._result}`")
                case ast.Return() | ast.Break():
                    if isinstance(statement, ast.Return) and statement.value:
                        self._number(statement.value)
                    # This path goes no further, so it cannot lead to a read of an unset variable.
                    self._known |= {_LEFT, *self._kernel.variables}
                case ast.Expr(ast.Call() as call):
                    self._call(call)
                case _:
                    self._refuse(statement, "is not a statement that a kernel may have")

    def _known_after(self, statements: list[ast.stmt]) -> set[str]:
        """Check statements that may not run, and return which variables have values if they do."""
        before = set(self._known)
        self._block(statements)
        after, self._known = self._known, before
        return after

    def _target(self, target: ast.expr) -> None:
        if isinstance(target, ast.Name):
            self._known.add(target.id)
        elif not isinstance(target, ast.Subscript):
            self._refuse(target, "is not one variable or one item of an array")
        self._number(target)

    def _range(self, call: ast.Call) -> None:
        if call.keywords or not 1 <= len(call.args) <= 3:
            self._refuse(call, "takes one to three plain arguments")
        for bound in call.args:
            self._number(bound)
        if len(call.args) == 3 and not constant_value(call.args[2]):
            self._refuse(call, "needs a constant step that is not zero")
        if len(call.args) > 1 and len(list(_calls(call))) > 1:
            self._refuse(call, "has a call, but MicroPython works out the stop before the start")

    def _condition(self, test: ast.expr) -> None:
        match test:
            case ast.BoolOp(_, parts):
                for part in parts:
                    self._condition(part)
            case ast.Compare(left, [operator], [right]) if isinstance(operator, _COMPARISONS):
                self._number(left)
                self._number(right)
            case ast.Compare():
                self._refuse(test, "must compare two numbers, with one of == != < <= > >=")
            case _:
                self._number(test)

    def _number(self, node: ast.expr) -> None:
        match node:
            case ast.Constant(value) if type(value) is int:
                pass
            case ast.Name(name) if name in self._arrays:
                self._refuse(node, "is an array, which may only be indexed or passed on")
            case ast.Name(name) if name in self._kernel.variables:
                if name not in self._known:
                    self._refuse(node, "may be read before it has a value, or after its `for` loop")
            case ast.Constant() | ast.Name() | ast.Attribute():
                self._refuse(node, "is neither a variable nor an integer constant")
            case ast.Subscript(array, index):
                if ast.unparse(array) not in self._arrays:
                    self._refuse(array, "is not an array")
                self._number(index)
                if (constant_value(index) or 0) < 0:
                    self._refuse(node, "has a negative index")
            case ast.BinOp(left, operator, right):
                self._number(left)
                self._operation(node, operator, right)
            case ast.UnaryOp(ast.USub(), operand):
                self._number(operand)
                if constant_value(operand) is None:
                    self._refuse(node, "is miscompiled by MicroPython 1.23 to 1.28: write 0 - x")
            case ast.IfExp(test, chosen, other):
                self._condition(test)
                self._number(chosen)
                self._number(other)
            case ast.Call():
                if _spelling(self._call(node).function.returns) != "int":
                    self._refuse(node, "returns no number")
            case ast.Compare() | ast.BoolOp():
                self._refuse(node, "may only be a condition")
            case _:
                self._refuse(node, "is not an expression that a kernel may have")
        if abs(constant_value(node) or 0) >> _MOST_BITS:
            self._refuse(node, f"is not within +-2^{_MOST_BITS}")

    def _operation(
        self, node: ast.BinOp | ast.AugAssign, operator: ast.operator, right: ast.expr
    ) -> None:
        if not isinstance(operator, _OPERATORS | _SHIFTS):
            self._refuse(node, "has an operator other than + - * // & | << >>")
        self._number(right)
        if (value := constant_value(right)) is None:
            return
        if isinstance(operator, _SHIFTS) and not 0 <= value <= _MOST_BITS:
            self._refuse(node, f"must shift by 0 to {_MOST_BITS}")
        if isinstance(operator, ast.FloorDiv) and value <= 0:
            self._refuse(node, "must divide by a positive number")

    def _call(self, call: ast.Call) -> Kernel:
        if not (callee := self._kernel.callee(call)):
            self._refuse(call.func, "is not a kernel")
        if self._kernel in reachable([callee], _callees):
            self._refuse(call, "is recursive")
        kinds = list(callee.parameters.values())
        if call.keywords or len(call.args) != len(kinds):
            self._refuse(call, f"must give {len(kinds)} arguments, with no keywords")
        for argument, kind in zip(call.args, kinds, strict=True):
            if kind not in ITEM_BITS:
                self._number(argument)
            elif self._arrays.get(ast.unparse(argument)) != kind:
                self._refuse(argument, f"is passed to {callee.name}, which takes {kind} there")
        return callee
