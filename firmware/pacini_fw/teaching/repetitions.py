"""Choosing the repetitions of an event among all that opens the gate during a lesson."""

from ..arrays import words

# This is 10 dB, in 1/1024 octaves. An event that is further below the strongest is taken for the
# tail of a word or a turn of the hand, and not for a repetition.
WEAKER = 3400
_NONE = -(1 << 29)


class Repetitions:
    """The peaks of a lesson's examples. `count` of them are near enough to the strongest."""

    def __init__(self, wanted: int) -> None:
        self._peaks = words(wanted)
        self._strongest, self.count = _NONE, 0
        for place in range(wanted):
            self._peaks[place] = _NONE

    def place_for(self, peak: int) -> int:
        """The index at which to store an event with that peak; or -1 if it is too weak."""
        place = -1
        if peak >= self._strongest - WEAKER:
            self._strongest, self.count = max(self._strongest, peak), len(self._peaks) + 1
            for at in range(len(self._peaks)):
                if self._peaks[at] < self._strongest - WEAKER:
                    place = at if place < 0 else place
                    self.count -= 1
            self._peaks[place] = peak
        return place
