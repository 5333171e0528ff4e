"""From a kernel function to assembly. Expressions are worked out in r0, with r1 to help."""

import ast
from collections.abc import Callable
from itertools import count

from .assembler import constant
from .frame import Frame
from .lower import lowered

_OPERATIONS = {
    ast.Add: "adds", ast.Sub: "subs", ast.Mult: "muls", ast.BitAnd: "ands", ast.BitOr: "orrs",
    ast.LShift: "lsls", ast.RShift: "asrs",
}  # fmt: skip
# When it holds, and when it does not.
_TESTS = {
    ast.Eq: ("eq", "ne"), ast.NotEq: ("ne", "eq"), ast.Lt: ("lt", "ge"), ast.GtE: ("ge", "lt"),
    ast.Gt: ("gt", "le"), ast.LtE: ("le", "gt"),
}  # fmt: skip


def function_assembly(function: ast.FunctionDef, label: str, resolve: Callable[[str], str]) -> str:
    """`resolve` gives the label for the name of a function that this one calls."""
    return "\n".join(_Generator(lowered(function), label, resolve).lines)


def _number(node: ast.expr, below: int) -> int | None:
    fits = (
        isinstance(node, ast.Constant) and isinstance(node.value, int) and 0 <= node.value < below
    )
    return ast.literal_eval(node) if fits else None


def _is_leaf(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant | ast.Name)


