"""Costs in units that people know: a share of a Pico's time, or the user's own."""

from ..model import Model
from ..words import in_digits
from .costs import band_costs

_PICO_HZ = 125e6


def counts_cycles(model: Model) -> bool:
    """Whether the model's costs are cycles a second on a Pico, and not those of `--costs`."""
    return model.costs == band_costs(model.frontend, ())


def cost_in_words(model: Model, cost: float) -> str:
    """One of the model's costs with its unit, for a sentence."""
    if counts_cycles(model):
        return f"{_share(cost)} of a 125 MHz Pico's time ({in_digits(cost)} cycles a second)"
    return f"{in_digits(cost)} in the unit of --costs"


def cost_columns(model: Model, cost: float) -> dict[str, str]:
    """One of the model's costs for a table: its cells, by their headings."""
    if counts_cycles(model):
        return {"Cycles a second": in_digits(cost), "Of a Pico's time": _share(cost)}
    return {"Cost (your unit)": in_digits(cost)}


def _share(cycles: float) -> str:
    return f"{in_digits(100 * cycles / _PICO_HZ, significant=2)}%"
