"""Compiles decision trees to Thumb code, which takes a third of the space that viper needs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from ....model import Leaf, Tree
from .assembler import NEAR_WORDS, assemble, constant
from .link import asm_thumb


def module_source(functions: Mapping[str, Sequence[Tree]], classes: int) -> str:
    """The source of a module that has a function for each list of trees.

    Each takes three arrays: the features, the votes that it fills, and the discriminants.
    """
    sources = []
    for name, trees in functions.items():
        code, _ = assemble("\n".join(_function(trees, classes)))
        sources.append(asm_thumb(f"{name}(r0, r1, r2)", code))
    return "\n".join(sources)


def _function(trees: Sequence[Tree], classes: int) -> Iterator[str]:
    labels = (f"node{number}" for number in count())

    def branch(node: Tree, done: str) -> Iterator[str]:
        if isinstance(node, Leaf):
            for label, votes in node.votes.items():
                place, reach = _item("r1", label)
                yield from (*reach, f"ldr r3, {place}", *constant("r4", votes))
                yield from ("adds r3, r3, r4", f"str r3, {place}")
            return
        place, reach = _item("r2" if node.discriminant else "r0", node.feature)
        yield from (*reach, f"ldr r3, {place}", *constant("r4", node.threshold), "cmp r3, r4")
        high = next(labels)
        yield from (f"bgt {high}", *branch(node.low, done), f"b {done}")
        yield from (f"{high}:", *branch(node.high, done))

    yield "movs r3, #0"
    for label in range(classes):
        place, reach = _item("r1", label)
        yield from (*reach, f"str r3, {place}")
    for tree in trees:
        done = next(labels)
        yield from (*branch(tree, done), f"{done}:")


def _item(array: str, index: int) -> tuple[str, list[str]]:
    """The operand for `array[index]`, and any instructions that must first load its offset."""
    if index < NEAR_WORDS:
        return f"[{array}, #{4 * index}]", []
    return f"[{array}, r5]", constant("r5", 4 * index)
