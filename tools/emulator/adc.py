"""An analogue microphone on the ADC."""

import math

from numpy.typing import ArrayLike
from rp2040py.peripherals.adc import CS_START_ONE

from .chip import Chip
from .playback import Playback, quantise

_FIRST_PIN, _LAST_PIN = 26, 28
_BITS = 12
_MID_SCALE = 1 << _BITS - 1
# A pin that nothing drives or pulls floats at this level, with mains hum. These are estimates.
_STRAY_LEVEL, _STRAY_HUM, _MAINS_HZ = -0.4, 0.1, 50
_PULLED_LEVEL = 0.99  # A pull does not quite reach the rail, and the converter has an offset.


class AnalogMicrophone:
    """Plays a sound that is centred on half the supply: -1 is ground, and 1 is 3.3 V.

    `delivered` holds the 12-bit result of each conversion since power-up. While it is not
    `plugged`, the pin follows the chip's own pull, or with none it picks up hum.
    """

    def __init__(self, sound: ArrayLike = 0, rate_hz: float | None = None, pin: int = 26) -> None:
        if not _FIRST_PIN <= pin <= _LAST_PIN:
            raise ValueError(f"The ADC's pins are {_FIRST_PIN} to {_LAST_PIN}, not {pin}.")
        self._pin, self._channel = pin, pin - _FIRST_PIN
        self.plugged = True
        self.delivered: list[int] = []
        self.play(sound, rate_hz)

    def play(self, sound: ArrayLike, rate_hz: float | None = None) -> None:
        """Play this sound from now on."""
        self._playback = Playback(sound, rate_hz, channels=1)

    def attach(self, chip: Chip) -> None:
        adc = chip.rp2040.adc
        convert = adc.on_adc_read

        def sample_and_convert(channel: int) -> None:
            # rp2040py leaves this bit set, and would then convert twice for each read.
            adc.cs &= ~CS_START_ONE
            if channel == self._channel:
                (level,) = self._playback.sample(chip.seconds)
                level = level if self.plugged else self._open_level(chip)
                adc.channel_values[channel] = _MID_SCALE + quantise(level * _MID_SCALE, _BITS)
                self.delivered.append(adc.channel_values[channel])
            convert(channel)

        self.delivered = []
        self._playback.rewind()
        adc.on_adc_read = sample_and_convert

    def _open_level(self, chip: Chip) -> float:
        pad = chip.rp2040.gpio[self._pin]
        if pad.pullup_enabled != pad.pulldown_enabled:
            return _PULLED_LEVEL if pad.pullup_enabled else -_PULLED_LEVEL
        return _STRAY_LEVEL + _STRAY_HUM * math.sin(2 * math.pi * _MAINS_HZ * chip.seconds)
