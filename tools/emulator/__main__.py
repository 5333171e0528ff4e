"""`python -m emulator`: serve an emulated Pico on a pty until Ctrl-C."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

from pacini.errors import PaciniError
from pacini.model import units
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions, Recording
from pacini.recordings.sound import FULL_SCALE

from . import Accelerometer, AnalogMicrophone, Button, EmulatorError, Firmware, I2sMicrophone, Pico
from .accelerometer import MOTION_CHIPS
from .spi import PINS

_PRESS_S = 0.2

Played = tuple[NDArray[np.float64], float]


def main(
    image: Annotated[Path, typer.Argument(envvar="PACINI_PICO_IMAGE", help="A stock UF2 file.")],
    files: Annotated[Path | None, typer.Option(help="A folder to copy to the board.")] = None,
    motion: Annotated[Path | None, typer.Option(help="A recording for the chip.")] = None,
    chip: Annotated[str, typer.Option(help=f"One of {', '.join(MOTION_CHIPS)}.")] = "lis3dh",
    interrupt: Annotated[int | None, typer.Option(help="The GPIO for its interrupt.")] = None,
    spi: Annotated[
        bool, typer.Option(help="Put it on SPI: SCK 18, MOSI 19, MISO 16, CS 17.")
    ] = False,
    sound: Annotated[Path | None, typer.Option(help="A recording for both microphones.")] = None,
    rate: Annotated[float | None, typer.Option(help="Hz, for a file without times.")] = None,
    real_time: Annotated[bool, typer.Option(help="Never outrun the wall clock.")] = True,
) -> None:
    """Print the port of an emulated Pico, and run it until Ctrl-C. Enter presses its button."""
    try:
        heard = _sound(sound, rate) if sound else ()
        moved = _motion(motion, rate) if motion else ()
        button = Button()
        pico = Pico(
            Firmware(image),
            Accelerometer(*moved, chip=chip, interrupt=interrupt, spi=PINS if spi else None),
            I2sMicrophone(*heard),
            AnalogMicrophone(*heard),
            button,
            files=files,
        )
        with pico.serve(real_time) as port, suppress(KeyboardInterrupt):
            print(port, flush=True)
            for _ in sys.stdin:
                button.press(_PRESS_S)
            pico.run_for(float("inf"))
    except (EmulatorError, PaciniError, OSError, ValueError) as error:
        sys.exit(str(error))


def _motion(path: Path, rate_hz: float | None) -> Played:
    recording = read_recording(path, ReadOptions(rate_hz))
    accelerations, rotations = _columns_in("g", recording), _columns_in("deg/s", recording)
    if len(accelerations) < 3:
        raise EmulatorError(f"Three channels of {path} must be accelerations.")
    still = [np.zeros(len(recording.samples))] * 3
    return np.column_stack(accelerations[:3] + (rotations + still)[:3]), recording.rate_hz


def _columns_in(unit: str, recording: Recording) -> list[NDArray[np.float64]]:
    factors = [units.factor(own, unit) for own in recording.units]
    return [recording.samples[:, at] * factor for at, factor in enumerate(factors) if factor]


def _sound(path: Path, rate_hz: float | None) -> Played:
    recording = read_recording(path, ReadOptions(rate_hz))
    return recording.samples[:, 0] / FULL_SCALE, recording.rate_hz


if __name__ == "__main__":
    typer.run(main)
