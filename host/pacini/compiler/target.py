"""What code is compiled for."""

from dataclasses import dataclass
from typing import Literal

Runtime = Literal["micropython", "circuitpython"]
# An .mpy file numbers the architectures in this order, starting from one.
Architecture = Literal[
    "x86", "x64", "armv6", "armv6m", "armv7m", "armv7em", "armv7emsp", "armv7emdp", "xtensa",
    "xtensawin", "rv32imc",
]  # fmt: skip


@dataclass(frozen=True)
class Target:
    """What the compiler must know of a board: its runtime, its processor and its memory."""

    architecture: Architecture | None  # It is None where the runtime loads no native code.
    heap_bytes: int
    # An ESP32 keeps machine code outside its heap. The two share the sum of these sizes.
    native_bytes: int | None = None
    runtime: Runtime = "micropython"
    assembler: bool = True
    viper_forest: bool = True  # False keeps a forest as bytecode, even where viper would fit.
    # These drivers, such as `sensors/adc`, cannot run on the board.
    left_out: frozenset[str] = frozenset()
    # MicroPython's version and `sys.platform` are known only once a board has been asked.
    version: tuple[int, ...] | None = None
    platform: str = ""

    @property
    def word_bits(self) -> int:
        """The width of a viper integer."""
        return 64 if self.architecture == "x64" else 32

    @property
    def kernel(self) -> str:
        """The fastest form of the kernels that runs there: "thumb", "viper" or "portable"."""
        if not self.architecture:
            return "portable"
        thumb = self.architecture.startswith("armv") and self.architecture != "armv6"
        return "thumb" if thumb and self.assembler else "viper"
