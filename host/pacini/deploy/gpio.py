"""The `[gpio]` table of a board file, which says what pins the board has and refuses others."""

import re
from typing import Literal

from pydantic import NonNegativeInt

from ..model.record import Record
from .chips import CHIPS
from .pins import Bus, Pin, Pins

# Plain outputs like these may be on a radio chip's pins, which have no pulls or interrupts.
_SWITCH_KEYS = ("led", "alarm", "buzzer", "power")


class Gpio(Record):
    """What is known of a board's pins. Whatever it leaves out is not checked."""

    chip: Literal[*CHIPS] | None = None  # type: ignore[valid-type]
    reserved: tuple[NonNegativeInt, ...] = ()  # The board uses these pins itself.
    # These are the runtime's names for pins. With the prefix GP, the name GP4 means GPIO 4.
    names: dict[str, NonNegativeInt | Literal["radio"]] | None = None
    prefixes: tuple[str, ...] = ()

    def resolved(self, pin: Pin) -> Pin:
        """A pin's GPIO number, or the pin as it was given if that number is not known."""
        if isinstance(pin, int):
            return pin
        numbered = re.fullmatch(r"(\D+)(0|[1-9]\d*)", pin)
        if numbered and numbered[1] in self.prefixes:
            return int(numbered[2])
        number = (self.names or {}).get(pin)
        return number if isinstance(number, int) else pin

    def check(self, part: Pins) -> None:
        """Raise ValueError, with the reason, if a part cannot be wired as its table says."""
        gpios = {key: self.resolved(pin) for key, pin in part.taken()}
        for key, pin in part.taken():
            if problem := self._problem_with(key, gpios[key], key in part.input_keys):
                raise ValueError(f"{key} cannot be {pin}: {problem}")
        if self.chip and isinstance(part, Bus):
            part.check_on(CHIPS[self.chip], gpios)

    def _problem_with(self, key: str, pin: Pin, is_input: bool) -> str | None:
        if isinstance(pin, str):
            return self._problem_with_name(key, pin)
        if self.chip:
            chip = CHIPS[self.chip]
            if pin not in chip.pins:
                return f"the {chip.label} has no such pin"
            if pin in chip.flash_pins:
                return f"the {chip.label} uses it for its flash"
            if pin in chip.serial_pins:
                return f"the {chip.label} uses it for its serial port"
            if pin in chip.input_only_pins and not is_input:
                return f"on the {chip.label} it is only an input"
            if key == "pin" and pin not in chip.analogue_pins:
                return f"on the {chip.label}, Pacini cannot read an analogue microphone there"
        if pin in self.reserved:
            return "the board keeps it for itself (see gpio.reserved in docs/reference/boards.md)"
        return None

    def _problem_with_name(self, key: str, name: str) -> str | None:
        if not name.isidentifier():
            return "a pin is a whole number from 0 up, or a name"
        if self.names is not None and name not in self.names:
            return "the board has no pin of that name (see gpio.names in docs/reference/boards.md)"
        if self.names and self.names[name] == "radio" and key not in _SWITCH_KEYS:
            return "it is on the radio chip, and can serve only as a plain output"
        return None
