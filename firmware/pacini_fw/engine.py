"""The object that a user's program, the REPL and the console all drive."""

import sys
import time
from array import array

from . import memory
from .arrays import Shorts, shorts
from .memory import seldom
from .pipeline import Pipeline
from .result import Result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .sensors.sampler import Sampler
    from .teaching.media import Medium
    from .teaching.teacher import Teacher
    from .watching.watch import Watch


_PAUSE_MS = 1000  # for the press of a button to die away
_LOADING_MS = 120  # the longest that loading a part of the firmware keeps the sensors waiting
_BUFFER_MS = 1000
_MOST_EVENTS = 16
_NO_TEACHING = "there is no memory for teaching"


class Pacini:
    """A running model: poll it for results. It reads the sensors, unless it is fed samples."""

    def __init__(self, model: "dict[str, Any]", medium: "Medium") -> None:
        """Takes a model's tables and the place of its taught examples."""
        self.model_id: str = model["id"]
        self.events: list[dict[str, object]] = []  # the newest few, for whoever takes them
        self.reported = 0  # how many there have been
        # What it can classify without is loaded last: the forest, and then the taught examples.
        self.pipeline = pipeline = _pipeline(model)
        self.sampler: Sampler | None = None
        self.listening = self.is_replaying = False
        self.buffer_ms: int | None = None  # None until a program's own code is known to run.
        self.clipped = self.memory_errors = 0
        self.trained: tuple[str, ...] = model["labels"]
        self.watch: Watch | None = None  # loaded only once something is healthy
        self._watch_tables = model["watch"]
        self.medium = medium
        self._teacher: Teacher | None = None
        self._is_locked: bool = model["locked"]
        self._has_teaching: bool = model["teaching"]  # False where it would not leave enough heap.
        self._fed = shorts(0)
        self._scales: list[list[float]] = []
        self._checked: Shorts | None = None
        pipeline.choose(pipeline.classifiers.name, None)
        if model["smooth"]:
            self.set_smoothing(model["smooth"])
        if model["stride"] > 1:
            self.set_stride(model["stride"])
        if model["regulate"]:
            self.set_regulation(True)
        if model["sensors"]:
            from .sensors import sampler

            wirings = model["sensors"]
            self.sampler = sampler.Sampler(wirings, pipeline.take, pipeline.resume, self.report)
            self.listening = True
        if pipeline.classifiers.name != model["classifier"]:
            try:
                self._choose(model["classifier"], memory.BOOT_BYTES + memory.TEACHING_BYTES)
            except ValueError:
                self._ran_short(
                    f"the {model['classifier']} does not fit, so nearest neighbours stand in"
                )
        # Teaching and the commands are loaded when first used, unless that would lose samples.
        is_hurried = self.sampler is not None and self.sampler.buffer_ms < _LOADING_MS
        self.loads_ahead = is_hurried or sys.implementation.name == "circuitpython"
        is_wanted = self.loads_ahead and self._has_teaching
        if not (is_wanted or medium.size() or (model["watch"] and self.trained)):
            return
        try:
            teacher = self.teacher
        except ValueError as error:
            self._ran_short(str(error))
            return
        if model["watch"] and (self.trained or teacher.state_lessons() or teacher.store.is_marked):
            try:
                self.watching()
            except ValueError as error:
                self._ran_short(str(error))
        if teacher.left_out() != 0:
            self._ran_short("not all taught examples fit; they stay in the store, unused")

    def poll(self) -> "Result | None":
        """Attend to the sensors and the button, and return the oldest unread result, if any."""
        try:
            if self.buffer_ms is None:
                self.expect_pauses()
            self.attend()
            self.guard()
            return self.unread()
        except MemoryError:  # results wait in their queue
            self.memory_errors += 1
            return None

    def attend(self) -> None:
        """Read the sensors, and store a lesson that is complete."""
        if self.listening and self.sampler:
            self.sampler.poll()
        if self._teacher and self._teacher.label:
            self._finish_teaching(self._teacher)
        if self.watch:
            self.watch.attend()

    def guard(self) -> None:
        """Called before a program's own code runs. Only a board has anything to do then."""

    def unread(self) -> "Result | None":
        """Take the oldest unread result from the queue; None if there is none."""
        decisions = self.pipeline.decisions
        if not decisions.waiting:
            return None
        result = self.pipeline.result(decisions.waiting)
        decisions.waiting -= 1
        return result

    @property
    def teacher(self) -> "Teacher":
        """It is loaded at its first use. Raises ValueError if there is no memory for it."""
        if not self._has_teaching:
            raise ValueError(_NO_TEACHING)
        if not self._teacher:
            try:
                self._catch_up()
                from .teaching.teacher import Teacher

                self._catch_up()
                self._teacher = Teacher(self.pipeline, self.medium, bool(self._watch_tables))
            except MemoryError:
                raise ValueError(_NO_TEACHING)
        return self._teacher

    @property
    def is_teaching(self) -> bool:
        """Whether it is gathering examples, or learning what is healthy."""
        return bool((self._teacher and self._teacher.label) or (self.watch and self.watch.learning))

    @property
    def last(self) -> "Result | None":
        """The newest result, polled or not."""
        return self.pipeline.result(1) if self.pipeline.decisions.any else None

    @property
    def alarm(self) -> "dict[str, object] | None":
        """While the alarm is raised, the event that says why; otherwise None."""
        return self.watch.raised if self.watch else None

    @property
    def labels(self) -> "tuple[str, ...]":
        """The names of all classes: the trained ones, and then the taught ones, sorted."""
        taught = self._teacher.counts() if self._teacher else ()
        return self.trained + tuple(sorted(label for label in taught if label not in self.trained))

    def set_buffer(self, ms: int) -> None:
        """Keep this many ms of samples while the program is busy. May raise MemoryError."""
        self.buffer_ms = ms
        if self.listening and self.sampler:
            self.sampler.keep(ms)

    def expect_pauses(self) -> None:
        """A program's own code runs between polls, so keep samples for it, if there is room."""
        try:
            self.set_buffer(_BUFFER_MS if self.buffer_ms is None else self.buffer_ms)
        except MemoryError:
            self._ran_short("no samples are kept while the program is busy")

    def listen(self, on: bool) -> None:
        """Start afresh, with the board's own sensors if `on`, or else with samples from `feed`."""
        self.rest()
        self.listening = on and self.sampler is not None
        self.reset()

    def rest(self) -> None:
        """Stop the sensors until the next poll."""
        if self.sampler:
            self.sampler.stop()

    def reset(self) -> None:
        """Forget all samples and results. Settings stay."""
        if self.watch:
            self.watch.reset()
        self.pipeline.reset()
        if self.sampler:
            self.sampler.forget_gap()
        self.clipped = 0

    @seldom
    def set_replay(self, on: bool) -> None:
        """Start or end a replay, which leaves the real machine's alarm and learning as they are."""
        was_replaying, self.is_replaying = self.is_replaying, True
        if self._teacher:
            self._teacher.cancel()
        if self.watch:
            self.watch.set_aside(was_replaying)
        self.listen(not on)
        if self.watch and not on:
            self.watch.take_up()
        self.is_replaying = on

    @seldom
    def feed(self, values: "Iterable[float]", sensor: int = 0) -> None:
        """Take whole frames (x, y, z, x, y, z, ...) in the unit of the training recordings."""
        if self.listening:
            self.listen(False)
        if not self._scales:
            self._scales = [[2.0**bits for bits in s.scale_bits] for s in self.pipeline.streams]
        scales, counts, size = self._scales[sensor], self._fed, 0
        channels, room = len(scales), len(counts)
        for value in values:
            count = round(value * scales[size % channels])
            if not -32768 <= count <= 32767:
                count = 32767 if count > 0 else -32768
                self.clipped += 1
            if size < room:
                counts[size] = count
            else:
                counts.append(count)
            size += 1
        if size % channels:
            raise ValueError(f"give whole frames of {channels} values")
        self.pipeline.take(counts, 0, size, sensor)

    @seldom
    def feed_counts(self, counts: Shorts, size: int = -1, sensor: int = 0) -> None:
        """Take the first `size` of an `array("h")` of the model's counts; by default, all.

        Given the same array each time, this allocates nothing.
        """
        if counts is not self._checked:
            # Viper would read any other buffer as if it held 16-bit counts.
            if not isinstance(counts, array) or repr(counts[:0]) != "array('h')":
                raise TypeError("counts must be an array('h'); feed() takes any numbers")
            self._checked = counts
        if size < 0:
            size = len(counts)
        channels = len(self.pipeline.streams[sensor].channels)
        if size > len(counts) or size % channels:
            raise ValueError(f"give whole frames of {channels} values")
        if self.listening:
            self.listen(False)
        self.pipeline.take(counts, 0, size, sensor)

    @seldom
    def teach(self, label: str, examples: "int | None" = None, wait: bool = True) -> None:
        """Store the next windows or events as examples. Fed by hand, a later poll stores them."""
        self._check_unlocked()
        if self.watch and self.watch.learning:
            raise ValueError("it is learning what is healthy")
        self.teacher.begin(label, examples, self._pause_hops())
        self.report({"event": "teaching", "class": self.teacher.label})
        if wait and self.listening and self.sampler:
            try:
                while not (outcome := self.teacher.finish()):
                    self.sampler.poll()
                    self.sampler.check()
                    self._keep_lookout()
                    time.sleep(self.sampler.nap_ms() / 1000)
            finally:
                self.teacher.cancel()
            self.report(outcome)
            if "problem" in outcome:
                raise ValueError(outcome["problem"])

    @seldom
    def learn(self, seconds: float) -> None:
        """Take what runs for the next `seconds` as healthy, and then watch. It does not wait."""
        self._check_unlocked()
        self.watching().learn(seconds, self._pause_hops())

    @seldom
    def watching(self) -> "Watch":
        """The `watch`. Raises ValueError if the model cannot have one, or it does not fit."""
        if not self._watch_tables:
            raise ValueError("that needs a blank board, or a model trained with --alarm")
        if not self.watch:
            Pacini.rest(self)  # loading would outlast a sensor's buffer
            try:
                from .watching.watch import Watch

                # A trained alarm needs its watch, so no memory is held back from that watch.
                with memory.Headroom(0 if self.trained else memory.WORKING_BYTES):
                    self.watch = Watch(self._watch_tables, self.pipeline, self.teacher, self.report)
            except MemoryError:
                raise ValueError("there is no memory to watch a machine")
        return self.watch

    @seldom
    def undo(self) -> None:
        """Take back the last teaching or learning."""
        self._check_unlocked()
        label = (self.watch and self.watch.cancel()) or self.teacher.undo()
        self.report({"event": "undone", "class": label})

    @seldom
    def forget(self, label: "str | None") -> None:
        """Drop what was taught of one class; or, for None, of all."""
        self.teacher.forget(label)

    @seldom
    def rename(self, old: str, new: str) -> None:
        """Give a taught class another name. Raises ValueError if none is called `old`."""
        self.teacher.rename(old, new)

    @seldom
    def set_classifier(self, name: str) -> None:
        """Use "forest", "knn" or "tree". Raises ValueError if it is absent or does not fit."""
        is_loaded = self.pipeline.classifiers.is_loaded(name)
        self._choose(name, 0 if is_loaded else memory.WORKING_BYTES)

    @seldom
    def set_context(self, name: "str | None") -> None:
        """Use the tree of one context; or, for None, recognise the context."""
        pipeline = self.pipeline
        if name is not None and name not in pipeline.contexts:
            raise ValueError("the contexts are: " + (", ".join(pipeline.contexts) or "none"))
        pipeline.choose(
            pipeline.classifiers.name, None if name is None else pipeline.contexts.index(name)
        )

    @seldom
    def set_sensitivity(self, factor: float) -> None:
        """Multiply each result's `anomaly` by 0.1 to 10: the higher, the sooner it is unknown."""
        if not 0.1 <= factor <= 10:
            raise ValueError("the sensitivity must be from 0.1 to 10")
        self.pipeline.classifiers.set_sensitivity(round(100 * factor))

    @seldom
    def set_band(self, n: int, on: bool, channel: "str | None" = None) -> None:
        """Switch band `n` on or off, on the named channel or on all."""
        self.pipeline.set_band(n, on, channel)

    @seldom
    def set_stride(self, n: int) -> None:
        """Keep only every `n`th band on, and end any regulation. May raise ValueError."""
        self.pipeline.flags.set_stride(n)
        self.pipeline.regulator = None

    @seldom
    def set_regulation(self, on: bool) -> None:
        """Let the stride follow how stable the results are, from the model's own stride up."""
        self.pipeline.regulate(on)

    @seldom
    def set_smoothing(self, windows: int) -> None:
        """Give a result only when a new label has lasted for `windows`; or, for 0, always."""
        self.pipeline.smooth(windows)

    def report(self, event: "dict[str, object]") -> None:
        """Add an event to `events`."""
        self.events.append(event)
        self.reported += 1
        if len(self.events) > _MOST_EVENTS:
            self.events.pop(0)

    @seldom
    def status(self) -> "dict[str, Any]":
        """The settings, the sensors' health and the store's use, as the `status` command gives."""
        from . import status

        found = status.of_pipeline(self.pipeline)
        try:
            teacher = self.teacher
        except ValueError:  # A board that is short of memory must still be able to say so.
            teacher = None
        found.update(status.of_teacher(teacher))
        found.update(model=self.model_id, labels=self.labels, clipped=self.clipped)
        found.update(memory_errors=self.memory_errors, alarm=self.watch and self.watch.status())
        found["not_healthy"] = (alarm := self.alarm) and alarm["why"]
        found["sensors"] = [one.status() for one in self.sampler.sources] if self.sampler else []
        return found

    def _keep_lookout(self) -> None:
        """Called after the sensors are read. Only a board has outputs to keep up to date."""

    def _finish_teaching(self, teacher: "Teacher") -> None:
        problem = self.sampler.problem() if self.listening and self.sampler else None
        if outcome := teacher.finish(problem):
            self.report(outcome)

    def _check_unlocked(self) -> None:
        if self._is_locked:
            raise ValueError("learning is locked; flash again with --allow-learning")

    def _pause_hops(self) -> int:
        return -(-_PAUSE_MS // max(1, self.pipeline.streams[0].time_ms(1))) * self.listening

    @seldom
    def _choose(self, classifier: str, spare_bytes: int) -> None:
        pipeline = self.pipeline
        try:
            with memory.Headroom(spare_bytes):
                pipeline.choose(classifier, None if pipeline.detecting else pipeline.context)
        except MemoryError:
            raise ValueError(
                f"no memory for the {classifier}; train with --classifier {classifier}"
            )
        pipeline.flags.release()

    def _catch_up(self) -> None:
        """Between steps that would together outlast a sensor's buffer."""
        if self.listening and self.sampler and self.sampler.steady:
            self.sampler.poll()

    def _ran_short(self, problem: str) -> None:
        self.report({"event": "out of memory", "problem": problem})


def _pipeline(model: "dict[str, Any]") -> Pipeline:
    if not model["events"]:
        return Pipeline(model)
    from .event_pipeline import EventPipeline

    return EventPipeline(model)
