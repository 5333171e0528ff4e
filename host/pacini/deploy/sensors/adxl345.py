"""Analog Devices' ADXL345 accelerometer. Figures: its datasheet, Rev. E."""

from ..pins import I2cPins
from .accelerometer import AccelerometerDescription

SENSOR = AccelerometerDescription(
    name="adxl345",
    label="ADXL345",
    rank=4,
    bus=I2cPins,
    addresses=(0x53, 0x1D),
    identity_register=0x00,
    identities={0xE5: "ADXL345"},
    milli_g={2: 3.9, 4: 3.9, 8: 3.9, 16: 3.9},
    usual_range_g=16,  # The driver uses full resolution, so a narrower range would be no finer.
    noise_ug=480,  # This is the mean of 0.75, 0.75 and 1.1 LSB on the three axes at 100 Hz.
    rates_hz=(25, 50, 100, 200, 400, 800),  # The datasheet allows no more on a 400 kHz bus.
    usual_hz=200,
    rate_tolerance=0.12,  # The datasheet does not specify the error of the oscillator.
    buffer_frames=32,
    ram_bytes=3300,
    bus_frame_bytes=12.22,  # Each frame is a transfer of its own.
    bus_read_bytes=6.67,
    wake_step_mg=dict.fromkeys((2, 4, 8, 16), 62.5),
    # These currents are from table 7, at 2.5 V.
    sampling_ma={25: 0.06, 50: 0.09, 100: 0.14, 200: 0.14, 400: 0.14, 800: 0.14},
    rest_ma=0.0001,
)
