"""Turns a kernel into assembly. Expressions are worked out in the scratch registers r0 and r1.

Operands and arguments are worked out from left to right, as in Python: a call may write to an
array that its neighbour reads.
"""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from ..subset import Kernel, SubsetError
from .assembler import MOST_STACK_STEP, NEAR_WORDS, constant
from .frame import Frame
from .lower import holds, lowered

_OPERATIONS = {
    ast.Add: "adds", ast.Sub: "subs", ast.Mult: "muls", ast.BitAnd: "ands", ast.BitOr: "orrs",
    ast.LShift: "lsls", ast.RShift: "asrs",
}  # fmt: skip
_LEAF = ast.Constant | ast.Name
_IF_TRUE = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.GtE: "ge", ast.Gt: "gt", ast.LtE: "le"}
_OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}


def function_assembly(kernel: Kernel) -> str:
    """The assembly of a kernel that has passed `subset.check`, labelled with its name."""
    function = lowered(kernel)
    # The frame's size depends on how many values are spilled at once, so a first pass counts them.
    spills = _Generator(kernel, function, 0).most_spilled
    generator = _Generator(kernel, function, spills)
    if generator.frame.size > MOST_STACK_STEP:
        raise SubsetError(kernel.name, function.lineno, "it is too large for Thumb: split it")
    return "\n".join(generator.lines)


def _immediate(node: ast.expr, below: int) -> int | None:
    """The node's value if it is a constant in `range(below)`, and otherwise None."""
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, int) and 0 <= value < below else None


def _other_scratch(register: str) -> str:
    """The scratch register, r0 or r1, that is free while `register` is in use."""
    return "r0" if register == "r1" else "r1"


