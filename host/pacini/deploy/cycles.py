"""What each piece of work takes on the emulated Pico. `tools/bench.py` checks the sums."""

from typing import NamedTuple


class Cycles(NamedTuple):
    """The processor's cycles for each piece of work, with one kind of kernel."""

    # For each sample of one channel.
    sample: float  # converting and staging it
    scale: float  # for each of the two banks that has a band on
    cmb: float  # a band
    band_pass: float
    probe: float
    # For each hop.
    hop: float
    slot: float  # a sum, for each hop in the window
    feature: float
    product: float  # in whitening or in a distance
    node: float  # on a tree's path
    result: float  # judging
    line: float  # printing it
    # For each time that the loop wakes.
    wake: float
    read: float  # a sensor
    watch: float  # for an alarm


THUMB = Cycles(80, 62, 13, 24, 30, 25e3, 190, 520, 11, 15, 85e3, 125e3, 55e3, 55e3, 90e3)
VIPER = Cycles(190, 250, 40, 150, 170, 25e3, 1500, 4000, 70, 15, 85e3, 125e3, 55e3, 55e3, 90e3)
PORTABLE = Cycles(
    7000, 5000, 2800, 3500, 2600, 25e3, 11e3, 30e3, 1300, 400, 200e3, 200e3, 60e3, 40e3, 90e3
)
BY_KERNEL = {"thumb": THUMB, "viper": VIPER, "portable": PORTABLE}
