"""What every stream has: a sensor's channels, a bank of bands, and time counted in hops."""

from ..arrays import Shorts, Words
from ..kernels import bank_layout, wide_sums
from .bank import Bank

TYPE_CHECKING = False


class HopStream:
    """Turns one sensor's samples into `features`. `measured` tells when they are new."""

    bank: Bank
    features: Words
    hops = 1  # There are no features until this many hops have passed.
    pooled = 0  # Eco-CMB pools this many of a channel's features into a histogram.
    rest_hops = 0  # An event is measured only after this many hops of quiet.
    peak = 0  # This is the logarithm of the greatest power in the last event.

    def __init__(
        self,
        channels: "tuple[str, ...]",
        units: "tuple[str, ...]",
        scale_bits: "tuple[int, ...]",
        rate_mhz: int,
        hop_frames: int,
        keeps: "tuple[int, ...]",
        resonators: "tuple[tuple[int, ...], ...]",
    ) -> None:
        self.channels = channels
        self.units = units
        self.scale_bits = scale_bits  # One unit is 2^scale_bits counts.
        self.rate_mhz = rate_mhz
        self.hop_frames = hop_frames
        self.hop_ns = hop_frames * 10**12 // rate_mhz
        # `time_ms` multiplies whole ms and leftover ns separately, since a big integer allocates.
        self._hop_ms, self._odd_ns = divmod(self.hop_ns, 1_000_000)
        # Adding a band's gain to the logarithm of its sum gives that of its true power.
        self.gains = [0] + [
            2 * (wide_sums.log2(k) - bank_layout.KEEP_BITS * wide_sums.OCTAVE) for k in keeps
        ]
        self.gains += [resonator[3] for resonator in resonators]

    def reset(self) -> None:
        """Forget all samples."""
        self.bank.reset()
        self.bank.state[bank_layout.HOP_LEFT] = self.hop_frames
        # The first window ends when `hops_done` reaches `first_hops`.
        self.hops_done, self.first_hops = 0, self.hops
        self.measured = False

    if TYPE_CHECKING:  # Each subclass defines these, so a board needs no copy here.

        def feed(self, samples: Shorts, start: int, stop: int) -> int:
            """Take whole frames from `samples[start:stop]`, stopping once there are new features.

            Returns the position reached.
            """

        def switch(self, lane: int, on: bool) -> None:
            """Turn a lane on or off."""

    def serve(self, listens: bool, needs_cuts: bool, bias: int) -> None:
        """Tell a stream that has a network whether that `listens`, and what else is wanted.

        `needs_cuts` is True while examples are gathered or in use, or the host checks the board.
        `bias` is added to each excess.
        """

    def is_in_event(self) -> bool:
        """Whether a gate is open, because a gesture or a word is under way."""
        return False

    def time_ms(self, hops: int) -> int:
        """The time from the first sample to the end of that many hops."""
        return hops * self._hop_ms + (hops * self._odd_ns + 500_000) // 1_000_000

    def elapsed_ns(self) -> int:
        """The duration of all the samples since the last reset."""
        frames = (self.hops_done + 1) * self.hop_frames - self.bank.state[bank_layout.HOP_LEFT]
        return frames * self.hop_ns // self.hop_frames