class _Generator:
    def __init__(self, kernel: Kernel, function: ast.FunctionDef, spills: int) -> None:
        self.frame = Frame(function, spills)
        self._labels = (f"{kernel.name}.{number}" for number in count())
        self._shorts = {name for name, kind in kernel.parameters.items() if kind == "Shorts"}
        self._loop_ends: list[str] = []  # A `break` jumps to the last of these labels.
        self._spilled = self.most_spilled = 0
        self.lines = [f"{kernel.name}:", *self.frame.prologue]
        self._block(function.body)
        if not (function.body and isinstance(function.body[-1], ast.Return)):
            self._return(None)

    def _emit(self, *lines: str) -> None:
        self.lines += lines

    def _move(self, to: str, source: str) -> str:
        if to != source:
            self._emit(f"mov {to}, {source}")
        return to

    @contextmanager
    def _spill(self, register: str) -> Iterator[str]:
        """Store a register on the stack, and yield its place, which lasts as long as the `with`."""
        place = self.frame.spill(self._spilled)
        self._emit(f"str {register}, {place}")
        self._spilled += 1
        self.most_spilled = max(self.most_spilled, self._spilled)
        yield place
        self._spilled -= 1

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            match statement:
                case ast.Assign([ast.Name(name)], value) if home := self.frame.registers.get(name):
                    self._move(home, self._value(value, home))
                case ast.Assign(targets, value):
                    register = self._value(value)
                    for target in targets:
                        register = self._store(target, register)
                case ast.If(test, body, otherwise):
                    self._choose(test, body, otherwise)
                case ast.While(test, body):
                    self._loop(test, body)
                case ast.Break():
                    self._emit(f"b {self._loop_ends[-1]}")
                case ast.Return(value):
                    self._return(value)
                case ast.Expr(value):
                    self._move("r0", self._value(value))
                case _:
                    raise AssertionError(statement)

    def _return(self, value: ast.expr | None) -> None:
        # Return 0 for None: MicroPython turns r0 into an int, and a large leftover would allocate.
        self._move("r0", self._value(value or ast.Constant(0)))
        self._emit(*self.frame.epilogue)

    def _loop(self, test: ast.expr, body: list[ast.stmt]) -> None:
        top, end = next(self._labels), next(self._labels)
        self._loop_ends.append(end)
        self._jump(test, False, end)
        self._emit(f"{top}:")
        self._block(body)
        self._jump(test, True, top)
        self._emit(f"{self._loop_ends.pop()}:")

    def _choose(self, test: ast.expr, body: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        skip, done = next(self._labels), next(self._labels)
        self._jump(test, False, skip)
        self._block(body)
        if otherwise:
            self._emit(f"b {done}")
        self._emit(f"{skip}:")
        self._block(otherwise)
        self._emit(f"{done}:")

    def _jump(self, test: ast.expr, when: bool, label: str) -> None:
        """Branch to `label` if the truth of `test` equals `when`, and otherwise fall through."""
        match test:
            case ast.BoolOp(op, [*early, last]):
                decisive, past = isinstance(op, ast.Or), next(self._labels)
                for part in early:
                    self._jump(part, decisive, label if decisive == when else past)
                self._jump(last, when, label)
                self._emit(f"{past}:")
            case ast.Compare(left, [op], [right]):
                if (number := _immediate(right, 256)) is None:
                    self._emit("cmp {}, {}".format(*self._operands(left, right)))
                else:
                    self._emit(f"cmp {self._value(left)}, #{number}")
                condition = _IF_TRUE[type(op)]
                self._emit(f"b{condition if when else _OPPOSITE[condition]} {label}")
            case _:
                self._jump(ast.Compare(test, [ast.NotEq()], [ast.Constant(0)]), when, label)

    def _value(self, node: ast.expr, to: str = "r0") -> str:
        """Work out an expression, and return the register that holds its value.

        The value lands in `to` unless that takes an extra move. A constant or a name overwrites no
        register but `to`. Any other expression may overwrite r0 and r1, and writes `to` last.
        """
        match node:
            case ast.Constant(int(number)):
                self._emit(*constant(to, number))
            case ast.Name(name) if name in self.frame.registers:
                return self.frame.registers[name]
            case ast.Name(name):
                self._emit(f"ldr {to}, {self.frame.home(name)}")
            case ast.Subscript(ast.Name(name) as array, index):
                load = "ldrsh" if name in self._shorts else "ldr"
                self._emit(f"{load} {to}, {self._address(array, index)}")
            case ast.BinOp(left, op, right):
                return self._arithmetic(_OPERATIONS[type(op)], left, right, to)
            case ast.IfExp(test, chosen, other):
                self._choose(test, [ast.Expr(chosen)], [ast.Expr(other)])
                return "r0"
            case ast.Call(ast.Name(label), arguments):
                self._pass(arguments, 0)
                self._emit(f"bl {label}")
                return "r0"
            case _:
                raise AssertionError(node)
        return to

    def _pass(self, arguments: list[ast.expr], at: int) -> None:
        """Put the arguments from `at` on where the callee will look for them."""
        if at == len(arguments):
            return
        register = self._value(arguments[at])
        # A call within a later argument would overwrite this one, so it is spilled until then.
        if any(holds(later, ast.Call) for later in arguments[at + 1 :]):
            with self._spill(register) as place:
                self._pass(arguments, at + 1)
            self._emit(f"ldr r0, {place}", f"str r0, [sp, #{4 * at}]")
        else:
            self._emit(f"str {register}, [sp, #{4 * at}]")
            self._pass(arguments, at + 1)

    def _operands(self, left: ast.expr, right: ast.expr) -> tuple[str, str]:
        if isinstance(right, _LEAF):
            first = self._value(left)
            return first, self._value(right, _other_scratch(first))
        if isinstance(left, _LEAF):  # No call can change a leaf, so it may be read second.
            second = self._value(right)
            return self._value(left, _other_scratch(second)), second
        with self._spill(self._value(left)) as place:
            second = self._value(right)
        first = _other_scratch(second)
        self._emit(f"ldr {first}, {place}")
        return first, second

    def _arithmetic(self, operation: str, left: ast.expr, right: ast.expr, to: str) -> str:
        three_operands = operation in ("adds", "subs")
        number = _immediate(right, 256 if three_operands else 31)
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
        """The memory operand for `array[index]`. Working it out may overwrite r0 and r1."""
        short, offset = array.id in self._shorts, 0
        if not short and (number := _immediate(index, NEAR_WORDS)) is not None:
            return f"[{self._value(array)}, #{4 * number}]"
        match index:
            case ast.BinOp(left, ast.Add(), ast.Constant(int(words))) if not short:
                if 0 <= words < NEAR_WORDS:
                    index, offset = left, 4 * words
        self._emit(f"lsls r0, {self._value(index)}, #{1 if short else 2}")
        base = self._value(array, "r1")
        if not offset:
            return f"[{base}, r0]"
        self._emit(f"adds r0, r0, {base}")
        return f"[r0, #{offset}]"

    def _store(self, target: ast.expr, register: str) -> str:
        """Assign the value in `register` to `target`, and return the register that it ends in."""
        match target:
            case ast.Name(name) if name in self.frame.registers:
                return self._move(self.frame.registers[name], register)
            case ast.Name(name):
                self._emit(f"str {register}, {self.frame.home(name)}")
            case ast.Subscript(ast.Name(name) as array, index):
                if register in ("r0", "r1"):
                    register, address = "r1", self._address_beside(register, array, index)
                else:
                    address = self._address(array, index)
                self._emit(f"{'strh' if name in self._shorts else 'str'} {register}, {address}")
        return register

    def _address_beside(self, register: str, array: ast.Name, index: ast.expr) -> str:
        """Like `_address`, but the value in the scratch `register` survives, and ends up in r1."""
        if holds(index, ast.Call):  # A call may overwrite r12.
            with self._spill(register) as place:
                address = self._address(array, index)
            fetch = f"ldr r1, {place}"
        else:
            self._emit(f"mov r12, {register}")
            address, fetch = self._address(array, index), "mov r1, r12"
        if address == "[r1, r0]":
            self._emit("adds r0, r0, r1")
            address = "[r0, #0]"
        self._emit(fetch)
        return address
