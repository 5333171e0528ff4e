"""ST's LIS3DH on SPI."""

from . import lis3dh
from .spi import SpiDescription

SENSOR = SpiDescription.like(lis3dh.SENSOR, ram_bytes=3800, bus_frame_bytes=6, bus_read_bytes=3)
