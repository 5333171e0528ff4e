"""CircuitPython's `microcontroller.nvm`, which each kind of chip erases in its own way."""

from .media import PAGE_BYTES, Medium, MemoryMedium

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def nvm_medium(memory: "Any", platform: str) -> Medium:
    """The medium that suits `microcontroller.nvm` on the chip that `sys.platform` names."""
    if platform.startswith("RP2"):
        return MemoryMedium(memory)
    if platform.startswith("nRF") and len(memory) == 2 * PAGE_BYTES:
        from .two_pages import TwoPageMedium

        return TwoPageMedium(memory)
    return OneWriteMedium(memory)


class OneWriteMedium(MemoryMedium):
    """Memory that every write erases whole, as on an ESP32 or a SAMD51."""

    def room(self) -> int:
        return 0 if self.size() else self.capacity

    def risk(self) -> "str | None":
        return (
            "this chip erases all its examples to change one; change them from a computer with "
            "`pacini examples`, or keep them in a file with `pacini_fw.load(PATH)`"
        )
