"""A known-answer test: the host runs it too, and the two checksums must agree."""

from array import array

from .arrays import Shorts, shorts
from .kernels import convert, unpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .engine import Pacini

_FRAMES = 61  # This is a prime, so that batches and hops end in the middle of a buffer.
# Each hop is full-scale noise shifted right by the next of these, so loud and quiet hops mix.
_QUIETNESS = (0, 13, 6, 9, 3)
_PRIME = 4194301
# These plans have `convert` take two of three 10-bit axes, then a ring of unsigned values, and then
# one of two 16-bit slots. `kernels/convert.py` explains their fields.
_PLANS = (
    (3, 0xFFFF, 0, 6, 512, 2, 0, 2, 15625, 7, 0, 8, 0),
    (1, 7, 2048, 0, 2048, 1, 3, 0, 11585, 9),
    (2, 0xFFFF, 0, 0, 32768, 1, 0, 1, 16383, 14),
)
_RAW_FRAMES = 12
# These tags give `untag` whole frames in either order, a lone word, and a word of another sensor.
_TAGS = (0x08, 0x10, 0x12, 0x14, 0x0D, 0x1E, 0x16, 0x0E, 0x08, 0x11)


def checksum(pacini: "Pacini", loads_all: bool = True) -> int:
    """Fold the counts, the features and every classifier's verdicts on noise into one number.

    Without `loads_all`, a classifier that is still in flash is left out, for a board with no room.
    Otherwise it is loaded, and may be left active. The number is the same whichever is active.
    """
    pacini.reset()
    classifiers = pacini.pipeline.classifiers
    for name in classifiers.by_name:
        if loads_all and not classifiers.is_loaded(name):
            pacini.set_classifier(name)
    pipeline, total = pacini.pipeline, _unpackings(_conversions())
    none = pipeline.flags.none
    pipeline.flags.need(none, b"\1" * len(none), none)
    pipeline.streams[0].serve(True, True, 0)
    seeds = list(range(pipeline.window_hops + len(_QUIETNESS)))
    # A gate opens only after quiet, and measures an event only once quiet has come again.
    rest = [_QUIETNESS.index(max(_QUIETNESS))] * pipeline.streams[0].rest_hops
    for seed in rest[:1] + seeds + rest:
        for stream in pipeline.streams:
            noise = _noise(_FRAMES * len(stream.channels), seed)
            for done in range(0, stream.hop_frames, _FRAMES):
                frames = min(_FRAMES, stream.hop_frames - done)
                stream.feed(noise, 0, frames * len(stream.channels))
        if pipeline.streams[0].measured:
            features = array("i", [value for s in pipeline.streams for value in s.features])
            numbers = list(features) + list(getattr(pipeline, "reading", None) or ())
            for classifier in map(classifiers.named, sorted(classifiers.by_name)):
                if classifier.loaded:
                    numbers += [classifier.classify(features), classifier.percent]
                    numbers.append(classifier.excess(features))
                    if classifier.ranges:
                        numbers.append(classifier.ranges.excess(features))
            total = _fold(total, numbers)
    pacini.reset()
    return total


def _conversions() -> int:
    total, counts = 0, shorts(2 * _RAW_FRAMES)
    for seed in range(len(_QUIETNESS)):
        raw = _noise(1 + 3 * _RAW_FRAMES, seed)
        raw[4], raw[6] = 32767, -32768
        for plan in _PLANS:
            clipped = convert.convert(raw, 1, _RAW_FRAMES, array("i", plan), counts)
            total = _fold(total, [clipped] + list(counts))
    return total


def _unpackings(total: int) -> int:
    burst = _noise(7 * len(_TAGS) // 2, 0)
    unpack.swap_bytes(burst, len(burst))
    for word, tag in enumerate(_TAGS):
        at, shift = 7 * word >> 1, 8 * (word & 1)
        burst[at] = burst[at] & 0x7F00 >> shift | tag << shift
    for wanted in (1, 2, 3):
        state, ring = array("i", (wanted, 0, 0, 27)), shorts(32)
        frames = unpack.untag(burst, len(_TAGS), state, ring, len(ring) - 1)
        total = _fold(total, [frames] + list(state) + list(ring))
    return total


def _fold(total: int, numbers: "list[int]") -> int:
    for number in numbers:
        total = (total * 127 + number) % _PRIME
    return total


def _noise(count: int, seed: int) -> Shorts:
    noise, state = shorts(count), seed
    for at in range(count):
        state = (state * 5077 + 12345) % 65521
        noise[at] = state - 32760 >> _QUIETNESS[seed % len(_QUIETNESS)]
    return noise
