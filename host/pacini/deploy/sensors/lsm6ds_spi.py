"""ST's LSM6DS chips on SPI."""

from . import lsm6ds
from .spi import SpiDescription

_RATES_HZ = (*lsm6ds.SENSOR.rates_hz, 1660, 3330, 6660)

SENSOR = SpiDescription.like(
    lsm6ds.SENSOR,
    rates_hz=_RATES_HZ,
    fast_frames=256,
    ram_bytes=9300,
    fast_ram_bytes=4000,
    bus_frame_bytes=7,
    bus_read_bytes=4,
    sampling_ma=dict.fromkeys(_RATES_HZ, 0.15),
)
