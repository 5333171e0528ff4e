"""Random programs in the kernels' subset, and what Python makes of them."""

import ast
import importlib.util
import random
import sys
from array import array
from contextlib import suppress
from copy import deepcopy

from pacini.compiler.kernels.viper import viper_source
from pacini.compiler.mpy import compile_module

CONSTANTS = {"LOW": -70000, "THREE": 3}
HEAD = "from pacini_fw.arrays import Shorts, Words\n"
HEAD += "".join(f"{name} = {value}\n" for name, value in CONSTANTS.items())
ITEMS = 64
# Around the limits of what an instruction can hold.
EDGES = (0, 1, 2, 7, 8, 30, 31, 32, 255, 256, 257, 65535, 0x12345, -1, -255, -256, *CONSTANTS)
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
TRIALS = 4
# For MicroPython: `outcome` of each of the `calls` to a `module`.
OUTCOMES = """
from array import array
def outcomes(module, calls):
    return [
        [getattr(module, name)(*given) or 0, [list(a) for a in given if isinstance(a, array)]]
        for name, given in calls
    ]
"""


def module_from(source, folder, name="made"):
    """A kernel module. Its file has to stay, since the compilers read it."""
    path = folder / f"{name}.py"
    path.write_text(HEAD + source)
    spec = importlib.util.spec_from_file_location(name, path)
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Function:
    """Writes one, which may call the `earlier` ones. Its loops all end."""

    def __init__(self, dice, name, earlier):
        self.dice, self.name, self.earlier = dice, name, earlier
        kinds = ["Words", "int", *dice.choices(["int", "Words", "Shorts"], k=dice.randrange(6))]
        self.parameters = {f"p{at}": k for at, k in enumerate(dice.sample(kinds, len(kinds)))}
        self.returns = dice.random() < 0.8
        self.variables, self.loops = self.of_kind("int"), 0
        lines = [f"s = {self.variables[0]} & 3 | 1"]  # fit to shift by, and to divide by
        for at in range(dice.choice([0, 2, 7])):  # more than there are registers, at times
            lines.append(f"v{at} = {self.number(1)}")
            self.variables.append(f"v{at}")
        lines += self.block(2, in_loop=False) + self.block(2, in_loop=False)
        lines += [
            f"{self.of_kind('Words')[0]}[{40 + n}] = {v}" for n, v in enumerate(self.variables)
        ]
        lines += [self.leave()] * self.returns
        signature = ", ".join(f"{name}: {kind}" for name, kind in self.parameters.items())
        head = f"def {name}({signature}) -> {'int' if self.returns else None}:"
        self.source = "\n".join(indented(head, lines)) + "\n"

    def of_kind(self, *kinds):
        return [name for name, kind in self.parameters.items() if kind in kinds]

    def one_of(self, *makers):
        return self.dice.choice(makers)()

    def variable(self):
        return self.dice.choice(self.variables)

    def leaf(self):
        return self.dice.choice([self.variable(), self.variable(), "s", self.dice.choice(EDGES)])

    def small(self, depth):
        """From 0 to 7: few enough that two indexes often meet."""
        masked = f"({self.number(depth)} & 7)"
        return self.dice.choice([masked, masked, "s", "(s - 1)", self.dice.randrange(8)])

    def item(self, depth):
        offset = self.dice.choice(["", "", "", " + 1", " + 31", " + 32"])
        name = self.dice.choice(self.of_kind("Words", "Shorts"))
        return f"{name}[{self.small(depth)}{offset}]"

    def operation(self, depth):
        """An operator and its right operand."""
        operator = self.dice.choice(["+", "-", "*", "&", "|", "<<", ">>", ">>", "//"])
        if operator in ("<<", ">>"):
            return operator, self.small(depth)
        if operator == "//":
            return operator, self.dice.choice(["s", 100, f"({self.small(depth)} + 1)"])
        return operator, self.number(depth)

    def number(self, depth):
        if depth <= 0:
            return self.leaf()
        below = depth - 1
        return self.one_of(
            self.leaf,
            *[lambda: arithmetic(self.number(below), *self.operation(below))] * 4,
            lambda: arithmetic(self.leaf(), self.dice.choice(["<<", ">>"]), self.small(below)),
            lambda: self.item(below),
            lambda: f"({self.number(below)} if {self.condition(below)} else {self.number(below)})",
            lambda: self.call(below, for_result=True) or self.item(below),
        )

    def condition(self, depth):
        if depth and self.dice.random() < 0.3:
            parts = [self.condition(depth - 1) for _ in range(self.dice.randint(2, 3))]
            return "(" + self.dice.choice([" and ", " or "]).join(parts) + ")"
        right = f" {self.dice.choice(COMPARISONS)} {self.number(depth)}"
        return f"{self.number(depth)}{right if self.dice.random() < 0.8 else ''}"

    def call(self, depth, for_result):
        kinds = set(self.parameters.values())
        able = [f for f in self.earlier if f.returns >= for_result and f.kinds() <= kinds]
        if not able:
            return None
        callee = self.dice.choice(able)
        arguments = [
            self.number(depth) if kind == "int" else self.dice.choice(self.of_kind(kind))
            for kind in callee.parameters.values()
        ]
        return f"{callee.name}({', '.join(map(str, arguments))})"

    def kinds(self):
        return set(self.parameters.values())

    def assignment(self):
        targets = [self.one_of(self.variable, lambda: self.item(2)) for _ in range(3)]
        targets = targets[: self.dice.choice([1, 1, 1, 2, 3])]
        value = self.number(self.dice.randint(1, 3))
        if any(target.partition("[")[0] in self.of_kind("Shorts") for target in targets):
            value = f"({value} & 65535) - 32768"
        return [" = ".join([*targets, str(value)])]

    def update(self):
        operator, value = self.operation(2)
        target = self.one_of(self.variable, lambda: self.item(2))
        return [f"{self.variable() if operator in ('>>', '//') else target} {operator}= {value}"]

    def leave(self):
        return f"return {self.number(3)}" if self.returns else "return"

    def block(self, depth, in_loop):
        simple = [self.assignment, self.assignment, self.update]
        simple.append(lambda: [call] if (call := self.call(1, False)) else self.update())
        nested = [
            lambda make=make: make(depth - 1, in_loop)
            for make in (self.choice, self.for_loop, self.while_loop)
        ]
        makers = simple + nested * (depth > 0)
        return [line for _ in range(self.dice.randint(1, 2)) for line in self.one_of(*makers)]

    def body(self, head, depth, in_loop):
        lines = self.block(depth, in_loop)
        if self.dice.random() < 0.4:
            jump = self.dice.choice([self.leave(), *["break"] * 4 * in_loop])
            at = self.dice.choice([0, len(lines)])
            lines[at:at] = indented(f"if {self.condition(1)}:", [jump])
        return indented(head, lines)

    def otherwise(self, depth, in_loop):
        return self.body("else:", depth, in_loop) if self.dice.random() < 0.35 else []

    def choice(self, depth, in_loop):
        head = f"if {self.condition(2)}:"
        return self.body(head, depth, in_loop) + self.otherwise(depth, in_loop)

    def for_loop(self, depth, in_loop):
        """Its index is a variable of its own, which its body may change."""
        self.loops += 1
        bound, outside = self.variable(), self.variables
        index = f"i{self.loops}"
        start = self.dice.choice([f"{self.variable()} & 3", -2, "s"])
        bounds = self.dice.choice(
            [self.small(1), bound, f"{start}, {bound}", f"{start}, 7, 2", f"{bound}, {start}, -3"]
        )
        self.variables = [*outside, index]
        loop = self.body(f"for {index} in range({bounds}):", depth, True)
        self.variables = outside
        return [f"{bound} &= 7", *loop]

    def while_loop(self, depth, in_loop):
        self.loops += 1
        left = f"n{self.loops}"
        head = f"while {left}{self.dice.choice(['', ' > 1', f' and {self.condition(1)}'])}:"
        head, *body = self.body(head, depth, True)
        return [f"{left} = {self.small(1)}", head, f"    {left} -= 1", *body]

    def arguments(self):
        """At times the same array twice."""
        dice = self.dice

        def value():
            return dice.randint(-32768, 32767) >> dice.choice([0, 8, 12, 12])

        pool = {
            kind: [array(code, [value() for _ in range(ITEMS)]) for _ in range(2)]
            for kind, code in (("Words", "i"), ("Shorts", "h"))
        }
        return [value() if k == "int" else dice.choice(pool[k]) for k in self.parameters.values()]


