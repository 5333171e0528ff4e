"""The live view. Every cell is a `Text`, so that rich never reads a user's label as markup."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat

from rich.console import Group
from rich.table import Table
from rich.text import Text

from ...device.link import Message
from ...words import counted, duration, printable
from ..messages import quantities_text
from .state import BoardState

_BAR_CELLS = 30
_LOWEST_DB, _HIGHEST_DB = -10, 90  # 0 dB is one count, and a full 16-bit sine has 87 dB.
# More bars would not fit a terminal of 24 lines. An alarm's rows take the place of five.
_MOST_BARS, _MOST_BARS_WATCHING = 12, 7
_HEIGHTS = "▁▂▃▄▅▆▇█"

Row = tuple[str, Text]


def view(state: BoardState) -> Group:
    """The whole screen: the verdict, the bands that are on, the load and recent changes."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True, min_width=12)
    table.add_column(overflow="fold")
    for part in (_verdict, _anomaly, _bands, _health, _recent):
        for name, value in part(state):
            table.add_row(Text(name), value)
    return Group(table, Text("Ctrl-C stops.", "dim"))


def _verdict(state: BoardState) -> Iterator[Row]:
    result = state.result
    if not result:
        label = Text("waiting for the first result", "dim")
    elif result["best"] is None:
        label = Text("no guess: nothing is taught yet, or its bands are not ready", "yellow")
    elif result["label"] is None:
        label = Text(f"unknown, nearest to {printable(result['best'])}", "bold yellow")
    else:
        label = Text(printable(result["label"]), "bold green")
    yield "Label", label + Text(f"  at {result['t']:.1f} s" if result else "", "not bold dim")
    if state.is_watching:
        yield "Alarm", _alarm(state)
    if "axis" in result:
        yield "Shaking", Text(printable(quantities_text(result)))
    if not state.is_watching or len(state.status["labels"]) > 1:
        confidence = result.get("confidence", 0)
        yield "Confidence", _bar(confidence, f"{confidence:.0%}", "green")
    if context := result.get("context") or state.status["context"]:
        yield "Context", Text(printable(context))


def _alarm(state: BoardState) -> Text:
    if state.alarm_reason:
        return Text(f"RAISED: {printable(state.alarm_reason)}", "bold red")
    if warning := state.status["alarm"].get("warning"):
        return Text(f"warning: {printable(warning['why'])}", "bold yellow")
    is_learning = state.status["alarm"]["learning_s"] is not None
    return Text("learning what is healthy", "yellow") if is_learning else Text("none", "green")


def _anomaly(state: BoardState) -> Iterator[Row]:
    trend, now = state.trend, state.result.get("anomaly")
    if trend.peaks:
        heading = "Anomaly" if now is None else f"Anomaly {now:.2f}"
        names = heading, f"  over {duration(trend.last_s - trend.first_s)}"
        rows = trend.rows(2 if state.is_watching else 1)
        yield from zip(chain(names, repeat("")), rows, strict=False)


def _bands(state: BoardState) -> Iterator[Row]:
    streams = state.status["streams"]
    on_by_stream = [_bands_on(stream) for stream in streams]
    most_bars = _MOST_BARS_WATCHING if state.is_watching else _MOST_BARS
    as_bars = sum(map(len, on_by_stream)) <= most_bars
    for number, (stream, on) in enumerate(zip(streams, on_by_stream, strict=True)):
        total, channels = len(stream["bands"][0]) - 1, printable(", ".join(stream["channels"]))
        yield "Bands on", Text(f"{len(on)} of {total} on {channels}: {_ranges(on) or 'none'}")
        if not state.levels:
            continue
        levels = state.levels["levels_db"][number]
        if not as_bars:
            yield "  levels", Text("".join(map(_column, levels[1:])), "cyan")
            continue
        for band in on:
            name = f"{'CMB' if band < stream['first_band_pass'] else 'band-pass':>9} {band:2}"
            level = levels[band]
            yield name, _bar(_share(level), "settling" if level is None else f"{level} dB", "cyan")


def _health(state: BoardState) -> Iterator[Row]:
    if levels := state.levels:
        yield "Load", _bar(levels["load"], f"{levels['load']:.0%}", "magenta")
        yield "Lost samples", Text(str(levels["lost"]), "bold red" if levels["lost"] else "")
        if levels["late"]:
            yield "Late samples", Text(str(levels["late"]), "yellow")
        if levels["clipped"]:
            text = f"{counted(levels['clipped'], 'sample')} beyond the sensor's range"
            yield "Clipped", Text(text, "yellow")


def _recent(state: BoardState) -> Iterator[Row]:
    for at, (t, text) in enumerate(reversed(state.recent)):
        yield "" if at else "Recent", Text(f"{t:.1f} s  {printable(text)}")


def _bands_on(stream: Message) -> list[int]:
    """The bands that are on in any channel. Band 0 is the raw samples, and does not count."""
    by_band = zip(*stream["bands"], strict=True)
    return [band for band, flags in enumerate(by_band) if band and "1" in flags]


def _ranges(numbers: Sequence[int]) -> str:
    """Write rising numbers in the form `1-4, 9`."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _share(level_db: int | None) -> float:
    if level_db is None:
        return 0
    return min(max((level_db - _LOWEST_DB) / (_HIGHEST_DB - _LOWEST_DB), 0), 1)


def _column(level_db: int | None) -> str:
    return "·" if level_db is None else _HEIGHTS[round(_share(level_db) * (len(_HEIGHTS) - 1))]


def _bar(share: float, figure: str, colour: str) -> Text:
    full = round(share * _BAR_CELLS)
    return Text.assemble(("█" * full, colour), ("·" * (_BAR_CELLS - full), "dim"), f" {figure}")
