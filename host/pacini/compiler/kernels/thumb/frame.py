"""Where a function's variables live."""

import ast
from collections import Counter

_REGISTERS = ("r2", "r3", "r4", "r5", "r6", "r7")
_LOOP_WEIGHT = 6  # A use of a variable within a loop counts as this many uses outside it.


class Frame:
    """Gives registers to the variables that are used most, and places the rest on the stack.

    From sp upwards, the stack holds the arguments for calls, spilled values, local variables, saved
    registers, and the function's own arguments.
    """

    def __init__(self, function: ast.FunctionDef, spills: int) -> None:
        uses = _weighed(function.body, 1)
        parameters = [argument.arg for argument in function.args.args]
        # Saving and restoring a register costs more than it gains for a variable used only twice.
        worthy = [name for name, weight in uses.most_common(len(_REGISTERS)) if weight > 2]
        self.registers = dict(zip(worthy, _REGISTERS, strict=False))
        calls = [node for node in ast.walk(function) if isinstance(node, ast.Call)]
        self._spills = 4 * max((len(call.args) for call in calls), default=0)
        others = [n for n in uses if n not in self.registers and n not in parameters]
        first = self._spills + 4 * spills
        self.size = first + 4 * len(others)
        arguments = self.size + 4 * (len(self.registers) + 1)
        self._offsets = {name: first + 4 * at for at, name in enumerate(others)}
        self._offsets |= {name: arguments + 4 * at for at, name in enumerate(parameters)}

        # A function starts by saving its registers, reserving its stack and loading its arguments.
        saved = "".join(f"{register}, " for register in self.registers.values())
        self.prologue, self.epilogue = [f"push {{{saved}lr}}"], [f"pop {{{saved}pc}}"]
        if self.size:
            self.prologue.append(f"sub sp, #{self.size}")
            self.epilogue.insert(0, f"add sp, #{self.size}")
        held = [name for name in parameters if name in self.registers]
        self.prologue += [f"ldr {self.registers[name]}, {self.home(name)}" for name in held]

    def home(self, name: str) -> str:
        """The operand for a variable's place on the stack."""
        return f"[sp, #{self._offsets[name]}]"

    def spill(self, depth: int) -> str:
        """The operand for a spilled value, when `depth` other values are already spilled."""
        return f"[sp, #{self._spills + 4 * depth}]"


def _weighed(nodes: list[ast.stmt] | list[ast.AST], weight: int) -> Counter[str]:
    uses: Counter[str] = Counter()
    for node in nodes:
        if isinstance(node, ast.Name):
            uses[node.id] += weight
        inner = list(node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node))
        uses += _weighed(inner, weight * _LOOP_WEIGHT if isinstance(node, ast.While) else weight)
    return uses