class _Generator:
    def __init__(
        self, function: ast.FunctionDef, label: str, resolve: Callable[[str], str]
    ) -> None:
        self._frame, self._resolve = Frame(function), resolve
        self._labels = (f"{label}.{number}" for number in count())
        self._shorts = {a.arg for a in function.args.args if ast.unparse(a).endswith("Shorts")}
        self._loops: list[tuple[str, str]] = []
        self._spilled = 0
        self.lines = [f"{label}:", *self._frame.enter()]
        self._block(function.body)
        if not isinstance(function.body[-1], ast.Return):
            # MicroPython makes an object of r0, and a stray large value would allocate.
            self._emit("movs r0, #0", *self._frame.leave())

    def _emit(self, *lines: str) -> None:
        self.lines += lines

    def _move(self, to: str, source: str) -> str:
        if to != source:
            self._emit(f"mov {to}, {source}")
        return to

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            match statement:
                case ast.Assign([ast.Name(name)], value) if name in self._frame.registers:
                    self._move(
                        self._frame.registers[name], self._value(value, self._frame.registers[name])
                    )
                case ast.Assign(targets, value):
                    register = self._value(value)
                    for target in targets:
                        register = self._store(target, register)
                case ast.If(test, body, otherwise):
                    self._choose(test, body, otherwise)
                case ast.While(test, body, ending):
                    top, again, done = (next(self._labels) for _ in range(3))
                    self._loops.append((again, done))
                    self._jump(test, False, done)
                    self._emit(f"{top}:")
                    self._block(body)
                    self._emit(f"{again}:")
                    self._block(ending)
                    self._jump(test, True, top)
                    self._emit(f"{done}:")
                    self._loops.pop()
                case ast.Continue() | ast.Break():
                    self._emit(f"b {self._loops[-1][isinstance(statement, ast.Break)]}")
                case ast.Return(value) if value:
                    self._move("r0", self._value(value))
                    self._emit(*self._frame.leave())
                case ast.Expr(value):
                    self._move("r0", self._value(value))
                case _:
                    raise ValueError(f"not in the kernels' subset: {ast.unparse(statement)}")

    def _choose(self, test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        skip, done = next(self._labels), next(self._labels)
        self._jump(test, False, skip)
        self._block(body)
        self._emit(*[f"b {done}"] * bool(otherwise), f"{skip}:")
        self._block(otherwise)
        self._emit(f"{done}:")

    def _jump(self, test: ast.expr, when: bool, label: str) -> None:
        match test:
            case ast.BoolOp(op, [*early, last]):
                decisive, past = isinstance(op, ast.Or), next(self._labels)
                for part in early:
                    self._jump(part, decisive, label if decisive == when else past)
                self._jump(last, when, label)
                self._emit(f"{past}:")
            case ast.Compare(left, [op], [right]):
                if (number := _number(right, 256)) is None:
                    self._emit("cmp {}, {}".format(*self._operands(left, right)))
                else:
                    self._emit(f"cmp {self._value(left)}, #{number}")
                self._emit(f"b{_TESTS[type(op)][not when]} {label}")
            case _:
                self._jump(ast.Compare(test, [ast.NotEq()], [ast.Constant(0)]), when, label)

    def _value(self, node: ast.expr, to: str = "r0") -> str:
        """The register that holds it: `to` where that is no extra work. A leaf spoils no other."""
        match node:
            case ast.Constant(int(number)):
                self._emit(*constant(to, number))
            case ast.Name(name) if name in self._frame.registers:
                return self._frame.registers[name]
            case ast.Name(name):
                self._emit(f"ldr {to}, {self._frame.home(name)}")
            case ast.Subscript(ast.Name(name) as array, index):
                load = "ldrsh" if name in self._shorts else "ldr"
                self._emit(f"{load} {to}, {self._address(array, index)}")
            case ast.BinOp(left, op, right):
                return self._arithmetic(_OPERATIONS[type(op)], left, right, to)
            case ast.IfExp(test, chosen, other):
                self._choose(test, [ast.Expr(chosen)], [ast.Expr(other)])
                return "r0"
            case ast.Call(function, arguments):
                if any(isinstance(n, ast.Call) for later in arguments[1:] for n in ast.walk(later)):
                    raise ValueError(f"only a first argument may hold a call: {ast.unparse(node)}")
                for at, argument in enumerate(arguments):
                    self._emit(f"str {self._value(argument)}, [sp, #{4 * at}]")
                self._emit(f"bl {self._resolve(ast.unparse(function))}")
                return "r0"
            case _:
                raise ValueError(f"not in the kernels' subset: {ast.unparse(node)}")
        return to

    def _operands(self, left: ast.expr, right: ast.expr) -> tuple[str, str]:
        if _is_leaf(right):
            return self._value(left), self._value(right, "r1")
        second = self._value(right)
        if _is_leaf(left):
            return self._value(left, "r1"), second
        place = self._frame.spill(self._spilled)
        self._emit(f"str {second}, {place}")
        self._spilled += 1
        first = self._value(left)
        self._spilled -= 1
        self._emit(f"ldr r1, {place}")
        return first, "r1"

    def _arithmetic(self, operation: str, left: ast.expr, right: ast.expr, to: str) -> str:
        three_operands = operation in ("adds", "subs")
        number = _number(right, 256 if three_operands else 31)
        if number == 0 and operation not in ("muls", "ands"):
            return self._value(left, to)
        if number and (operation in ("lsls", "asrs") or (three_operands and number < 8)):
            self._emit(f"{operation} {to}, {self._value(left)}, #{number}")
        elif number and three_operands:
            self._emit(f"{operation} {self._move(to, self._value(left))}, #{number}")
        elif three_operands:
            self._emit("{} {}, {}, {}".format(operation, to, *self._operands(left, right)))
        else:
            first, second = self._operands(left, right)
            if to == second != first and operation in ("lsls", "asrs"):
                to = "r1" if second == "r0" else "r0"
            elif to == second:
                first, second = second, first
            self._emit(f"{operation} {self._move(to, first)}, {second}")
        return to

    def _address(self, array: ast.Name, index: ast.expr) -> str:
        """An operand that may use r0 and r1."""
        short, offset = array.id in self._shorts, 0
        if not short and (number := _number(index, 32)) is not None:
            return f"[{self._value(array)}, #{4 * number}]"
        match index:
            case ast.BinOp(left, ast.Add(), right) if not short and _number(right, 32) is not None:
                index, offset = left, 4 * ast.literal_eval(right)
        self._emit(f"lsls r0, {self._value(index)}, #{1 if short else 2}")
        base = self._value(array, "r1")
        if not offset:
            return f"[{base}, r0]"
        self._emit(f"adds r0, r0, {base}")
        return f"[r0, #{offset}]"

    def _store(self, target: ast.expr, register: str) -> str:
        """Returns where the value is afterwards."""
        match target:
            case ast.Name(name) if name in self._frame.registers:
                return self._move(self._frame.registers[name], register)
            case ast.Name(name):
                self._emit(f"str {register}, {self._frame.home(name)}")
            case ast.Subscript(ast.Name(name) as array, index):
                parked = register in ("r0", "r1")
                if parked:
                    self._emit(f"mov r12, {register}")
                address = self._address(array, index)
                if parked:
                    if address == "[r1, r0]":  # r1 is needed for the value
                        self._emit("adds r0, r0, r1")
                        address = "[r0, #0]"
                    register = self._move("r1", "r12")
                self._emit(f"{'strh' if name in self._shorts else 'str'} {register}, {address}")
        return register
