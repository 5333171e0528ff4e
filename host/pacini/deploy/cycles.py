"""What each piece of work takes on the emulated Pico. `tools/bench.py` checks the sums."""

from typing import NamedTuple


class Cycles:
    """The processor's cycles for each piece of work, with one kind of kernel."""

    def __init__(self, kernel: str) -> None:
        def measured(thumb: float, viper: float, portable: float) -> float:
            return {"thumb": thumb, "viper": viper, "portable": portable}[kernel]

        # These are paid for each sample of one channel.
        self.sample = measured(80, 190, 7000)  # It is converted to counts and copied into a block.
        # Its block is scaled, once for the CMB bands and once for the band-pass bands.
        self.scale = measured(62, 250, 5000)
        self.cmb = measured(13, 40, 2800)  # One CMB band filters it.
        self.band_pass = measured(24, 150, 3500)
        self.probe = measured(30, 170, 2600)  # It is added to one feature's separate sum.
        self.metering = measured(370, 1500, 20e3)  # An alarm's meter takes it.
        self.section = measured(88, 450, 7000)  # One of the meter's filters takes it.
        # These are paid for each hop.
        self.butterfly = measured(230, 800, 12e3)  # This is a step of the meter's spectrum.
        self.hop = measured(25e3, 25e3, 25e3)
        self.slot = measured(190, 1500, 11e3)  # One hop's sum is added to the window's.
        self.feature = measured(520, 4000, 30e3)
        self.product = measured(11, 70, 1300)  # The whitening or a distance multiplies once.
        self.node = measured(15, 15, 400)  # A tree makes one comparison.
        self.result = measured(85e3, 85e3, 200e3)  # The rest of a verdict is worked out.
        self.line = measured(125e3, 125e3, 200e3)  # The result is printed.
        # A network multiplies by one weight, and pays `step` for the rest of each verdict.
        self.weight = measured(4.5, 20, 900)
        self.step = measured(140e3, 160e3, 600e3)
        # The loop pays `wake` each time that it wakes, and the next two where they apply.
        self.wake = measured(55e3, 55e3, 60e3)
        self.read = measured(55e3, 55e3, 40e3)  # One sensor is read.
        self.watch = measured(100e3, 100e3, 100e3)  # An alarm checks its state, and sets its pins.


BY_KERNEL = {kernel: Cycles(kernel) for kernel in ("thumb", "viper", "portable")}
THUMB, PORTABLE = BY_KERNEL["thumb"], BY_KERNEL["portable"]


class Esp32Costs(NamedTuple):
    """An ESP32's instructions, fitted to five models on its emulator with MicroPython 1.27."""

    a_cycle: float  # It takes this many for each cycle that the Pico would take.
    a_second: float  # Its system's ticks and its I2C driver take this many more.


ESP32 = {"xtensawin": Esp32Costs(0.77, 1.25e6), "rv32imc": Esp32Costs(0.68, 0.5e6)}
