"""An assembler for the part of ARMv6-M that the kernels use, in Arm's own syntax."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

_CONDITIONS = {
    "eq": 0, "ne": 1, "cs": 2, "cc": 3, "mi": 4, "pl": 5, "ge": 10, "lt": 11, "gt": 12, "le": 13,
}  # fmt: skip
MOST_STACK_STEP = 508  # One `sub sp` reserves at most this many bytes.
NEAR_WORDS = 32  # A load or store with a constant offset reaches this many words from a pointer.
_BRANCH = re.compile(rf"b(?P<kind>|l|{'|'.join(_CONDITIONS)}) (?P<label>\S+)")
_SPECIAL = {"lr": "r14", "pc": "r15"}
_ALU = {"ands": 0, "eors": 1, "lsls": 2, "lsrs": 3, "asrs": 4, "negs": 9, "orrs": 12, "muls": 13}


class _Field(NamedTuple):
    """The bits of an instruction that hold one operand, which is first divided by `scale`."""

    position: int
    width: int
    scale: int = 1


def _fields(opcode: int, *fields: _Field) -> Callable[..., int]:
    def encode(*operands: int) -> int:
        word = opcode
        for operand, (position, width, scale) in zip(operands, fields, strict=True):
            value, rest = divmod(operand, scale)
            if rest or not 0 <= value < 1 << width:
                raise ValueError(f"{operand} does not fit its field of the instruction")
            word |= value << position
        return word

    return encode


def _any_registers(opcode: int) -> Callable[..., int]:
    return lambda to, source: opcode | to >> 3 << 7 | source << 3 | to & 7


def _compare(*registers: int) -> int:
    return _any_registers(0x4500 if max(registers) > 7 else 0x4280)(*registers)


def _list(registers: Iterable[int]) -> int:
    """The mask of a list of registers. Bit 8 stands for lr in a `push`, and for pc in a `pop`."""
    return sum(1 << min(register, 8) for register in registers)


# Arm's manual calls the registers in these three places Rd, Rn and Rm.
_D, _N, _M = (_Field(position, width=3) for position in (0, 3, 6))
_HIGH, _BYTE = _Field(position=8, width=3), _Field(position=0, width=8)
_SHIFT = _Field(position=6, width=5)
_WORD_OFFSET, _SHORT_OFFSET = _SHIFT._replace(scale=4), _SHIFT._replace(scale=2)
_STACK_OFFSET, _STACK_STEP = _BYTE._replace(scale=4), _Field(position=0, width=7, scale=4)
# Each key is a mnemonic and the kinds of its operands: r for a register, and # for a number.
_FORMS: dict[str, Callable[..., int]] = {
    "movs r#": _fields(0x2000, _HIGH, _BYTE),
    "cmp r#": _fields(0x2800, _HIGH, _BYTE),
    "adds r#": _fields(0x3000, _HIGH, _BYTE),
    "subs r#": _fields(0x3800, _HIGH, _BYTE),
    "adds rrr": _fields(0x1800, _D, _N, _M),
    "subs rrr": _fields(0x1A00, _D, _N, _M),
    "adds rr#": _fields(0x1C00, _D, _N, _M),
    "subs rr#": _fields(0x1E00, _D, _N, _M),
    "lsls rr#": _fields(0x0000, _D, _N, _SHIFT),
    "lsrs rr#": _fields(0x0800, _D, _N, _SHIFT),
    "asrs rr#": _fields(0x1000, _D, _N, _SHIFT),
    "cmp rr": _compare,
    "add rr": _any_registers(0x4400),
    "mov rr": _any_registers(0x4600),
    "blx r": _fields(0x4780, _Field(position=3, width=4)),
    "str rrr": _fields(0x5000, _D, _N, _M),
    "strh rrr": _fields(0x5200, _D, _N, _M),
    "ldr rrr": _fields(0x5800, _D, _N, _M),
    "ldrsh rrr": _fields(0x5E00, _D, _N, _M),
    "str rr#": _fields(0x6000, _D, _N, _WORD_OFFSET),
    "strh rr#": _fields(0x8000, _D, _N, _SHORT_OFFSET),
    "ldr rr#": _fields(0x6800, _D, _N, _WORD_OFFSET),
    "str rsp#": _fields(0x9000, _HIGH, _STACK_OFFSET),
    "ldr rsp#": _fields(0x9800, _HIGH, _STACK_OFFSET),
    "add sp#": _fields(0xB000, _STACK_STEP),
    "sub sp#": _fields(0xB080, _STACK_STEP),
    "push": lambda *registers: 0xB400 | _list(registers),
    "pop": lambda *registers: 0xBC00 | _list(registers),
    "stm": lambda base, *registers: 0xC000 | base << 8 | _list(registers),
    "ldm": lambda base, *registers: 0xC800 | base << 8 | _list(registers),
    "nop": _fields(0x46C0),
}
_FORMS |= {f"{name} rr": _fields(0x4000 | code << 6, _D, _N) for name, code in _ALU.items()}


def assemble(text: str) -> tuple[list[int], dict[str, int]]:
    """Return the code's halfwords, and the index of each label among them. `;` starts a comment."""
    lines = [line for whole in text.splitlines() if (line := whole.partition(";")[0].strip())]
    branches = {n: found for n, found in enumerate(map(_BRANCH.fullmatch, lines)) if found}
    codes = [[] if line.endswith(":") else [_instruction(line)] for line in lines]
    # Widening one branch can put another out of reach, so the code is laid out until none moves.
    places: list[int] = []
    while places != (places := list(accumulate(map(len, codes), initial=0))):
        labels = {line[:-1]: places[n] for n, line in enumerate(lines) if line.endswith(":")}
        for n, branch in branches.items():
            codes[n] = _branch(branch["kind"], labels[branch["label"]] - places[n] - 2)
    return [halfword for code in codes for halfword in code], labels


