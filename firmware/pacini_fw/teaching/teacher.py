"""Teaching: gathering examples from the next windows, and storing them."""

from ..arrays import shorts
from .basis import alike
from .store import Lesson, Store, StoreError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..pipeline import Pipeline

EXAMPLES = 4
MOST_AT_ONCE = 32
MOST_LABEL_BYTES = 64
_MOST_EXAMPLES = 300
_MOST_VALUES = 12288  # for sensors of many channels
_MOST_LESSON_VALUES = 3000  # so that its record can be read in one piece


class Teacher:
    """`before_write` is called ahead of every write to flash."""

    def __init__(
        self, pipeline: "Pipeline", store: Store, before_write: "Callable[[], None]"
    ) -> None:
        self.store = store
        self.label: str | None = None  # of the lesson under way
        self._pipeline, self._before_write = pipeline, before_write
        self.basis = pipeline.taught.basis
        self.limit = min(_MOST_EXAMPLES, _MOST_VALUES // len(self.basis.inputs))
        self._wanted = self._gathered = self._hops_to_wait = 0
        self._refresh()

    def lessons(self) -> "list[Lesson]":
        """Those that suit this model's sensors and window."""
        return [one for one in self.store.lessons if alike(one.basis, self.basis.signature)]

    def counts(self) -> "dict[str, int]":
        counts: dict[str, int] = {}
        for lesson in self.lessons():
            counts[lesson.label] = counts.get(lesson.label, 0) + lesson.count
        return counts

    def room(self) -> int:
        return self.limit - sum(self.counts().values())

    def begin(self, label: str, count: int, pause_hops: int) -> None:
        """Gather `count` windows that do not overlap, and that start after the pause."""
        self._check(label, count)
        self._values = shorts(count * len(self.basis.inputs))
        self.label, self._wanted, self._gathered = label, count, 0
        self._hops_to_wait = pause_hops + self._pipeline.window_hops
        self._pipeline.watch(self._see)

    def cancel(self) -> None:
        self.label = None
        self._pipeline.watch(None)

    def finish(self) -> "dict[str, object] | None":
        """Store the lesson if it is complete, and say how that went."""
        label = self.label
        if label is None or self._gathered < self._wanted:
            return None
        try:
            self.add(label, self._wanted, bytes(self._values))
        except StoreError as error:
            return {"event": "not taught", "class": label, "problem": str(error)}
        finally:
            self.cancel()
        return {"event": "taught", "class": label, "examples": self._wanted}

    def add(self, label: str, count: int, values: bytes) -> None:
        self._check(label, count)
        if len(values) != 2 * count * len(self.basis.inputs):
            raise ValueError("the examples are not of this model's features")
        self._change(self.store.add, label, count, self.basis.signature, values)

    def undo(self) -> str:
        """Cancel the lesson under way, or else drop the last one. Returns its label."""
        if label := self.label:
            self.cancel()
            return label
        lessons = self.lessons()
        if not lessons:
            raise ValueError("nothing has been taught")
        self._change(self.store.drop, lessons[-1:])
        return lessons[-1].label

    def forget(self, label: "str | None") -> None:
        """Drop the examples of one class; or, for None, everything in the store."""
        if label is None:
            self._change(self.store.erase)
        else:
            self._change(self.store.drop, self._lessons_of(label))

    def rename(self, old: str, new: str) -> None:
        self._lessons_of(old)
        _check_label(new)
        self._change(self.store.rename, old, new)

    def _lessons_of(self, label: str) -> "list[Lesson]":
        lessons = [lesson for lesson in self.store.lessons if lesson.label == label]
        if not lessons:
            raise ValueError("no class of that name has been taught")
        return lessons

    def _check(self, label: str, count: int) -> None:
        _check_label(label)
        most = min(MOST_AT_ONCE, _MOST_LESSON_VALUES // len(self.basis.inputs))
        if not 1 <= count <= most:
            raise ValueError(f"one teaching takes 1 to {most} examples")
        self.store.check_writable()
        if count > self.room():
            raise StoreError(f"the store is full at {self.limit} examples; forget some")

    def _see(self, usable: bool) -> None:
        """Called in the sample loop, after each window."""
        pipeline = self._pipeline
        self._hops_to_wait -= pipeline.hops_passed
        if usable and self._hops_to_wait <= 0 and self._gathered < self._wanted:
            at = self._gathered * len(self.basis.inputs)
            self.basis.encode(pipeline.features, self._values, at)
            self._gathered += 1
            self._hops_to_wait = pipeline.window_hops

    def _change(self, write: "Callable[..., None]", *arguments: object) -> None:
        self._before_write()
        write(*arguments)
        self._refresh()

    def _refresh(self) -> None:
        lessons = self.lessons()
        classes = [self._pipeline.class_of(lesson.label) for lesson in lessons]
        self._pipeline.learn(
            zip(classes, map(self.store.values, lessons)), self.limit - self.room()
        )


def _check_label(label: str) -> None:
    if not label.strip() or len(label.encode()) > MOST_LABEL_BYTES:
        raise ValueError(f"a label has 1 to {MOST_LABEL_BYTES} bytes")
