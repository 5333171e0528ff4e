"""What the sampler asks of a sensor."""

from ..arrays import Shorts
from ..kernels import convert
from ..runtimes import runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    Wiring: TypeAlias = dict[str, Any]
else:
    Wiring = dict

OVERRUN = -1  # `read` returns this if samples came faster than they were read.


class Driver:
    """A sensor, built from its wiring: `rate_hz` and the keys of its table in the board file.

    A frame holds one value for each channel. After `read`, the new frames lie in `raw`, from the
    index `first` on. Every index is masked with `wrap`, so that `raw` can be a ring.
    """

    width = 1  # A frame holds this many values.
    capacity = 0  # This many frames can wait unread.
    warm_up_frames = 0  # This many frames are dropped after a start, while the sensor settles.
    survives_overrun = False  # If this is False, the sensor is restarted after an overrun.
    is_polled = False  # A polled sensor has no buffer, so it is read whenever `due_ms` says.
    late = 0  # This counts the samples that polling did not take on time.
    raw: Shorts
    wrap = 0xFFFF
    # A value is `(raw - zero) >> spare_bits`. The sensor clips at about +-`full_scale`.
    zero = 0
    spare_bits = 0
    full_scale = 1 << 15

    def __init__(self, wiring: Wiring) -> None:
        self.wiring, self.first = wiring, 0
        self.rate_hz: int = wiring["rate_hz"]  # This is nominal: the sensor's own clock may be off.

    def start(self) -> None:
        """Begin to sample, with an empty buffer. Raises OSError if the sensor is not there."""
        raise NotImplementedError

    def read(self, elapsed_ms: int) -> int:
        """The number of frames since the last read, which was `elapsed_ms` ago; or OVERRUN.

        It allocates nothing. Raises OSError if the sensor is gone.
        """
        raise NotImplementedError

    def stop(self) -> None:
        """Stop sampling and let the pins go. It is also called after a `start` that failed."""
        raise NotImplementedError

    def position(self, place: int) -> int:
        """Where the channel that the host numbers `place` lies in a frame."""
        return place

    def used_places(self) -> int:
        """A bit for each channel that the model uses, from bit 0 for place 0."""
        channels, used = self.wiring["channels"], 0
        for at in range(convert.SOURCE, len(channels), convert.CHANNEL_SIZE):
            used |= 1 << channels[at]
        return used

    def due_ms(self) -> int:
        """The time from one `read` to the next, in which a third of the buffer fills."""
        return 333 * self.capacity // self.rate_hz

    def is_late(self, elapsed_ms: int) -> bool:
        """Whether the buffer may have overflowed unnoticed: it is over 94% full by the clock."""
        return elapsed_ms > self.capacity * 940 // self.rate_hz


class ChipDriver(Driver):
    """A chip with registers, on any bus. It is recognised by its identity register.

    A `bus_class` is built from the wiring, and has `open`, `read`, `write` and `close` as I2cBus
    has them. If the chip has `addresses`, the bus's `address` is set to each of them in turn.
    """

    bus_class: "Any"
    addresses: "tuple[int, ...]" = ()
    identity_register: int
    identities: "tuple[int, ...]"  # The identity register must hold one of these.
    identity: "int | None" = None  # This is the identity that `start` found, until `stop`.

    def __init__(self, wiring: Wiring) -> None:
        super().__init__(wiring)
        self.bus = self.bus_class(wiring)
        self._byte = bytearray(1)

    def start(self) -> None:
        self.bus.open()
        self.identity = self._find()
        self.power_up()

    def stop(self) -> None:
        try:
            if self.identity is not None:  # An unknown chip must not be written to.
                self.power_down()
        except OSError:
            pass
        self.identity = None
        self.bus.close()

    def power_up(self) -> None:
        """Set the chip's rate and range from the wiring, empty its FIFO and let it sample."""
        raise NotImplementedError

    def power_down(self) -> None:
        """Make the chip stop sampling."""
        raise NotImplementedError

    def read_byte(self, register: int) -> int:
        """The value of one register."""
        self.bus.read(register, self._byte)
        return self._byte[0]

    def write_each(self, *settings: "tuple[int, int]") -> None:
        """Write each (register, value), in order."""
        for register, value in settings:
            self.bus.write(register, value)

    def _find(self) -> int:
        """Point the bus at the chip and return its identity, or raise OSError."""
        problem = "nothing answers at " + (" or ".join(map(hex, self.addresses)) or "its pins")
        for address in self.addresses or (0,):
            self.bus.address = address
            try:
                identity = self.read_byte(self.identity_register)
            except OSError:
                continue
            if identity in self.identities:
                return identity
            problem = f"the chip at {address:#x}" if address else "the chip"
            problem += f" has the identity {identity:#x}, not "
            problem += " or ".join(map(hex, self.identities))
        raise OSError(problem)


class I2cDriver(ChipDriver):
    """A chip on the I2C bus."""

    bus_class = runtime.I2cBus
