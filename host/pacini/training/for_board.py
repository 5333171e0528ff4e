"""Training for a board: at its sensors' rates, and no larger than it can run."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from .. import footprint, runtime, wiring
from ..boards import Board, find_board
from ..compiler.bundle import build
from ..compiler.source import Setup
from ..examples import Lesson
from ..model import Model
from ..recordings.recording import Take
from .inputs import choose_inputs
from .options import TrainOptions
from .train import Training, train


def train_for(
    board: Board | None, takes: list[Take], options: TrainOptions, lessons: Sequence[Lesson] = ()
) -> tuple[Training, footprint.Footprint]:
    """With no board, nothing is fitted or refused, and the figures are a Pico's."""
    if not board:
        done, pico = train(takes, options, lessons), find_board("pico")
        setup = _setup(done.model, pico)
        with suppress(footprint.MisfitError):
            return done, footprint.fit(done.model, pico, setup)[1]
        bundle = build(done.model, pico.target, setup, viper_forest=False)
        return done, footprint.footprint(done.model, pico, setup, bundle)
    if board.sensors.names() and not options.rates_hz:
        with suppress(wiring.MismatchError):  # the user's own code may feed it
            inputs = choose_inputs(takes, options)[0]
            options = replace(
                options, rates_hz=tuple(wiring.rate_for(one, board) for one in inputs)
            )
    done = train(takes, options, lessons)
    with suppress(footprint.MisfitError):
        return done, footprint.fit(done.model, board, _setup(done.model, board))[1]
    done = train(takes, replace(options, lean=True), lessons)
    return done, footprint.fit(done.model, board, _setup(done.model, board))[1]


def mismatches(model: Model, board: Board) -> list[str]:
    """Why `flash` would refuse the model with the board's own sensors, if it would."""
    try:
        wiring.wire(runtime.inputs_of(model.frontend), board, None)
    except wiring.MismatchError as error:
        return [str(error)]
    return []


def _setup(model: Model, board: Board) -> Setup:
    """The load is the same whatever the unit, so a model that states none is priced in milli-g."""
    inputs = [
        replace(
            one,
            channels=tuple(
                c.model_copy(update={"unit": "mg", "scale_bits": 0}) for c in one.channels
            ),
        )
        if len(one.channels) > 1
        else one
        for one in runtime.inputs_of(model.frontend)
    ]
    with suppress(wiring.MismatchError):
        return Setup(wiring.wire(inputs, board, None))
    return Setup()
