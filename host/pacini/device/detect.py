"""Finding which chip is on a board's I2C or SPI bus. It needs no Pacini on the board."""

from typing import NamedTuple

from ..compiler.firmware import runtime_source
from ..deploy.boards import Board
from ..deploy.pins import I2cPins
from ..deploy.sensors.accelerometer import AccelerometerDescription
from ..deploy.sensors.spi import SpiPins
from ..errors import PaciniError
from .repl import Repl

# This runs on the board, after the firmware's own code, so it opens the bus as drivers do.
_ASK = """
def ask(wiring, questions):
    bus = SpiBus(wiring) if "cs" in wiring else I2cBus(wiring)
    byte, found = bytearray(1), []
    try:
        bus.open()
    except (OSError, ValueError, AttributeError):
        return found
    for bus.address, register in questions:
        try:
            bus.read(register, byte)
            found.append((bus.address, byte[0]))
        except OSError:
            pass
    bus.close()
    return found
"""


class Answer(NamedTuple):
    """A chip's answer at an address where the named sensor might be."""

    sensor: str
    address: int  # It is zero on SPI.
    identity: int
    chip: str  # This names the chip, or is empty if `identity` is not one of that sensor's.

    @property
    def place(self) -> str:
        """Where it answered, in words."""
        return f"at {self.address:#x}" if self.address else "on SPI"


def chips_of(board: Board) -> dict[str, AccelerometerDescription]:
    """The board's sensors that can be recognised by an identity register."""
    known = (one for one in map(board.described, board.sensors) if one.bus in (I2cPins, SpiPins))
    return {c.name: c for c in known if isinstance(c, AccelerometerDescription) and c.identities}


def answers(repl: Repl, board: Board) -> list[Answer]:
    """Read each known chip's identity at each of its addresses. Nothing is written to a chip."""
    if not (chips := chips_of(board)):
        return []
    repl.run(f"_asking = {{}}; exec({runtime_source(board.runtime) + _ASK!a}, _asking)")
    found = []
    for name, sensor in chips.items():
        wiring = {key: pin for key, pin in board.sensors[name] if key in sensor.bus.model_fields}
        questions = [(address, sensor.identity_register) for address in sensor.addresses or (0,)]
        for address, identity in repl.value(f"_asking['ask']({wiring!a}, {questions})"):
            found.append(Answer(name, address, identity, sensor.identities.get(identity, "")))
    repl.run("del _asking")
    return found


def fitted(repl: Repl, board: Board, must_answer: bool = False) -> tuple[Board, list[str]]:
    """The board without the chips that do not answer, and what to tell the user.

    If no chip answers, the board keeps them all; or, with `must_answer`, PaciniError is raised.
    """
    chips = chips_of(board)
    if len(chips) < 2 or next(iter(board.sensors)) not in chips:
        return board, []  # There is no choice of chip, or the user's own driver comes first.
    heard = answers(repl, board)
    present = {answer.sensor: answer for answer in reversed(heard) if answer.chip}
    if not present:
        bus = board.sensors[next(iter(chips))].taken(but="interrupt")
        pins = " and ".join(f"{key} {pin}" for key, pin in bus)
        problem = f"No sensor that Pacini knows answers on {pins}. `pacini check` says why."
        if must_answer:
            raise PaciniError(problem)
        return board, [f"{problem} Flash again once it does."]
    absent = chips.keys() - present.keys()
    kept = {name: pins for name, pins in board.sensors.items() if name not in absent}
    news = [f"Found the {a.chip} {a.place}." for a in heard if present.get(a.sensor) == a]
    return board.model_copy(update={"sensors": kept}), news