def arithmetic(left, operator, right):
    """Or only `left`, where constants would come to more than a kernel may have."""
    text = f"({left} {operator} {right})"
    with suppress(NameError):
        return left if abs(eval(text, dict(CONSTANTS))) >> 30 else text
    return text


def indented(head, lines):
    return [head, *(f"    {line}" for line in lines)]


def outcome(function, arguments):
    """The result, and the arrays afterwards. The given ones stay as they are."""
    arguments = deepcopy(arguments)
    return [function(*arguments) or 0, [list(a) for a in arguments if isinstance(a, array)]]


class _Watch:
    """Stops a run that leaves +-2^30, where nothing is promised, or that goes on too long."""

    def __init__(self, operations):
        self.left = operations

    def __call__(self, value):
        self.left -= 1
        if self.left < 0 or abs(value) >> 30:
            raise OverflowError
        return value


class _Watched(ast.NodeTransformer):
    def visit_BinOp(self, node):
        return ast.Call(ast.Name("watch", ast.Load()), [self.generic_visit(node)], [])

    def visit_AugAssign(self, node):
        name = ast.unparse(node.target).partition("[")[0]
        largest = name if isinstance(node.target, ast.Name) else f"max({name}, key=abs)"
        return [self.generic_visit(node), *ast.parse(f"watch({largest})").body]


def random_program(seed):
    """Its source, and the (function, arguments) on which its result is defined."""
    dice, functions = random.Random(seed), []
    for name in ("f", "g", "h"):
        functions.append(Function(dice, name, list(functions)))
    source, calls, watched = "".join(f.source for f in functions), [], {}
    tree = ast.fix_missing_locations(_Watched().visit(ast.parse(HEAD + source)))
    exec(compile(tree, "watched", "exec"), watched)
    for function in functions * TRIALS:
        arguments, watched["watch"] = function.arguments(), _Watch(2000)
        with suppress(OverflowError):
            outcome(watched[function.name], arguments)
            calls.append((function.name, arguments))
    return source, calls


def as_viper(module, target):
    """The content of its .mpy file, which imports nothing."""
    _, definitions = viper_source(module, target.word_bits).split("@", 1)
    return compile_module("made.py", "@" + definitions, target.architecture)


def spelled(calls):
    """An expression for them, in which an array that is given twice is still one array."""
    parts = []
    for name, given in calls:
        distinct = {f"a{id(value)}": value for value in given}
        names = ", ".join(f"a{id(value)}" for value in given)
        values = ", ".join(map(repr, distinct.values()))
        parts.append(f"({name!r}, (lambda {', '.join(distinct)}: [{names}])({values}))")
    return f"[{', '.join(parts)}]"
