"""A push button and an LED."""

from functools import partial

from rp2040py.gpio_pin import GPIOPinState

from .chip import Chip

_BOUNCE_S = 0.0005


class Button:
    """A button between a pin and ground, so the firmware must turn the pin's pull-up on.

    At each press and release the contacts spring back `bounces` times, a millisecond apart.
    """

    def __init__(self, pin: int = 15, bounces: int = 0) -> None:
        self._pin = pin
        self._bounces = bounces
        self._pressed = False

    def attach(self, chip: Chip) -> None:
        self._chip = chip
        if self._pressed:
            self._touch(True)

    def press(self, for_s: float | None = None) -> None:
        """Hold the button down, until `release` or for some emulated seconds."""
        with self._chip.lock:
            self._move(True)
            if for_s is not None:
                self._chip.after(for_s, self.release)

    def release(self) -> None:
        """Let the button go."""
        with self._chip.lock:
            self._move(False)

    def _move(self, pressed: bool) -> None:
        if pressed == self._pressed:
            return
        self._pressed = pressed
        self._touch(pressed)
        for edge in range(1, 2 * self._bounces + 1):
            self._chip.after(edge * _BOUNCE_S, partial(self._bounce, away=edge % 2 == 1))

    def _bounce(self, away: bool) -> None:
        self._touch(self._pressed != away)

    def _touch(self, closed: bool) -> None:
        pin = self._chip.rp2040.gpio[self._pin]
        if closed:
            pin.set_input_value(False)
        else:
            pin.release_input()


class Led:
    """An LED. `changes` has the emulated time of each change since power-up, and the new state."""

    def __init__(self, pin: int = 25) -> None:
        self._pin = pin
        self.changes: list[tuple[float, bool]] = []

    @property
    def lit(self) -> bool:
        """Whether the LED is on now."""
        return bool(self.changes) and self.changes[-1][1]

    def attach(self, chip: Chip) -> None:

        def note(state: GPIOPinState, _: GPIOPinState) -> None:
            if (state == GPIOPinState.HIGH) != self.lit:
                self.changes.append((chip.seconds, not self.lit))

        self.changes = []
        chip.rp2040.gpio[self._pin].add_listener(note)
