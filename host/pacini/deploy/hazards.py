"""Keeping a setup clear of the runtimes' known faults, and of the chips' limits."""

from pacini_fw import limits

from ..compiler.model.source import Setup
from ..compiler.target import Target
from ..errors import PaciniError
from ..model import Model
from .boards import Board

# In these versions, a write to a USB port whose computer sleeps never returns. Pacini holds its own
# lines back, but one `print` in a user's program would still stop the board with its pins set.
_FIRST_HANGING, _FIRST_MENDED = (1, 24, 0), (1, 26, 1)
_TINYUSB_PORTS = ("rp2", "esp32", "samd", "mimxrt", "nrf", "renesas-ra", "alif")
_CHIPS_WITHOUT_TINYUSB = ("esp32", "esp32c3")
# Only these platforms can pause a watchdog. On others, such as the nRF52840, only a reset stops it.
_PLATFORMS_THAT_PAUSE = ("rp2", "RP2040", "RP2350", "Espressif")


def check_hazards(model: Model, board: Board, setup: Setup, target: Target | None) -> None:
    """Raise PaciniError if the board could crash or hang, or its watchdog would block `flash`."""
    if target and target.runtime == "micropython":
        _check_version(model, board, setup, target)
    platform = target.platform if target else ""
    has_pio = (board.gpio.chip or "").startswith("rp2")
    if target and target.version:
        has_pio = platform == "rp2" and target.version >= limits.OLDEST_FOR_DMA
    for one in setup.sensors:
        if one.sensor.needs_pio(one["rate_hz"]) and not has_pio:
            raise PaciniError(
                f"The {one.sensor.label} at {one['rate_hz']} Hz needs an RP2040 or RP2350 with "
                "MicroPython 1.27 or later. Use a rate of up to 800 Hz, or the lsm6ds_spi."
            )
    if setup.watchdog and not (board.gpio.chip or platform in _PLATFORMS_THAT_PAUSE):
        raise PaciniError(
            f"Pacini cannot pause a watchdog on the {board.title}, so it could not be flashed "
            "again. Leave --watchdog out. It needs an RP2040, an RP2350, or an ESP32, S3 or "
            "C3; a board file names its chip as gpio.chip."
        )


def choose_watchdog(
    board: Board, can_watch: bool, wish: bool | None, had_one: bool = False
) -> tuple[bool, list[str]]:
    """Whether to run a watchdog, and notes for the user. `wish` is None if no option says."""
    if wish is None and had_one:
        return True, ["It keeps its watchdog. --no-watchdog turns that off."]
    # CircuitPython has no timers, so only a reset can take "healthy" off the pin once it is stuck.
    is_fail_safe = can_watch and board.panel and not board.panel.alarm_level
    if wish or not (is_fail_safe and board.runtime == "circuitpython"):
        return bool(wish), []
    if wish is None and board.gpio.chip:
        return True, ["It gets a watchdog, to guard its alarm pin. --no-watchdog turns that off."]
    return False, ["It has no watchdog, so a program that hangs can leave its alarm pin healthy."]


def _check_version(model: Model, board: Board, setup: Setup, target: Target) -> None:
    version = target.version or ()
    found = ".".join(map(str, version))
    by_dma = [one.sensor for one in setup.sensors if one.sensor.uses_dma]
    if by_dma and target.platform == "rp2" and version < limits.OLDEST_FOR_DMA:
        raise PaciniError(
            f"The {by_dma[0].name} {by_dma[0].kind} needs MicroPython 1.27 or later, and the board "
            f"has {found}, where a soft reset leaves it writing over memory. Install a later one."
        )
    if setup.battery and target.platform == "rp2" and version < limits.OLDEST_FOR_SLEEP:
        raise PaciniError(
            f"--battery needs MicroPython 1.26 or later, and the board has {found}, where light "
            "sleep stops USB or ends early. Install a later one."
        )
    is_tinyusb_port = target.platform.startswith(_TINYUSB_PORTS)
    has_tinyusb = is_tinyusb_port and board.gpio.chip not in _CHIPS_WITHOUT_TINYUSB
    if has_tinyusb and setup.must_watch(model) and _FIRST_HANGING <= version < _FIRST_MENDED:
        raise PaciniError(
            f"The board has MicroPython {found}, which stops for good if it prints while its "
            "computer sleeps or its cable is out. An alarm cannot be left on it. Install "
            "MicroPython 1.26.1 or later."
        )
