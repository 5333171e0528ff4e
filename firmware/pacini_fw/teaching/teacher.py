"""Teaching: gathering examples from the next windows, and storing them."""

from .. import headroom, limits
from ..arrays import Shorts, shorts
from ..classify.codec import STATES, alike
from ..classify.taught import Page, Taught
from ..text import whole
from .room import affordable, ceiling
from .store import StoreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..pipeline import Pipeline
    from .store import Store, StoredLesson

_MOST_STATES = 32
_PATIENCE_MS = 30_000  # A teaching fails after a longer gap, or a longer wait for an event.
_MOST_LESSON_VALUES = 3000  # A lesson's record must be short enough to be read in one piece.
_NO_MEMORY = "there is no memory for more examples; forget some"


class Teacher:
    """Gathers lessons from a pipeline's windows, stores them, and puts them to use.

    Make it last of all, because it accepts only as many examples as the free heap can hold.
    """

    def __init__(self, pipeline: "Pipeline", store: "Store", takes_states: bool) -> None:
        self.store = store
        self.on_change: Callable[[], None] | None = None
        self.label: str | None = None  # It is None unless a lesson is under way.
        self._pipeline, self.taught = pipeline, Taught(pipeline.classifiers)
        self.codec = self.taught.codec
        self._is_of_events = pipeline.gives_events
        self._state_basis = [STATES] + self.codec.basis[1:]
        self.bases = [self.codec.basis, self._state_basis] if takes_states else [self.codec.basis]
        size = len(self.codec.inputs)
        self.most_at_once = min(limits.MOST_AT_ONCE, _MOST_LESSON_VALUES // size)
        self._ceiling, self._most = ceiling(size), affordable(size, 0)
        self.gathered = self._wanted = self._hops_to_wait = self._idle_hops = 0
        self._recall(headroom.BOOT_BYTES)

    def lessons(self) -> "list[StoredLesson]":
        """The stored lessons that suit this model's sensors and window."""
        suited, basis, suits = [], None, False
        for lesson in self.store.lessons:
            if lesson.basis is not basis:
                basis, suits = lesson.basis, any(alike(lesson.basis, own) for own in self.bases)
            if suits:
                suited.append(lesson)
        return suited

    def state_lessons(self) -> "list[StoredLesson]":
        """Those of the `lessons` that hold healthy states."""
        return [lesson for lesson in self.lessons() if lesson.basis[0] == STATES]

    def counts(self) -> "dict[str, int]":
        """How many examples each taught class has, by its label."""
        counts: dict[str, int] = {}
        for lesson in self.lessons():
            counts[lesson.label] = counts.get(lesson.label, 0) + lesson.examples
        return counts

    def left_out(self) -> "int | None":
        """How many stored examples found no memory; None if the store could not even be read."""
        return self._held() - self.taught.count if self.store.loaded else None

    def room(self) -> int:
        """How many more examples the heap and the medium take, in teachings of the usual size."""
        if self.left_out() != 0:
            return 0
        example = 2 * len(self.codec.inputs)
        if self._most < min(self._held() + self.most_at_once, self._ceiling):
            # The heap may have been short only for a while, so it is measured again.
            self._most = max(self._most, affordable(len(self.codec.inputs), self.taught.count))
        head = self.store.lesson_bytes("class 10", limits.USUAL_EXAMPLES, self.codec.basis)
        lesson = head + limits.USUAL_EXAMPLES * example
        lessons, rest = divmod(max(0, self.store.free_bytes()), lesson)
        in_medium = lessons * limits.USUAL_EXAMPLES + max(0, rest - head) // example
        return max(0, min(self._most - self._held(), in_medium))

    def capacity(self) -> int:
        """How many examples of this model the board can hold in all."""
        return self.taught.count + self.room()

    def begin(self, label: str, count: "int | None", pause_hops: int) -> None:
        """Gather `count` events, or windows that do not overlap, after the pause."""
        if count is None:
            count = limits.USUAL_REPETITIONS if self._is_of_events else limits.USUAL_EXAMPLES
        try:
            label = self._checked(label, count)
            with headroom.Headroom(headroom.WORKING_BYTES):
                self._values = shorts(count * len(self.codec.inputs))
                if self._is_of_events:
                    from .repetitions import Repetitions  # Only events need this module.

                    self._repetitions = Repetitions(count)
        except MemoryError:
            raise StoreError(_NO_MEMORY)
        self.label, self._wanted, self.gathered = label, count, 0
        self._idle_hops = self._pipeline.hops_undecided()
        self._pipeline.hops_skipped = 0
        self._hops_to_wait = self._idle_hops + pause_hops + self._pipeline.window_hops
        self._pipeline.gather(self._see_event if self._is_of_events else self._see)

    def cancel(self) -> None:
        """Stop gathering, and store nothing."""
        self.label = None
        self._pipeline.gather(None)

    def finish(self, problem: "str | None" = None) -> "dict[str, object] | None":
        """Store the lesson if it is complete, and return the notice that says how that went.

        If the sensor has a `problem`, the lesson fails at once.
        """
        label, problem = self.label, problem or self._why_to_give_up()
        if label is None or (self.gathered < self._wanted and not problem):
            return None
        try:
            if problem:
                raise StoreError(problem)
            self.add(label, self._wanted, self._values)
        except StoreError as error:
            return {"event": "not taught", "class": label, "problem": str(error)}
        finally:
            self.cancel()
        return {"event": "taught", "class": label, "examples": self._wanted}

    def add(self, label: str, count: int, values: "bytes | Shorts") -> None:
        """Store examples that are encoded already."""
        try:
            label, values = self._checked(label, count), bytes(values)
            if len(values) != 2 * count * len(self.codec.inputs):
                raise ValueError("the examples are not of this model's features")
            # Memory first, so that nothing is stored that the board could not then use.
            with headroom.Headroom(headroom.WORKING_BYTES):
                pages = self._extended(self.taught.pages, label, values)
            self.store.add(label, count, self.codec.basis, values)
        except MemoryError:
            raise StoreError(_NO_MEMORY)
        self._use(pages)

    def room_for_states(self, label: str, wanted: int) -> int:
        """How many of `wanted` healthy states one more lesson can hold. Raises StoreError at 0."""
        self.store.check_writable()
        each, held = 4 * len(self.codec.inputs), sum(s.examples for s in self.state_lessons())
        head = self.store.lesson_bytes(label, wanted, self._state_basis)
        in_lesson = min(self.store.free_bytes() - head, 2 * _MOST_LESSON_VALUES) // each
        if (count := min(wanted, _MOST_STATES - held, in_lesson)) < 1:
            raise StoreError(f"the store is full at {held} healthy states; forget some")
        self.store.check_room(head + count * each)
        if not self.store.medium.has_space(head + count * each):
            raise StoreError("the board's flash is full; remove some files")
        return count

    def add_states(self, label: str, count: int, values: "bytes | Shorts", old: int = 0) -> int:
        """Store healthy states that are encoded already, and return their lesson's number.

        The lesson numbered `old` is dropped only afterwards, so a power cut cannot lose both.
        """
        stale = [lesson for lesson in self.state_lessons() if lesson.number == old]
        if not stale and self.room_for_states(label, count) < count:
            raise StoreError("the store has no room for that many healthy states; forget some")
        self.store.add(_checked_label(label), count, self._state_basis, bytes(values))
        number = int(self.store.lessons[-1].number)
        try:
            if stale:
                self.store.drop(stale)
        finally:
            self._take_up_change()
        return number

    def drop(self, number: int) -> None:
        """Remove the lesson of that number, if it is still there."""
        if found := [lesson for lesson in self.store.lessons if lesson.number == number]:
            self._drop(found)

    def undo(self) -> str:
        """Cancel the lesson under way, or else drop the last one. Returns its label."""
        if label := self.label:
            self.cancel()
            return label
        lessons = self.lessons()
        if not lessons:
            raise ValueError("nothing has been taught")
        self._drop(lessons[-1:])
        return str(lessons[-1].label)

    def forget(self, label: "str | None") -> None:
        """Drop the examples of one class; or, for None, everything in the store."""
        if label is None:
            self._change(self.store.erase)
        else:
            self._drop(self._lessons_of(label))

    def rename(self, old: str, new: str) -> None:
        """Give a taught class another name. Raises ValueError if either name will not do."""
        self._change(self.store.rename, self._lessons_of(old)[0].label, _checked_label(new))

    def _why_to_give_up(self) -> "str | None":
        pipeline = self._pipeline
        patience = _PATIENCE_MS // max(1, pipeline.streams[0].time_ms(1))
        if pipeline.hops_skipped > patience:
            return "the samples stopped for too long"
        has_waited = self._is_of_events and pipeline.hops_undecided() - self._idle_hops > patience
        if has_waited and self.gathered < self._wanted:
            return f"only {self.gathered} of {self._wanted} repetitions came"
        return None

    def _drop(self, lessons: "list[StoredLesson]") -> None:
        self._change(self.store.drop, lessons)
        was_healthy = any(lesson.basis[0] == STATES for lesson in lessons)
        if was_healthy and self.store.lessons and not self.store.medium.risk():
            # Rewrite the log: if the drop's record were damaged, those states would come back.
            try:
                self._change(self.store.compact)
            except OSError:
                pass  # The flash is too full for a copy, and the drop still holds.

    def _example_lessons(self) -> "list[StoredLesson]":
        return [lesson for lesson in self.lessons() if lesson.basis[0] != STATES]

    def _held(self) -> int:
        return sum(lesson.examples for lesson in self._example_lessons())

    def _lessons_of(self, label: str) -> "list[StoredLesson]":
        label = whole(label)
        lessons = [lesson for lesson in self.store.lessons if lesson.label == label]
        if not lessons:
            raise ValueError("no class of that name has been taught")
        return lessons

    def _checked(self, label: str, count: int) -> str:
        """The label as it will be stored, if such a lesson can be."""
        label = _checked_label(label)
        if not 1 <= count <= self.most_at_once:
            raise ValueError(f"one teaching takes 1 to {self.most_at_once} examples")
        if not self.store.loaded:  # There was no memory to read it, but there may be now.
            self._change(self.store.unload)
        self.store.check_writable()
        if count > self.room():
            raise StoreError(f"the store is full at {self.capacity()} examples; forget some")
        head = self.store.lesson_bytes(label, count, self.codec.basis)
        self.store.check_room(head + 2 * count * len(self.codec.inputs))
        return label

    def _see(self, usable: bool) -> None:
        """Gather the window if it is due. The sample loop calls this after each window."""
        pipeline = self._pipeline
        self._hops_to_wait -= pipeline.hops_passed
        if usable and self._hops_to_wait <= 0 and self.gathered < self._wanted:
            at = self.gathered * len(self.codec.inputs)
            self.codec.encode(pipeline.features, self._values, at)
            self.gathered += 1
            self._hops_to_wait = pipeline.window_hops

    def _see_event(self, usable: bool) -> None:
        """Gather the event if it is a repetition. Only a repetition restarts the wait for more."""
        self._hops_to_wait -= self._pipeline.hops_passed
        self._idle_hops -= self._pipeline.hops_passed
        if usable and self._hops_to_wait <= 0 and self.gathered < self._wanted:
            place = self._repetitions.place_for(self._pipeline.streams[0].peak)
            if place >= 0:
                at = place * len(self.codec.inputs)
                self.codec.encode(self._pipeline.features, self._values, at)
                self.gathered, self._idle_hops = self._repetitions.count, 0

    def _change(self, write: "Callable[..., None]", *arguments: object) -> None:
        write(*arguments)
        self._take_up_change()

    def _take_up_change(self) -> None:
        self._recall(headroom.WORKING_BYTES)
        if self.on_change:
            self.on_change()

    def _recall(self, spare_bytes: int) -> None:
        """Load the stored examples, oldest first, as many as leave `spare_bytes` free."""
        self.taught.use([])  # This frees the old examples first.
        pages = self._read_in(0)
        # Healthy states are few and small, and the watch must not lose them to a full heap.
        has_examples = len(self.store.lessons) > len(self.state_lessons())
        if has_examples and headroom.usable_bytes(spare_bytes) < spare_bytes:
            # Too little is left, so load again with it reserved, which fragments the heap more.
            pages.clear()
            self.store.unload()
            pages = self._read_in(spare_bytes)
        self._use(pages)

    def _use(self, pages: "list[Page]") -> None:
        self.taught.use(pages)
        self._pipeline.set_flags()

    def _read_in(self, held_bytes: int) -> "list[Page]":
        pages: list[Page] = []
        try:
            with headroom.Headroom(held_bytes):
                if not self.store.loaded:
                    self.store.load()
                for lesson in headroom.tidily(self._example_lessons()):
                    pages = self._extended(pages, lesson.label, self.store.values(lesson))
        except MemoryError:
            pass  # `left_out` then counts the examples that found no room.
        return pages

    def _extended(self, pages: "list[Page]", label: str, values: bytes) -> "list[Page]":
        return self.taught.extended(pages, self._pipeline.class_of(label), values)


def _checked_label(label: str) -> str:
    label = whole(label)
    if not label.strip() or len(label.encode()) > limits.MOST_LABEL_BYTES:
        raise ValueError(f"a label has 1 to {limits.MOST_LABEL_BYTES} bytes")
    return label
