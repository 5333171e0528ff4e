"""The bands behind a model's features: which of them moved, and whether any has a signal."""

from array import array

from ..arrays import Shorts, Words
from ..kernels import feature_layout, spreads

TYPE_CHECKING = False
if TYPE_CHECKING:
    # A band has its feature's number, the number of the feature that it is a ratio to or else -1,
    # its channel and its name.
    Band = tuple[int, int, str, str]

# A healthy machine wanders more over weeks than it does in minutes, and its level most of all. So
# no spread counts as narrower than 0.2 dB, or 0.5 dB for a level. The unit is 1/1024 octave.
LEAST_SPREAD = 70
LEAST_LEVEL_SPREAD = 180
_OCTAVES_100_DB = 34016


class Bands:
    """Takes a list of bands for each sensor. A ratio must come after the band it is divided by."""

    def __init__(self, by_sensor: "list[list[Band]]", features: int) -> None:
        # One array and one string take a third of the heap that the tuples would.
        self._pairs = array("h", [n for bands in by_sensor for band in bands for n in band[:2]])
        self._names = "\0".join(n for bands in by_sensor for band in bands for n in band[2:])
        self._levels = [[band[0] for band in bands if band[1] < 0] for bands in by_sensor]
        self.least_spreads = array("i", [LEAST_SPREAD] * features)
        for levels in self._levels:
            for level in levels:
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
