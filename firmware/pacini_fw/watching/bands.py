"""The bands behind a model's features: which of them moved, and whether any has a signal."""

from array import array

from ..arrays import Shorts, Words
from ..kernels import feature_layout, spreads

# A healthy machine wanders more over weeks than it does in minutes, and its level most of all. So
# no spread counts as narrower than 0.2 dB, or 0.5 dB for a level. The unit is 1/1024 octave.
LEAST_SPREAD = 70
LEAST_LEVEL_SPREAD = 180
_OCTAVES_100_DB = 34016


class Bands:
    """Takes the `pairs` and `names` of its bands, and each sensor's features that are `levels`.

    A pair is a band's feature, and then an earlier one that it is a ratio to, or else -1. Each band
    has two names, its channel's and its own. They are in one string, which takes the least heap.
    """

    def __init__(
        self, pairs: Shorts, names: str, levels: "tuple[tuple[int, ...], ...]", features: int
    ) -> None:
        self._pairs, self._names, self._levels = pairs, names, levels
        self.least_spreads = array("i", [LEAST_SPREAD] * features)
        for of_sensor in levels:
            for level in of_sensor:
                self.least_spreads[level] = LEAST_LEVEL_SPREAD

    def are_silent(self, features: Words) -> bool:
        """Whether some sensor stood quite still on every channel, as only a dead one does."""
        for levels in self._levels:
            loudest = feature_layout.MISSING
            for level in levels:
                loudest = max(loudest, features[level])
            if loudest <= feature_layout.SILENCE:
                return True
        return False

    def change(
        self, features: Words, centres: "list[Words]", inputs: Shorts
    ) -> "dict[str, object]":
        """The keys of an alarm's notice: the band that moved most from the nearest of `centres`."""
        least, names = self.least_spreads, self._names.split("\0")
        centre = min(
            centres, key=lambda one: spreads.distance(features, inputs, len(inputs), one, least)
        )
        moves, found = {-1: 0}, []
        for at in range(0, len(names), 2):
            (number, other), (channel, name) = self._pairs[at : at + 2], names[at : at + 2]
            if centre[number] != feature_layout.MISSING:
                moves[number] = features[number] - centre[number] + moves[other]
                found.append((abs(moves[number]), moves[number], channel, name))
        size, move, channel, name = max(found)
        db = (100 * size + _OCTAVES_100_DB // 2) // _OCTAVES_100_DB
        why = "{} {} by {} dB {}".format(channel, "rose" if move > 0 else "fell", db, name)
        if not db:  # No band's level explains it, so it was a feature such as the peaks' height.
            why = "the signal changed its shape, but not its level"
        return {"why": why, "channel": channel, "band": name, "db": db if move > 0 else -db}
