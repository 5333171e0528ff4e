"""The recordings and models that are measured."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from pacini import TrainOptions, train
from pacini.cli import demo_data
from pacini.hosted import runner
from pacini.model import Model
from pacini.recordings.clips import Clip, clip_of
from pacini.recordings.recording import Recording, Span, Take

SOUND_HZ = 8000
_HALF = 2000  # A texture's first half, of this many frames, is trained on, and the rest is unseen.


def recording(samples: NDArray[Any], rate_hz: float, path: str) -> Recording:
    names, unit = (("x", "y", "z"), "mg") if samples.ndim == 2 else (("sound",), "")
    frames = samples.reshape(len(samples), -1)
    return Recording(Path(path), rate_hz, frames, names, (unit,) * len(names), named=True)


def clip_for(model: Model, take: Take) -> Clip:
    return clip_of(take, runner.inputs_of(model.frontend), model.frontend.hops)


def _glide(start_hz: float, rate_hz: int) -> NDArray[Any]:
    t = np.arange(rate_hz // 2) / rate_hz
    return np.array(np.hanning(len(t)) * np.sin(2 * np.pi * start_hz * (t + t * t / 2)))


class Workloads:
    """The models and recordings, each made at first use: from `data`, or else generated."""

    def __init__(self, data: Path | None) -> None:
        self._data = data
        self._random = np.random.default_rng(0)

    @cached_property
    def vibrations(self) -> NDArray[Any]:
        """Twelve classes of 20 s at 200 Hz. VibTac-12's counts are taken as 16 mg each."""
        if self._data:
            axes = [np.loadtxt(self._data / "vibtac12" / f"{a}.csv", delimiter=",") for a in "XYZ"]
            return np.array(16 * np.stack(axes, axis=-1))
        states = (demo_data.State(9 + n, 0.3, n % 3 / 4) for n in range(12))
        return np.array([100 * demo_data.vibration(state, 20, self._random) for state in states])

    def textures(self, unseen: bool) -> list[Take]:
        halves = self.vibrations[:, _HALF:] if unseen else self.vibrations[:, :_HALF]
        return [
            Take((recording(half, 200, f"{number}"),), (Span(0, math.inf, f"texture{number:02}"),))
            for number, half in enumerate(halves, 1)
        ]

    @cached_property
    def texture_model(self) -> Model:
        return train(self.textures(unseen=False), TrainOptions(window_s=2, hop_s=0.4)).model

    @cached_property
    def alarm_model(self) -> Model:
        return train(self.textures(unseen=False)[4:5], TrainOptions(alarm=True)).model

    def noise(self, seconds: float) -> NDArray[Any]:
        return self._random.normal(0, 900, round(seconds * SOUND_HZ)).round()

    @cached_property
    def voice(self) -> list[Take]:
        """Ten takes, each of noise alone and then of the same noise with a voice in it."""
        takes = []
        for number in range(1, 11):
            if self._data:
                folder = self._data / "noizeus"
                clean = soundfile.read(folder / "clean" / f"sp{number:02}.wav", dtype="int16")[0]
                noisy = folder / "street_0dB" / f"sp{number:02}_street_sn0.wav"
                noise = 0.3 * (soundfile.read(noisy, dtype="int16")[0] - clean.astype(float))
            else:
                noise, t = self.noise(2), np.arange(2 * SOUND_HZ) / SOUND_HZ
                clean = 2000 * np.sin(2 * np.pi * (400 + 10 * number) * t)
            seconds = len(noise) / SOUND_HZ
            spans = Span(0, seconds, "noise"), Span(seconds + 0.3, 2 * seconds - 0.3, "voice")
            samples = np.concatenate([noise, noise + clean]).round()
            takes.append(Take((recording(samples, SOUND_HZ, f"{number}"),), spans))
        return takes

    @cached_property
    def voice_model(self) -> Model:
        return train(self.voice, TrainOptions(window_s=0.1, hop_s=0.1, classifier="tree")).model

    @cached_property
    def words_model(self) -> Model:
        """A model of ten digits by two speakers or, with no data, of ten generated glides."""
        if self._data:
            said = []
            for name in ("speaker1", "speaker2"):
                path = self._data / "digits" / f"{name}.wav"
                sound = soundfile.read(path, dtype="int16")[0]
                index = np.loadtxt(path.with_suffix(".csv"), int, delimiter=",", skiprows=1)
                said += [(sound[start:stop], str(digit)) for start, stop, digit, _ in index]
        else:
            said = [(_glide(300 + 200 * n, SOUND_HZ), str(n)) for n in range(10)] * 12
        loud = [(word / word.std() * 1000, label) for word, label in said]
        return self._of_events(loud, SOUND_HZ, 100)

    @cached_property
    def wake_words(self) -> NDArray[Any]:
        """Clips of the word "computer" by many people or, with no data, of one generated glide."""
        if self._data:
            clips = soundfile.read(self._data / "wake" / "computer.flac", dtype="int16")[0]
            return np.array(clips.reshape(-1, 12000)[:, 2400:9600], float)
        return np.array([3000 * _glide(hz, SOUND_HZ) for hz in self._random.uniform(550, 650, 60)])

    def _talk(self, name: str, seconds: int) -> NDArray[Any]:
        """Read English or, with no data, generated notes of any pitch."""
        if self._data:
            path = self._data / "talk" / f"{name}.flac"
            return np.array(5.0 * soundfile.read(path, SOUND_HZ * seconds, dtype="int16")[0])
        t, pitches = (
            np.arange(SOUND_HZ // 4) / SOUND_HZ,
            self._random.uniform(200, 2000, 4 * seconds),
        )
        return np.concatenate(
            [3000 * np.hanning(len(t)) * np.sin(2 * np.pi * hz * t) for hz in pitches]
        )

    @cached_property
    def unheard_talk(self) -> NDArray[Any]:
        """Twenty seconds that `wake_model` was not trained on."""
        return self._talk("test1", 20)

    @cached_property
    def wake_model(self) -> Model:
        """A network for all but the last ten of the `wake_words`."""
        labelled = [(word, "wake") for word in self.wake_words[:-10][:250]]
        takes = [
            Take((recording(samples.round(), SOUND_HZ, f"{number}"),), (Span(0, math.inf, label),))
            for number, (samples, label) in enumerate(
                [*labelled, (self._talk("learn", 1200), "other")]
            )
        ]
        return train(takes, TrainOptions(events=True, classifier="network")).model

    @cached_property
    def gestures(self) -> list[tuple[NDArray[Any], str]]:
        """Three gestures of a wand at 100 Hz or, with no data, a shake along each axis."""
        if not self._data:
            return [(np.outer(_glide(3, 100), 1000 * np.eye(3)[n]), str(n)) for n in range(3)] * 30
        found = []
        for name in ("alpha", "beta", "gamma"):
            table = np.loadtxt(self._data / "wand" / f"{name}.csv", delimiter=",", skiprows=1)
            clips = table[:, :3].reshape(-1, 150, 3)[:30] * 1000 / 9.81
            found += [(clip - np.linspace(clip[0], clip[-1], 150), name) for clip in clips]
        return found

    @cached_property
    def gestures_model(self) -> Model:
        return self._of_events(self.gestures, 100, 5)

    def _of_events(
        self, events: list[tuple[NDArray[Any], str]], rate_hz: int, noise: float
    ) -> Model:
        """A model trained on one recording of all the events, with pauses between them."""
        parts, spans, at = [], [], 0
        for samples, label in events:
            pause = np.zeros((2 * rate_hz, *samples.shape[1:]))
            at += len(pause) + len(samples)
            spans.append(Span((at - len(samples)) / rate_hz, at / rate_hz, label))
            parts += [pause, samples]
        whole = np.concatenate([*parts, parts[0]])
        whole = (whole + self._random.normal(0, noise, whole.shape)).round()
        take = Take((recording(whole, rate_hz, "events"),), tuple(spans))
        return train([take], TrainOptions(events=True, classifier="knn")).model

    @cached_property
    def papers_model(self) -> Model:
        """Eco-CMB on three axes and a microphone. Only the load is measured, so noise will do."""
        takes = [
            Take((*take.recordings, recording(self.noise(10), SOUND_HZ, "sound")), take.spans)
            for take in self.textures(unseen=False)
        ]
        options = TrainOptions(window_s=2, hop_s=1, features="eco", classifier="knn")
        return train(takes, options).model
