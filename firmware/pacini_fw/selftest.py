"""A known-answer test: the host runs it too, and the two checksums must agree."""

from .arrays import Shorts, shorts
from .engine import Pacini

_FRAMES = 61  # a prime, so that batches and hops end in mid-buffer
# Right shifts of full-scale noise, a hop each: loud, then quiet after loud, then between.
_QUIETNESS = (0, 13, 6, 9, 3)
_PRIME = 4194301


def checksum(pacini: Pacini) -> int:
    """Fold the features and every classifier's verdicts on made-up noise into one number."""
    pacini.reset()
    total = 0
    for hop in range(pacini.streams[0].window.hops + len(_QUIETNESS)):
        for sensor, stream in enumerate(pacini.streams):
            noise = _noise(_FRAMES * len(stream.channels), hop)
            for done in range(0, stream.window.hop_frames, _FRAMES):
                frames = min(_FRAMES, stream.window.hop_frames - done)
                pacini.feed_counts(noise, frames * len(stream.channels), sensor)
        if pacini.poll():
            for value in pacini.features:
                total = (total * 127 + value) % _PRIME
            for name in sorted(pacini.classifiers):
                classifier = pacini.classifiers[name]
                total = (total * 127 + classifier.classify(pacini.features)) % _PRIME
                total = (total * 127 + classifier.percent) % _PRIME
    pacini.reset()
    return total


def _noise(count: int, seed: int) -> Shorts:
    noise, state = shorts(count), seed
    for at in range(count):
        state = (state * 5077 + 12345) % 65521
        noise[at] = state - 32760 >> _QUIETNESS[seed % len(_QUIETNESS)]
    return noise
