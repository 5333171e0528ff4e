"""Training for a board: at its sensors' rates, and no larger than it can run."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

from ..classifiers import CLASSIFIERS, active_in, held_by
from ..compiler.bundle import build
from ..compiler.model.source import Setup
from ..deploy import footprint, wiring
from ..deploy.boards import Board, find_board
from ..deploy.mismatch import MismatchError
from ..errors import PaciniError
from ..hosted import runner
from ..model import Model
from ..model.examples import Lesson
from ..progress import bar
from ..recordings.clips import Input
from ..recordings.recording import Take
from ..training.inputs import with_wanted_channels
from ..training.options import TrainOptions
from ..training.origin import one_recorder
from ..words import counted
from . import job_named
from .results import Training
from .train import shrink, train


def train_for(
    board: Board | None,
    takes: list[Take],
    options: TrainOptions,
    lessons: Sequence[Lesson] = (),
    sensor: str | None = None,
) -> tuple[Training, footprint.Footprint]:
    """A model for `board`, at a rate that its sensor has. `sensor` is as --sensor.

    With no board, the model is not made to fit one, and its footprint is that on a Pico.
    """
    found = one_recorder(take.path for take in takes) if takes else None
    recorder = found.sensor if found else ""
    target = (board or find_board("pico")).assuming(recorder, *wiring.words_of(sensor or ""))
    target = _preferring(target, recorder, options.rates_hz)
    if (chosen := wiring.sensor_names(sensor, target)) is not None:
        target = target.model_copy(update={"sensors": {n: target.sensors[n] for n in chosen}})
    if (board or chosen) and target.sensors and not options.rates_hz:
        # Unless a sensor was named, a mismatch is no error: the user's code may feed the model.
        with nullcontext() if chosen else suppress(MismatchError):
            inputs = job_named(options.job).inputs(with_wanted_channels(takes, options), options)[0]
            rates = (wiring.rate_for(one, target, chosen, recorder) for one in inputs)
            options = replace(options, rates_hz=tuple(rates))
    done = train(takes, options, lessons)
    try:
        fitted = _footprint(done.model, target)
    except footprint.MisfitError as error:
        if board:
            done, fitted = _made_to_fit(done, target)
        else:
            setup = _setup(done.model, target)
            bundle = build(done.model, target.target, setup, viper_forest=False)
            fitted = footprint.footprint(done.model, target, setup, bundle)
            done = _refused(done, target, error)
    try:
        sensors = wiring.wire(runner.inputs_of(done.model.frontend), target, chosen)
    except MismatchError as error:
        return _refused(done, target, error), fitted
    if sensors and done.model.origin and (chosen or recorder):
        origin = done.model.origin.model_copy(update={"meant_for": sensors[0].sensor.name})
        done = replace(done, model=done.model.model_copy(update={"origin": origin}))
    return replace(done, sensors=sensors), fitted


def _made_to_fit(first: Training, board: Board) -> tuple[Training, footprint.Footprint]:
    """A smaller training that fits, and says what that cost. Raises PaciniError if none does."""

    def misfit_of(model: Model) -> footprint.MisfitError | None:
        try:
            _footprint(model, board)
        except footprint.MisfitError as error:
            return error
        return None

    done = shrink(first, misfit_of)
    try:
        fitted = _footprint(done.model, board)
    except footprint.MisfitError as error:
        remedies = ["a lower --model-rate" if error.is_slow else "fewer classes"]
        if sum(len(stream.channels) for stream in done.model.frontend.streams) > 1:
            remedies.insert(0, "fewer --columns")
        if first.prepared.options.classifier not in (None, "knn"):
            remedies.insert(0, "no --classifier")
        raise PaciniError(
            f"Even its smallest form was refused. {error.problem} Train with "
            f"{' or '.join(remedies)}, or use another board."
        ) from None
    text = f"To fit the {board.title}, the model {'; it '.join(_changes(first.model, done.model))}."
    if first.contest and first.model.network and not done.model.network:
        # Only the contest scored the network and its rival on the same data.
        text += f" {first.contest.in_words()}"
    elif first.right is not None and done.right is not None:
        text += f" Its held-out score is {done.right:.1%}, and was {first.right:.1%}."
    return replace(done, shrinking=text), fitted


def _changes(first: Model, last: Model) -> list[str]:
    """What the `last` model lacks of the `first`, as phrases that follow "the model"."""

    def sizes(model: Model) -> list[str]:
        knn, lanes = model.neighbours, active_in(model).lanes_on(model)
        return [
            CLASSIFIERS[last.classifier].size(model),
            counted(len(knn.examples), "example"),
            counted(knn.whitening.dimensions, "dimension"),
            counted(len({(lane.stream, lane.band) for lane in lanes}), "band"),
        ]

    gone = [one.title for name, one in held_by(first).items() if not last.holds(name)]
    found = [f"leaves out the {' and the '.join(gone)}"] if gone else []
    pairs = zip(sizes(first), sizes(last), strict=True)
    changed = [f"has {new} in place of {old.split()[0]}" for old, new in pairs if new != old]
    return found + changed or ["reads fewer features"]


def _preferring(board: Board, recorder: str, rates_hz: Sequence[float]) -> Board:
    """Prefer the sensor that made the recordings, unless only others offer one of `rates_hz`."""
    able = [name for name in board.sensors if {*rates_hz} & {*board.described(name).rates_hz}]
    is_for_another = recorder and able and recorder not in able
    return board.preferring(*able) if is_for_another else board.preferring(recorder)


@bar("Sizing for the board")
def _footprint(model: Model, board: Board) -> footprint.Footprint:
    return footprint.fit(model, board, _setup(model, board))[1]


def _refused(done: Training, board: Board, error: PaciniError) -> Training:
    refusal = f"`pacini flash` would refuse this model for the {board.title}. {error}"
    return replace(done, refusals=[*done.refusals, refusal])


def _setup(model: Model, board: Board) -> Setup:
    with suppress(MismatchError):
        inputs = [_in_sensors_unit(one, board) for one in runner.inputs_of(model.frontend)]
        return Setup(wiring.wire(inputs, board, None))
    return Setup()


def _in_sensors_unit(wanted: Input, board: Board) -> Input:
    """Give axes that state no unit the sensor's, so that their load can still be worked out."""
    if len(wanted.channels) == 1:
        return wanted
    native = {"unit": wiring.sensor_for(wanted, board).channels[0].unit, "scale_bits": 0}
    channels = (c if c.unit else c.model_copy(update=native) for c in wanted.channels)
    return replace(wanted, channels=tuple(channels))
