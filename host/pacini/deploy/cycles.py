"""What each piece of work takes on the emulated Pico. `tools/bench.py` checks the sums."""

from typing import NamedTuple


class Cycles(NamedTuple):
    """The processor's cycles for each piece of work, with one kind of kernel."""

    # These are paid for each sample of one channel.
    sample: float  # It is converted to counts and copied into a block.
    scale: float  # Its block is scaled, once for the CMB bands and once for the band-pass bands.
    cmb: float  # One CMB band filters it.
    band_pass: float
    probe: float  # It is added to the separate sum that one feature needs.
    # These are paid for each hop.
    hop: float
    slot: float  # One hop's sum is added to the window's.
    feature: float
    product: float  # The whitening or a distance takes one multiplication.
    node: float  # A tree makes one comparison.
    result: float  # The rest of a verdict is worked out.
    line: float  # The result is printed.
    # These are paid each time that the loop wakes.
    wake: float
    read: float  # One sensor is read.
    watch: float  # An alarm checks that all is well, and updates its output pins.


# Each row has the cycles with Thumb kernels, with viper ones and with portable ones.
_MEASURED = {
    "sample": (80, 190, 7000),
    "scale": (62, 250, 5000),
    "cmb": (13, 40, 2800),
    "band_pass": (24, 150, 3500),
    "probe": (30, 170, 2600),
    "hop": (25e3, 25e3, 25e3),
    "slot": (190, 1500, 11e3),
    "feature": (520, 4000, 30e3),
    "product": (11, 70, 1300),
    "node": (15, 15, 400),
    "result": (85e3, 85e3, 200e3),
    "line": (125e3, 125e3, 200e3),
    "wake": (55e3, 55e3, 60e3),
    "read": (55e3, 55e3, 40e3),
    "watch": (90e3, 90e3, 90e3),
}
THUMB, VIPER, PORTABLE = (
    Cycles(**{work: row[column] for work, row in _MEASURED.items()}) for column in range(3)
)
BY_KERNEL = {"thumb": THUMB, "viper": VIPER, "portable": PORTABLE}
