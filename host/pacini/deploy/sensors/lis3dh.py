"""ST's LIS3DH accelerometer."""

from ..pins import I2cPins
from .accelerometer import AccelerometerDescription

SENSOR = AccelerometerDescription(
    name="lis3dh",
    label="LIS3DH",
    rank=1,
    bus=I2cPins,
    addresses=(0x18, 0x19),
    identity_register=0x0F,
    identities={0x33: "LIS3DH"},
    noise_ug=220,
    milli_g={2: 4, 4: 8, 8: 16, 16: 48},  # These are for normal mode, which the driver uses.
    rates_hz=(25, 50, 100, 200, 400, 1344),
    usual_hz=200,
    rate_tolerance=0.12,  # ST does not specify the error of the oscillator.
    buffer_frames=32,
    ram_bytes=3000,
    bus_frame_bytes=6.18,
    bus_read_bytes=11.11,
    wake_step_mg={2: 16, 4: 32, 8: 62, 16: 186},
    # These currents are from DocID17530 Rev 2, table 12, for normal mode at 2.5 V.
    sampling_ma={25: 0.006, 50: 0.011, 100: 0.02, 200: 0.038, 400: 0.073, 1344: 0.185},
    rest_ma=0.0005,  # This is quoted for the related LIS2DH12, which has the same table 12.
)
