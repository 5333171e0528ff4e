"""ST's LSM6DS3TR-C, LSM6DSOX and LSM6DS3. Figures: DocID030071 Rev 3, the first one's datasheet."""

from ..pins import I2cPins
from .accelerometer import AccelerometerDescription

_RATES_HZ = (26, 52, 104, 208, 416, 833)  # Six channels at 1666 Hz would take over half the bus.


SENSOR = AccelerometerDescription(
    name="lsm6ds",
    label="LSM6DS",
    rank=3,
    bus=I2cPins,
    addresses=(0x6A, 0x6B),
    identity_register=0x0F,
    identities={0x69: "LSM6DS3", 0x6A: "LSM6DS3TR-C", 0x6C: "LSM6DSOX"},
    milli_g={2: 0.061, 4: 0.122, 8: 0.244, 16: 0.488},
    deg_s={125: 0.004375, 250: 0.00875, 500: 0.0175, 1000: 0.035, 2000: 0.07},
    noise_ug=90,
    gyro_noise_mdps=5,
    rates_hz=_RATES_HZ,
    usual_hz=208,
    rate_tolerance=0.12,  # ST does not specify the error of the oscillator.
    buffer_frames=64,
    ram_bytes=8500,
    bus_frame_bytes=7.29,  # This includes the tag that the LSM6DSOX sends.
    bus_read_bytes=14.22,
    bytecode_value_cycles=6300,  # This is for the LSM6DSOX, whose tags must be unpacked.
    wake_step_mg={2: 31.25, 4: 62.5, 8: 125, 16: 250},  # The LSM6DSOX has finer steps too.
    # Table 4 gives these for high performance at 1.8 V. The LSM6DS3 takes 0.24, 1.25 and 0.006 mA.
    sampling_ma=dict.fromkeys(_RATES_HZ, 0.15),
    gyro_ma=0.9,
    rest_ma=0.003,
    helpers=("imu",),
)
