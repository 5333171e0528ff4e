"""The tables of a board file that say where a part is wired."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field, NonNegativeInt

from ..model.record import Record

# A GPIO number, in quotes or not, or the runtime's name for the pin.
Pin = Annotated[NonNegativeInt | str, Field(union_mode="left_to_right")]


class Pins(Record):
    """One part's table. `pin_keys` tells its pins from its settings."""

    pin_keys: ClassVar[tuple[str, ...]] = ()

    def taken(self, but: str = "") -> tuple[tuple[str, Pin], ...]:
        """The pins that it takes, each with its key; `but` for the one with that key."""
        keys = set(self.pin_keys) - {but}
        return tuple((key, pin) for key, pin in self if key in keys and pin is not None)


class PanelPins(Pins):
    """The button, the LED, and the pins that an alarm drives."""

    pin_keys = ("button", "led", "alarm", "buzzer")
    button: Pin
    pressed_level: Literal[0, 1] = 0
    led: Pin | None = None
    alarm: Pin | None = None
    alarm_level: Literal[0, 1] = 1
    buzzer: Pin | None = None  # It is high during an alarm, until that is acknowledged.


class I2cPins(Pins):
    """A chip on an I2C bus."""

    pin_keys: ClassVar[tuple[str, ...]] = ("sda", "scl", "power")
    bus: NonNegativeInt = 0
    sda: Pin
    scl: Pin
    power: Pin | None = None  # driven high, where the chip's supply comes from a pin
