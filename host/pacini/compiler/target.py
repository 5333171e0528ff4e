"""What code is compiled for."""

from dataclasses import dataclass
from typing import Literal

Architecture = Literal[
    "x86", "x64", "armv6", "armv6m", "armv7m", "armv7em", "armv7emsp", "armv7emdp", "xtensa",
    "xtensawin", "rv32imc",
]  # fmt: skip


@dataclass(frozen=True)
class Target:
    architecture: Architecture | None  # None: the runtime loads no native code
    heap_bytes: int
    native_bytes: int | None = None  # where native code has a memory of its own

    @property
    def word_bits(self) -> int:
        return 64 if self.architecture == "x64" else 32