def _branch(kind: str, hop: int) -> list[int]:
    """The shortest code that branches `hop` halfwords. `kind` follows the `b` of the mnemonic."""
    if kind in _CONDITIONS:
        if -128 <= hop < 128:
            return [0xD000 | _CONDITIONS[kind] << 8 | hop & 0xFF]
        far = _branch("", hop - 1)  # The opposite condition skips over a longer branch.
        return [0xD000 | (_CONDITIONS[kind] ^ 1) << 8 | len(far) - 1, *far]
    if not kind and -1024 <= hop < 1024:
        return [0xE000 | hop & 0x7FF]
    # Only `bl` reaches further. It overwrites lr, which every function has saved on its entry.
    return [0xF000 | hop >> 11 & 0x7FF, 0xF800 | hop & 0x7FF]


def constant(register: str, value: int) -> list[str]:
    """Instructions that build `value` in a register. A Cortex-M0+ can move only a byte at once."""
    if value < 0:
        return [*constant(register, -value), f"negs {register}, {register}"]
    if value < 256:
        return [f"movs {register}, #{value}"]
    if value & 1:
        return [*constant(register, value & ~255), f"adds {register}, #{value & 255}"]
    zeros = (value & -value).bit_length() - 1
    return [*constant(register, value >> zeros), f"lsls {register}, {register}, #{zeros}"]


def _instruction(line: str) -> int:
    """An instruction's halfword. A branch gets a placeholder until its label's place is known."""
    name, _, rest = ("nop" if _BRANCH.fullmatch(line) else line).partition(" ")
    operands = [_SPECIAL.get(word, word) for word in re.findall(r"#?\w+", rest)]
    kinds = "".join(word if word == "sp" else word[0] for word in operands)
    form = _FORMS.get(name) or _FORMS[f"{name} {kinds}"]
    return form(*(int(word[1:]) for word in operands if word != "sp"))
