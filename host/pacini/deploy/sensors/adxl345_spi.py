"""Analog Devices' ADXL345 on SPI. Figures: its datasheet, Rev. E."""

from . import adxl345
from .spi import SpiDescription

SENSOR = SpiDescription.like(
    adxl345.SENSOR,
    rates_hz=(*adxl345.SENSOR.rates_hz, 1600, 3200),
    fast_frames=682,
    pio_driver="adxl345_pio",
    helpers=("adxl345_pio", "adxl345_program", "ring"),
    ram_bytes=5000,
    fast_ram_bytes=16_000,
    bus_frame_bytes=110,  # Each frame is a transfer of its own.
    bus_read_bytes=4,
    sampling_ma={**adxl345.SENSOR.sampling_ma, 1600: 0.09, 3200: 0.14},
)
