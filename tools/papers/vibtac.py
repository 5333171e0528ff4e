"""VibTac-12 (O. Kursun and A. Patooghy, doi:10.21227/kwsy-x398): a recording for each texture."""

from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from pacini.recordings.recording import Recording, Span, Take

FOLDER = "vibtac12"
ACCELEROMETER_HZ = 200


def accelerometer(folder: Path) -> list[Take]:
    axes = [np.loadtxt(folder / f"{axis}.csv", delimiter=",") for axis in "XYZ"]
    return [
        _take(number, samples, ACCELEROMETER_HZ, ("x", "y", "z"))
        for number, samples in enumerate(np.stack(axes, axis=-1), 1)
    ]


def microphone(folder: Path) -> list[Take]:
    """Whichever tracks are there."""
    tracks = {int(path.stem.removeprefix("Texture")): path for path in folder.glob("Texture*.wav")}
    sounds = {number: soundfile.read(tracks[number], always_2d=True) for number in sorted(tracks)}
    return [_take(n, samples, rate_hz, ("sound",)) for n, (samples, rate_hz) in sounds.items()]


def half(take: Take, which: int) -> Take:
    (whole,), (span,) = take.recordings, take.spans
    samples = np.array_split(whole.samples, 2)[which]
    return _take(int(span.label), samples, whole.rate_hz, whole.channels)


def _take(number: int, samples: NDArray[Any], rate_hz: float, channels: tuple[str, ...]) -> Take:
    label = f"{number:02}"
    recording = Recording(Path(label), rate_hz, samples, channels, ("",) * len(channels), True)
    return Take((recording,), (Span(0, recording.seconds, label),))
