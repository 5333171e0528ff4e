"""An amplified analogue microphone on the ADC of an RP2040 or RP2350."""

from typing import Literal

from ..pins import Bus
from .microphone import MicrophoneDescription


class AdcPins(Bus):
    """`[sensors.adc]` in a board file."""

    pin_keys = input_keys = ("pin",)
    pin: Literal[26, 27, 28, 29]


SENSOR = MicrophoneDescription(
    name="adc",
    label="ADC",
    rank=2,
    bus=AdcPins,
    unit="adc",
    counts_a_digit=16,
    rates_hz=(8000,),
    usual_hz=8000,
    buffer_frames=1024,
    ram_bytes=8000,
    helpers=("ring",),
    uses_dma=True,
)
