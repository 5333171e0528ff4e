"""Samples that come from a program or from a replay, and not from the board's own sensors."""

from array import array

from ..arrays import Shorts, shorts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..engine import Pacini


class Feeding:
    """Checks the samples that it is given, and hands them to the pipeline as counts."""

    def __init__(self, pacini: "Pacini") -> None:
        self._pacini: Pacini = pacini
        self._scales = [[2.0**bits for bits in one.scale_bits] for one in pacini.pipeline.streams]
        self._counts = shorts(0)
        self._checked: Shorts | None = None

    def feed(self, values: "Iterable[float]", sensor: int = 0) -> None:
        """Take whole frames (x, y, z, x, y, z, ...) in the unit of the training recordings."""
        if self._pacini.listening:
            self._pacini.listen(False)
        scales, counts, size = self._scales[sensor], self._counts, 0
        channels, room = len(scales), len(counts)
        for value in values:
            count = round(value * scales[size % channels])
            if not -32768 <= count <= 32767:
                count = 32767 if count > 0 else -32768
                self._pacini.clipped += 1
            if size < room:
                counts[size] = count
            else:
                counts.append(count)
            size += 1
        self._take(counts, size, sensor)

    def feed_counts(self, counts: Shorts, size: int = -1, sensor: int = 0) -> None:
        """Take the first `size` of an `array("h")` of the model's counts; by default, all.

        Given the same array each time, this allocates nothing.
        """
        if counts is not self._checked:
            # Viper would read any other buffer as if it held 16-bit counts.
            if not isinstance(counts, array) or repr(counts[:0]) != "array('h')":
                raise TypeError("counts must be an array('h'); feed() takes any numbers")
            self._checked = counts
        self._take(counts, len(counts) if size < 0 else size, sensor)

    def set_replay(self, on: bool) -> None:
        """Start or end a replay, which leaves the real machine's alarm and learning as they are."""
        pacini = self._pacini
        was_replaying, pacini.is_replaying = pacini.is_replaying, True
        if pacini.loaded_teacher:
            pacini.loaded_teacher.cancel()
        if pacini.watch:
            pacini.watch.set_aside(was_replaying)
        pacini.listen(not on)
        if pacini.watch and not on:
            pacini.watch.take_up()
        pacini.is_replaying = on

    def _take(self, counts: Shorts, size: int, sensor: int) -> None:
        if size > len(counts) or size % len(self._scales[sensor]):
            raise ValueError(f"give whole frames of {len(self._scales[sensor])} values")
        if self._pacini.listening:
            self._pacini.listen(False)
        self._pacini.pipeline.take(counts, 0, size, sensor)
