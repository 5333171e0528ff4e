"""InvenSense's MPU-6050, and the chips sold under its name. Figures: PS-MPU-6000A-00 Rev 3.4."""

from typing import Any

from ..pins import I2cPins, Pins
from .accelerometer import AccelerometerDescription

_RATES_HZ = (25, 50, 100, 200, 250, 500, 1000)
_LARGER_BUFFER_BYTES = 1300


class _MpuDescription(AccelerometerDescription):
    """Frames of three values take half the room, and so at the top rate twice as many are kept.

    The FIFO then outlasts an erase of the flash.
    """

    def for_driver(self, pins: Pins, rate_hz: int, places: list[int]) -> dict[str, Any]:
        is_doubled = rate_hz == max(_RATES_HZ) and len({place // 3 for place in places}) == 1
        larger = {"capacity": 2 * self.buffer_frames} if is_doubled else {}
        return super().for_driver(pins, rate_hz, places) | larger

    def heap_bytes(self, rate_hz: int) -> int:
        return self.ram_bytes + (_LARGER_BUFFER_BYTES if rate_hz == max(_RATES_HZ) else 0)


SENSOR = _MpuDescription(
    name="mpu6050",
    label="MPU-6050",
    rank=2,
    bus=I2cPins,
    addresses=(0x68, 0x69),
    identity_register=0x75,
    # The names are from InvenSense's driver in Linux, except for 0x72, which users report.
    identities={
        0x68: "MPU-6050",
        0x70: "MPU-6500",
        0x71: "MPU-9250",
        0x72: "MPU-6052C",
        0x73: "MPU-9255",
        0x74: "MPU-6515",
        0x98: "ICM-20689",
    },
    milli_g={2: 1000 / 16384, 4: 1000 / 8192, 8: 1000 / 4096, 16: 1000 / 2048},
    deg_s={250: 1 / 131, 500: 1 / 65.5, 1000: 1 / 32.8, 2000: 1 / 16.4},
    noise_ug=400,
    gyro_noise_mdps=5,
    rates_hz=_RATES_HZ,
    usual_hz=200,
    rate_tolerance=0.1,  # With the gyroscope off, the clock is within 5 % at 25 °C, and drifts.
    buffer_frames=42,
    ram_bytes=5900,
    bus_frame_bytes=6.27,
    bus_read_bytes=20.89,
    bytecode_value_cycles=2300,
    wake_step_mg=dict.fromkeys((2, 4, 8, 16), 32),
    sampling_ma=dict.fromkeys(_RATES_HZ, 0.5),  # The three currents are from section 6.3.
    gyro_ma=3.8,
    rest_ma=0.005,
    helpers=("imu",),
)
