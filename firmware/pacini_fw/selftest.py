"""A known-answer test: the host runs it too, and the two checksums must agree."""

from array import array

from .arrays import Shorts, shorts
from .engine import Pacini

_FRAMES = 61  # a prime, so that batches and hops end in mid-buffer
# Right shifts of full-scale noise, a hop each: loud, then quiet after loud, then between.
_QUIETNESS = (0, 13, 6, 9, 3)
_PRIME = 4194301


def checksum(pacini: Pacini) -> int:
    """Fold the features and every classifier's verdicts on made-up noise into one number."""
    pacini.reset()
    active = pacini.pipeline.judge.name
    if pacini.pipeline.judge.classifiers:
        pacini.set_classifier("forest")
    pipeline, total = pacini.pipeline, 0
    none = pipeline.flags.none
    pipeline.flags.need(none, b"\1" * len(none), none)
    for hop in range(pipeline.window_hops + len(_QUIETNESS)):
        for stream in pipeline.streams:
            noise = _noise(_FRAMES * len(stream.channels), hop)
            for done in range(0, stream.window.hop_frames, _FRAMES):
                frames = min(_FRAMES, stream.window.hop_frames - done)
                stream.feed(noise, 0, frames * len(stream.channels))
        if hop + 1 >= pipeline.window_hops:
            features = array("i", [value for s in pipeline.streams for value in s.features])
            numbers = list(features)
            for _, classifier in sorted(pipeline.judge.classifiers.items()):
                numbers += [classifier.classify(features), classifier.percent]
            for number in numbers:
                total = (total * 127 + number) % _PRIME
    pacini.set_classifier(active)
    pacini.reset()
    return total


def _noise(count: int, seed: int) -> Shorts:
    noise, state = shorts(count), seed
    for at in range(count):
        state = (state * 5077 + 12345) % 65521
        noise[at] = state - 32760 >> _QUIETNESS[seed % len(_QUIETNESS)]
    return noise
