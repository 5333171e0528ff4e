"""Which models measure an accelerometer's quantities, and over what frequencies."""

from ..words import two_digits
from .definition import Model
from .frontend import StreamSpec

QUANTITIES = ("rms_g", "peak_g", "velocity_mm_s", "dominant_hz")
VELOCITY_HZ = (10, 1000)  # This is the band of ISO 20816.
LEAST_VELOCITY_RATE_HZ = 48  # A slower sensor has next to nothing of that band.
SETTLING_S = 0.35  # A start disturbs the velocity for this long.
_FEWEST_FRAMES = 16  # A shorter window has no spectrum to speak of.


def axes_of(stream: StreamSpec) -> list[int]:
    """The numbers of the channels that are in a unit of acceleration."""
    return [at for at, one in enumerate(stream.channels) if one.measures == "acceleration"]


def metered_stream(model: Model) -> int | None:
    """The number of the sensor whose quantities the model's results have, if there is one."""
    streams = enumerate(model.frontend.streams if model.can_watch else ())
    hops = model.frontend.hops
    suited = (n for n, one in streams if axes_of(one) and hops * one.hop_frames >= _FEWEST_FRAMES)
    return next(suited, None)


def has_velocity(model: Model) -> bool:
    """Whether the model's results can have a velocity."""
    number = metered_stream(model)
    return number is not None and model.frontend.streams[number].rate_hz >= LEAST_VELOCITY_RATE_HZ


def coverage(model: Model) -> str:
    """A sentence on what part of the standard's band the velocity covers, or on why it has none."""
    number, (low, high) = metered_stream(model), VELOCITY_HZ
    if number is None:
        return "It gives no rms_g or velocity, which need axes in g, mg or m/s2: see --unit."
    if not has_velocity(model):
        return f"It gives no velocity, which needs {LEAST_VELOCITY_RATE_HZ} samples a second."
    top = model.frontend.streams[number].rate_hz / 2
    part = "all" if top >= high else f"{low} to {two_digits(top)} Hz"
    return f"Its velocity covers {part} of ISO 20816's band, which is {low} to {high} Hz."
