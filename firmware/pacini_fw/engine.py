"""The object that a user's program, the REPL and the console all drive."""

from array import array

from .arrays import Shorts, words
from .decisions import Decisions
from .forest import Forest
from .kernels import cmb
from .neighbours import Neighbours
from .result import Result
from .stream import Stream
from .whitening import Whitening

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .forest import Vote

_UNDECIDED = -1


class Pacini:
    """Feed it samples, and poll it for results."""

    def __init__(self, model: "dict[str, Any]", vote: "Vote") -> None:
        self.model_id: str = model["id"]
        self.labels: tuple[str, ...] = model["labels"]
        self.streams = [Stream(**stream) for stream in model["streams"]]
        self.features = words(sum(len(stream.features) for stream in self.streams))
        whitening = Whitening(**model["whitening"]) if model["whitening"] else None
        self.classifiers: dict[str, Forest | Neighbours] = {
            "forest": Forest(vote, len(self.labels), whitening),
            "knn": Neighbours(len(self.labels), whitening=whitening, **model["neighbours"]),
        }
        self.classifier: str = model["classifier"]
        self.stride = 1
        self._checked: Shorts | None = None
        self.reset()

    def reset(self) -> None:
        """Forget all samples and results. Flags and the choice of classifier stay."""
        for stream in self.streams:
            stream.reset()
        self.clipped = 0
        self._decisions = Decisions()
        self._fresh = 0  # a bit for each stream whose newest window is still to be classified

    def feed(self, values: "Iterable[float]", sensor: int = 0) -> None:
        """Take whole frames (x, y, z, x, y, z, ...) in the unit of the training recordings."""
        bits = self.streams[sensor].scale_bits
        counts = array("h")
        for value in values:
            count = round(value * 2.0 ** bits[len(counts) % len(bits)])
            if not -32768 <= count <= 32767:
                count = 32767 if count > 0 else -32768
                self.clipped += 1
            counts.append(count)
        self.feed_counts(counts, len(counts), sensor)

    def feed_counts(self, counts: Shorts, size: int = -1, sensor: int = 0) -> None:
        """Take the first `size` of an `array("h")` of the model's counts; by default, all.

        Given the same array each time, this allocates nothing.
        """
        stream = self.streams[sensor]
        if counts is not self._checked:
            # Viper would read any other buffer as if it held 16-bit counts.
            if not isinstance(counts, array) or repr(counts[:0]) != "array('h')":
                raise TypeError("counts must be an array('h'); feed() takes any numbers")
            self._checked = counts
        if size < 0:
            size = len(counts)
        if size > len(counts) or size % len(stream.channels):
            raise ValueError(f"give whole frames of {len(stream.channels)} values")
        at = 0
        while at < size:
            hops = stream.hops_done
            at = stream.feed(counts, at, size)
            if stream.hops_done > hops and stream.hops_done >= stream.window.hops:
                self._fresh |= 1 << sensor
                if self._fresh == (1 << len(self.streams)) - 1:
                    self._classify()

    def poll(self) -> "Result | None":
        """The oldest result not yet returned, if there is one."""
        decisions = self._decisions
        if not decisions.waiting:
            return None
        decisions.waiting -= 1
        return self._result(decisions.waiting + 1)

    @property
    def waiting(self) -> int:
        """How many results `poll` still has to return."""
        return self._decisions.waiting

    @property
    def last(self) -> "Result | None":
        """The newest result, polled or not."""
        return self._result(1) if self._decisions.any else None

    def run(self) -> None:
        """Print results and obey commands on the serial port, until Ctrl-C."""
        from .console import Console

        Console(self).run()

    def set_classifier(self, name: str) -> None:
        if name not in self.classifiers:
            raise ValueError("the classifiers are " + ", ".join(sorted(self.classifiers)))
        self.classifier = name

    def set_band(self, band: int, on: bool, channel: "str | None" = None) -> None:
        """Switch a band on or off, on the named channel or on all."""
        found = False
        for stream in self.streams:
            for position, name in enumerate(stream.channels):
                if channel in (None, name) and 0 <= band < stream.bank.width:
                    stream.switch(position, band, on)
                    found = True
        if not found:
            raise ValueError("no such band or channel; status lists them")

    def set_stride(self, stride: int) -> None:
        """Keep on only every `stride`th band, and bands 0 and 1, which Eco-CMB divides by."""
        if not self.streams[0].bins:
            if stride == 1:
                return
            raise ValueError("a stride needs a model trained with --features eco")
        bands = min(stream.bank.width for stream in self.streams) - 1
        if not 1 <= stride <= bands:
            raise ValueError(f"the stride must be from 1 to {bands}")
        for stream in self.streams:
            for channel in range(len(stream.channels)):
                for band in range(stream.bank.width):
                    stream.switch(channel, band, band < 2 or band % stride == 0)
        self.stride = stride

    def status(self) -> "dict[str, Any]":
        return {
            "model": self.model_id,
            "kernel": cmb.KERNEL,
            "labels": self.labels,
            "classifier": self.classifier,
            "stride": self.stride,
            "streams": [stream.status() for stream in self.streams],
            "clipped": self.clipped,
            "unread": self._decisions.dropped,
        }

    def _classify(self) -> None:
        self._fresh = 0
        features, at, complete = self.features, 0, True
        for stream in self.streams:
            complete = complete and stream.complete
            for value in stream.features:
                features[at] = value
                at += 1
        classifier = self.classifiers[self.classifier]
        best = classifier.classify(features) if complete else _UNDECIDED
        self._decisions.push(self.streams[0].hops_done, best, classifier.percent if complete else 0)

    def _result(self, age: int) -> Result:
        hops, best, percent = self._decisions.recent(age)
        label = None if best == _UNDECIDED else self.labels[best]
        return Result(self.streams[0].time_ms(hops), label, percent)
