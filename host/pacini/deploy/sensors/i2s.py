"""An I2S microphone, such as the INMP441."""

from pydantic import NonNegativeInt

from ..chips import Chip
from ..pins import Bus, Pin
from .microphone import MicrophoneDescription


class I2sPins(Bus):
    """`[sensors.i2s]` in a board file."""

    bus_name = "I2S"
    pin_keys = ("sck", "ws", "sd")
    input_keys = ("sd",)
    bus: NonNegativeInt = 0
    sck: Pin
    ws: Pin
    sd: Pin

    def check_on(self, chip: Chip, gpios: dict[str, Pin]) -> None:
        super().check_on(chip, gpios)
        sck, ws = gpios["sck"], gpios["ws"]
        if chip.has_pio and isinstance(sck, int) and isinstance(ws, int) and ws != sck + 1:
            raise ValueError(f"on the {chip.label}, ws must be the pin after sck")


SENSOR = MicrophoneDescription(
    name="i2s",
    label="I2S",
    rank=1,
    bus=I2sPins,
    unit="i2s",
    counts_a_digit=1,
    rates_hz=(8000,),
    usual_hz=8000,
    buffer_frames=1024,
    ram_bytes=9000,
    read_cycles=25_000,
    esp32_frame_cycles=1250,  # MicroPython copies each frame's eight bytes one at a time.
    esp32_system_bytes=15_500,
    # The INMP441's currents are from DS-INMP441-00 Rev 1.1, table 1, at 3.3 V and a 2.4 MHz clock.
    sampling_ma={8000: 2.2},
    rest_ma=0.8,  # The table gives only this maximum for standby, with the clock stopped.
    helpers=("i2s_machine", "i2s_pio", "i2s_program", "inmp441", "ring"),
    uses_dma=True,
)
