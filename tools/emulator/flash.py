"""The Pico's W25Q16 flash: writes take their time, and a power cut leaves one half done."""

from rp2040py.peripherals import ssi

from .chip import Chip

FLASH_BYTES = 2 << 20
SECTOR_ERASE_S = 0.045

_SSI_PAGE = 0x18000
_HEADER_BYTES = 4  # A write starts with its command and a three-byte address.
_ERASE_BYTES = {
    ssi.CMD_SECTOR_ERASE: ssi.FLASH_SECTOR_SIZE,
    ssi.CMD_BLOCK_ERASE: ssi.FLASH_BLOCK_SIZE,
}
_TYPICAL_S = {
    ssi.CMD_PAGE_PROGRAM: 0.0004,
    ssi.CMD_SECTOR_ERASE: SECTOR_ERASE_S,
    ssi.CMD_BLOCK_ERASE: 0.15,
}


class Flash(ssi.RPSSI):
    """The Pico's flash chip, holding `content`. The power can be cut while it is written."""

    def __init__(self, chip: Chip, content: bytes) -> None:
        super().__init__(chip.rp2040, "SSI")
        chip.rp2040.ssi = chip.rp2040.peripherals[_SSI_PAGE] = self
        self.memory = memoryview(chip.rp2040.flash)[:FLASH_BYTES]
        self.memory[:] = content
        self.erases = 0
        self.programs = 0
        self._chip = chip
        self._fatal_write: int | None = None

    @property
    def writes(self) -> int:
        """Erases and page programs since power-up."""
        return self.erases + self.programs

    def cut_power(self, after_writes: int = 0) -> None:
        """Let so many more writes finish, and cut the power halfway through the next."""
        self._fatal_write = self.writes + after_writes

    def _apply_command(self) -> None:
        command = self._tx_buffer[0] if self._tx_buffer else 0
        if command not in _TYPICAL_S or not self._write_enabled:
            super()._apply_command()
            return
        if self.writes == self._fatal_write:
            self._apply_half(command)
            self._chip.cut_power()
            return
        super()._apply_command()
        if command in _ERASE_BYTES:
            self.erases += 1
        else:
            self.programs += 1
        self._chip.stall(_TYPICAL_S[command])

    def _apply_half(self, command: int) -> None:
        if command in _ERASE_BYTES:
            size = _ERASE_BYTES[command]
            start = self._address_from_buffer() & -size
            self.memory[start : start + size // 2] = b"\xff" * (size // 2)
        else:
            # Padding of 0xFF programs nothing, so it is left out before halving. Otherwise a short
            # write would survive the cut whole.
            data = self._tx_buffer[_HEADER_BYTES:].rstrip(b"\xff")
            del self._tx_buffer[_HEADER_BYTES + len(data) // 2 :]
            super()._apply_command()
