"""Which bands are on."""

from .hops import HopStream

_FREE = 2  # In `_by_hand`, 0 holds a lane off, 1 holds it on, and this leaves it to the masks.


class Flags:
    """Switches on each lane that is needed, unless the stride skips it or the user holds it off.

    A lane is one band of one channel. A mask has a byte for each lane of each stream.
    """

    def __init__(self, streams: "list[HopStream]") -> None:
        self._streams = streams
        self.none = bytes(sum(stream.bank.lanes for stream in streams))
        self._by_hand = bytearray(len(self.none))
        self._own = self._taught = self._waking = self.none
        self.stride = 1
        self.count = 0  # This counts the bands that are on in any channel, apart from band 0.
        self.release()

    def need(self, own: bytes, taught: bytes, waking: bytes) -> None:
        """Take the masks of the active classifier, the taught examples and the context detector."""
        if own is not self._own or taught is not self._taught or waking is not self._waking:
            self._own, self._taught, self._waking = own, taught, waking
            self._apply()

    def use_stride(self, stride: int) -> None:
        """Keep on only every `stride`th Eco-CMB band, and bands 0 and 1, which all others need."""
        self.stride = stride
        self.release()

    def hold(self, places: "list[int]", on: bool) -> None:
        """Hold the lanes at those places of a mask on or off, until `release`."""
        for at in places:
            self._by_hand[at] = on
        self._apply()

    def release(self) -> None:
        """Undo every `hold`, so that the masks decide again."""
        for at in range(len(self._by_hand)):
            self._by_hand[at] = _FREE
        self._apply()

    def _apply(self) -> None:
        first = self.count = 0
        for stream in self._streams:
            width = stream.bank.width
            for band in range(width):
                skipped = 2 <= band <= stream.pooled + 1 and band % self.stride
                anywhere = False
                for channel in range(stream.bank.channels):
                    lane = channel * width + band
                    at = first + lane
                    on = self._by_hand[at]
                    if on == _FREE:
                        on = (self._own[at] and not skipped) or self._taught[at] or self._waking[at]
                    if on != stream.bank.on[lane]:
                        stream.switch(lane, bool(on))
                    anywhere = anywhere or bool(on)
                if anywhere and band > 0:
                    self.count += 1
            first += stream.bank.lanes
