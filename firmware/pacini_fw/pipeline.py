"""The sample loop: counts in, decisions out, and nothing allocated on the way.

Its methods, and those that they call, are short for speed: MicroPython searches the heap for room
for any frame of more than eleven words, which on a Pico takes some 15,000 cycles.
"""

from .arrays import Shorts, words
from .classify.classifiers import Classifiers
from .classify.trained import NO_GUESS
from .decisions import BANDS, BEST, FIELDS, FIRST, HOPS_MASK, PERCENT, SECOND, Decisions
from .features.flags import Flags
from .kernels import measure
from .result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .classify.context import ContextDetector
    from .classify.smoothing import Smoother
    from .features.hops import HopStream
    from .features.regulation import Regulator


class Pipeline:
    """Takes counts through a model's streams and classifiers, and queues the `decisions`."""

    kind_of_result = Result
    gives_events = False  # It is True where a gate cuts events out, in place of steady windows.
    # The host sets this to check a board: results then come with their features, and even
    # events of the class `other` give a result.
    reports_all = False
    settling_hops = 0  # After a gap, the first window waits this long for the filters to settle.
    # Each gap in the samples adds its length to this. A teaching or a learning zeroes it, and
    # reads it to learn how much time was lost.
    hops_skipped = 0

    def __init__(self, model: "dict[str, Any]") -> None:
        self.streams = [self._stream(tables) for tables in model["streams"]]
        self.window_hops = self.streams[0].hops
        self._all_fresh = (1 << len(self.streams)) - 1
        self.features, self._has_streams = self.streams[0].features, len(self.streams) > 1
        if self._has_streams:
            self.features = words(sum(len(stream.features) for stream in self.streams))
        self.flags = Flags(self.streams)
        self.classifiers = Classifiers(model)
        self.decisions = Decisions()
        # Queued decisions hold places in this list, so no name is ever removed from it.
        self.names: list[str] = list(model["labels"])
        self.contexts: tuple[str, ...] = model["contexts"]
        self.context = 0
        self.detecting = False
        self._by_context = False
        self.least_stride: int = model["stride"]  # A smaller one would exceed the model's budget.
        self.regulator: Regulator | None = None
        self.smoother: Smoother | None = None
        self._detector: ContextDetector | None = None
        self._gatherer: Callable[[bool], None] | None = None
        if model["background"]:
            from .classify import context  # It is imported only here, to spare the heap.

            self._detector = context.ContextDetector(model["background"])
        self.reset()

    def reset(self) -> None:
        """Forget all samples and decisions."""
        self.decisions.clear()
        if self.smoother:
            self.smoother.reset()
        # Both count from the first sample: `_before_ns` to the end of the latest gap, and
        # `hops_decided` to the newest verdict or the end of that gap, whichever is later.
        self._before_ns = self.hops_decided = 0
        self._restart()
        if self.regulator:
            self.regulator.reset()
            self.flags.use_stride(self.least_stride)
        if self._detector and self.detecting:
            self.choose(self.classifiers.name, None)
        self.set_flags()

    def resume(self, gap_ms: int) -> None:
        """Start a new window after a gap. Time is kept in ns, so that rounding does not drift."""
        lead = self.streams[0]
        before_ns = self._before_ns + lead.elapsed_ns() + gap_ms * 1_000_000
        self.hops_decided = (before_ns + lead.hop_ns // 2) // lead.hop_ns
        self.hops_skipped += gap_ms * 1_000_000 // lead.hop_ns
        self._before_ns = before_ns
        self._restart()
        for stream in self.streams:
            stream.first_hops += self.settling_hops

    def take(self, counts: Shorts, at: int, end: int, sensor: int) -> None:
        """Feed `counts[at:end]` of one sensor, and decide on each window that they end."""
        stream = self.streams[sensor]
        while at < end:
            at = stream.feed(counts, at, end)
            if stream.measured:
                self._fresh |= 1 << sensor
                if self._fresh == self._all_fresh:
                    self._decide()

    def result(self, age: int, result: "Result | None" = None) -> Result:
        """The decision of that age, where 1 is the newest. A given `result` is reused."""
        result, at = result or self.kind_of_result(), self.decisions.place(age)
        self._give_verdict(result, at)
        self._complete(result, at, self._hops_at(at))
        return result

    def hops_undecided(self) -> int:
        """The hops that have ended since the newest verdict."""
        return self.streams[0].hops_done - self._decided_at

    def progress(self) -> int:
        """A count that rises while samples are being judged, and is zero after a gap."""
        return self._decided_at

    def choose(self, classifier: str, context: "int | None") -> None:
        """Use that classifier and context number. With None, the context is detected."""
        self.classifiers.choose(classifier, context or 0)
        self._by_context = bool(self.contexts) and self.classifiers.active.follows_context
        self.context, self.detecting = context or 0, context is None
        if self._detector:
            self._detector.reset()
        self.set_flags()

    def class_of(self, label: str) -> int:
        """The number of the class of that name. A new name gets the next number."""
        if label not in self.names:
            self.names.append(label)
        return self.names.index(label)

    def gather(self, gatherer: "Callable[[bool], None] | None") -> None:
        """Have `gatherer` told after each window whether it could be stored as an example."""
        self._gatherer = gatherer
        if gatherer:
            self.flags.release()
        self.set_flags()

    def set_flags(self) -> None:
        """Switch on the bands that the classifier, taught examples and context detector need."""
        flags, detector = self.flags, self._detector
        teaching = self._gatherer or self.classifiers.overrule
        is_detecting = self.detecting and self._by_context
        self._serve(self.classifiers, bool(teaching) or self.reports_all)
        flags.need(
            self.classifiers.active.needs.mask,
            self.classifiers.taught_needs.mask if teaching else flags.none,
            detector.needs.mask if detector and is_detecting and detector.awake else flags.none,
        )

    def _serve(self, verdict: Classifiers, needs_cuts: bool) -> None:
        self.streams[0].serve(verdict.active.own_bands > 0, needs_cuts, verdict.bias)

    def _stream(self, tables: "dict[str, Any]") -> "HopStream":
        if "network" in tables:
            from .features.network_stream import NetworkStream

            return NetworkStream(**tables)
        from .features.stream import Stream

        return Stream(**tables)

    def _give_verdict(self, result: Result, at: int) -> None:
        ring = self.decisions.ring
        best = None if ring[at + BEST] == NO_GUESS else self.names[ring[at + BEST]]
        result.set_guess(best, self.decisions.excess[at // FIELDS])
        result.percent, result.bands_on = ring[at + PERCENT], ring[at + BANDS]

    def _hops_at(self, at: int) -> int:
        """The hops from the first sample to a decision, of which the ring has only the low bits."""
        low_bits = self.decisions.hops[at // FIELDS]
        return self.hops_decided - (self.hops_decided - low_bits & HOPS_MASK)

    def _complete(self, result: Result, at: int, hops: int) -> None:
        """Add the result's time, and the context that FIRST holds."""
        ring = self.decisions.ring
        result.t_ms = self.streams[0].time_ms(hops)
        result.context = self.contexts[ring[at + FIRST]] if self._by_context else None

    def _restart(self) -> None:
        for stream in self.streams:
            stream.reset()
        self._fresh = 0  # It has a bit for each stream whose newest window awaits its verdict.
        self.hops_passed = self._decided_at = 0

    def _decide(self) -> None:
        if self._has_streams:
            self._join_streams()
        self._fresh = 0
        self.hops_passed = self.hops_undecided()
        self._decided_at += self.hops_passed
        self.hops_decided += self.hops_passed
        classifiers = self.classifiers
        classifiers.decide(self.features)
        self._queue()
        if self._gatherer:
            self._gatherer(classifiers.taught_needs.met_by(self.features))
        if self.regulator:
            stride = self.regulator.stride_after(classifiers.best, classifiers.percent)
            if stride != self.flags.stride:
                self.flags.use_stride(stride)
        if self._detector and self.detecting and self._by_context:
            self._follow_context(self._detector.see(self.features))

    def _queue(self) -> None:
        verdict = self.classifiers
        if not self.smoother or self.smoother.admits(
            verdict.best if verdict.is_known() else NO_GUESS
        ):
            ring, at = self.decisions.ring, self.decisions.push(self.hops_decided, verdict)
            ring[at + BANDS] = self.flags.count + verdict.active.own_bands
            ring[at + FIRST], ring[at + SECOND] = self.context, verdict.alarm

    def _join_streams(self) -> None:
        at = 0
        for stream in self.streams:
            measure.copy(stream.features, len(stream.features), self.features, at)
            at += len(stream.features)

    def _follow_context(self, context: int) -> None:
        if context >= 0:
            self.context = context
            self.classifiers.active.enter(context)
        self.set_flags()
