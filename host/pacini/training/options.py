"""The choices that a user can make in training. Each job says which of them it refuses."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from pacini_fw import limits

from ..errors import PaciniError
from ..model import ClassifierName, JobName, TreeFeatures, units
from ..model.frontend import MOST_BANDS, Averaging, FeatureSet

Seconds = Annotated[float, Field(ge=1e-6, le=1e7, allow_inf_nan=False)]
Cost = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Rate = Annotated[float, Field(ge=0.001, le=1e6, allow_inf_nan=False)]

ONLY_FOR_STATES = ("features", "bands", "costs", "budget", "counting", "tree_features")


@dataclass(frozen=True)
class TrainOptions:
    """The options of `pacini train`. A value that cannot be used raises `PaciniError` at once.

    Where `classifier` or `tree_features` is None, validation chooses. `costs` has a figure for each
    of the `band_pass` bands. `unit` is for channels whose files state none. `rates_hz` are the
    model's rates, slowest sensor first, and are by default the recordings'. `lean` makes a model
    for a small board, with no band-pass additions and the fewest examples.
    """

    window_s: Seconds | None = None
    hop_s: Seconds | None = None
    columns: tuple[str, ...] = ()
    features: FeatureSet = "default"
    bands: Annotated[int, Field(ge=2, le=MOST_BANDS)] | None = None
    bins: Annotated[int, Field(ge=2, le=100)] = 20
    averaging: Averaging = "sum"
    offset: bool = False
    classifier: ClassifierName | None = None
    seed: Annotated[int, Field(ge=0, lt=1 << 32)] = 0
    band_pass: Annotated[int, Field(ge=0, le=24)] = 16
    costs: tuple[Cost, ...] = ()
    budget: Cost | None = None
    counting: Literal["once", "each"] = "once"
    tree_features: TreeFeatures | None = None
    unit: Annotated[str, AfterValidator(units.checked)] = ""
    lean: bool = False
    rates_hz: tuple[Rate, ...] = ()
    alarm: bool = False
    events: bool = False
    alarm_after_s: Annotated[float, Field(ge=0, le=limits.MOST_AFTER_S)] | None = None
    sensitivity: Annotated[
        float, Field(ge=limits.LEAST_SENSITIVITY, le=limits.MOST_SENSITIVITY)
    ] = 1

    def __post_init__(self) -> None:
        for name, check in _CHECKS.items():
            try:
                object.__setattr__(self, name, check.validate_python(getattr(self, name)))
            except ValidationError as error:
                raise self.refusal(name, error.errors()[0]["msg"].replace("Input", "it")) from None
        if self.costs and len(self.costs) != self.band_pass:
            raise self.refusal("costs", f"give one for each of the {self.band_pass} bands")

    @property
    def job(self) -> JobName:
        """The job that these options ask for."""
        return "events" if self.events else "alarm" if self.alarm else "states"

    def refusal(self, name: str, why: str) -> PaciniError:
        """The error for the option of that name, which names its flag too."""
        flag = "model-rate" if name == "rates_hz" else name.removesuffix("_s").replace("_", "-")
        if (value := getattr(self, name)) is True and isinstance(getattr(TrainOptions, name), bool):
            return PaciniError(f"Leave --{flag} out: {why}.")
        return PaciniError(f"--{flag} ({name}) cannot be {value!r}: {why}.")


_CHECKS = {name: TypeAdapter(kind) for name, kind in TrainOptions.__annotations__.items()}
