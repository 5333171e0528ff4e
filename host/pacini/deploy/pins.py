"""The tables of a board file that say where a part is wired, and the buses that sensors are on."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field, NonNegativeInt

from ..model.record import Record
from .chips import Chip

# A pin is a GPIO number, in quotes or not, or the runtime's name for the pin.
Pin = Annotated[NonNegativeInt | str, Field(union_mode="left_to_right")]


class Pins(Record):
    """One part's table in a board file. Keys in `pin_keys` are pins, and the rest are settings."""

    pin_keys: ClassVar[tuple[str, ...]] = ()
    input_keys: ClassVar[tuple[str, ...]] = ()  # The board reads these pins, and drives the others.

    def taken(self, but: str = "") -> tuple[tuple[str, Pin], ...]:
        """The (key, pin) of each pin that the part takes. The key `but` is left out."""
        keys = set(self.pin_keys) - {but}
        return tuple((key, pin) for key, pin in self if key in keys and pin is not None)


class PanelPins(Pins):
    """The button, the LED, and the pins that an alarm drives."""

    pin_keys = ("button", "led", "alarm", "buzzer")
    input_keys = ("button",)
    button: Pin
    pressed_level: Literal[0, 1] = 0
    led: Pin | None = None
    alarm: Pin | None = None
    alarm_level: Literal[0, 1] = 1
    buzzer: Pin | None = None  # It is high during an alarm, until that is acknowledged.


class Bus(Pins):
    """A sensor's connection to the board. Each kind of bus is a subclass, with its pins as fields.

    On the board, the bus is opened by the `bus_class` of the sensor's driver.
    """

    bus_name: ClassVar[str] = ""
    byte_s: ClassVar[float] = 0  # The processor waits this long for each byte, whatever its clock.

    def check_on(self, chip: Chip, gpios: dict[str, Pin]) -> None:
        """Raise ValueError if the microcontroller cannot run this bus on these GPIOs, by key."""
        number, count = getattr(self, "bus", None), chip.controllers.get(self.bus_name)
        if count and number and number >= count:
            last = f"the {chip.label}'s last for {self.bus_name} is {count - 1}"
            raise ValueError(f"bus cannot be {number}: {last}")


class I2cPins(Bus):
    """An I2C bus, which all chips share. A board file may give it once, as `[i2c]`."""

    bus_name = "I2C"
    byte_s = 9 / 400_000  # A byte and its acknowledgement take nine clocks.
    pin_keys = ("sda", "scl", "power")
    bus: NonNegativeInt = 0
    sda: Pin
    scl: Pin
    power: Pin | None = None  # If the chip is supplied from a pin, that pin is driven high.
