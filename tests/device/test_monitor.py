import csv
import io
import json
import sys
from itertools import islice

import pytest
from rich.console import Console

from pacini.cli import monitor
from pacini.cli.flash import flash
from pacini.cli.monitor.log import open_log
from pacini.cli.monitor.state import BoardState
from pacini.cli.monitor.view import view
from pacini.device.link import Link
from pacini.errors import PaciniError

RESULT = {"t": 2.0, "best": "idle", "label": "idle", "confidence": 0.75, "bands_on": 3}


@pytest.fixture(scope="module")
def port(model_file, tmp_path_factory):
    name = f"virtual:{tmp_path_factory.mktemp('board')}"
    flash(model_file, name)
    return name


@pytest.fixture
def replay(port, fan, tmp_path):
    return "monitor", "--port", port, "--replay", fan / "tour.csv", "--log", tmp_path / "log.csv"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def shown(flags, *messages):
    stream = {"channels": ["x"], "bands": [flags], "first_band_pass": 3, "rest_hops": 0}
    state = BoardState({"streams": [stream], "context": None, "alarm": None})
    levels = [40 if flag == "1" else None for flag in flags]
    state.levels = {"levels_db": [levels], "load": 0.12, "lost": 7, "late": 0, "clipped": 0}
    for message in messages:
        state.hear(message)
    console = Console(file=io.StringIO(), width=80)
    console.print(view(state))
    return " ".join(console.file.getvalue().split())


def test_the_live_view_drops_no_result(pacini, replay, model_file, fan, monkeypatch):
    expected = pacini("predict", model_file, fan / "tour.csv", "--json").lines
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(monitor, "_LONGEST_PAUSE_S", 0)
    monkeypatch.setattr("pacini.cli.monitor.state.REFRESH_S", 0)
    done = pacini(*replay)
    assert done.status == 0 and " dB" in done.out and "Lost samples" in done.out
    logged = [(float(row["t"]), row["best"]) for row in rows_of(replay[-1])]
    assert logged == [(result["t"], result["best"]) for result in expected]


def test_ctrl_c_is_a_normal_end(pacini, replay, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(monitor, "print_message", interrupt)
    assert pacini(*replay) == (0, "", "")
    assert len(rows_of(replay[-1])) == 1


class Chatty:
    """A board with a sensor: a result comes before each answer, and whenever it is quiet."""

    in_waiting, results, asked = 0, 0, ()

    def write(self, line):
        self.asked += (line.decode().strip(),)

    def read(self, _):
        self.results += 1
        lines = [RESULT | {"t": self.results}, *({"ok": name} for name in self.asked)]
        self.asked = ()
        return "".join(json.dumps(line) + "\n" for line in lines).encode()


def test_asking_a_listening_board_drops_no_result(monkeypatch):
    monkeypatch.setattr("pacini.cli.monitor.state.REFRESH_S", 0)
    link, state = Link(Chatty()), BoardState({})
    link.errand = lambda: state.refresh(link)
    news = islice(link.live(), 9)
    assert [result["t"] for result in news] == list(range(1, 10))
    assert (state.status, state.levels) == ({"ok": "status"}, {"ok": "levels"})


def test_the_view_shows_the_context_the_bands_and_names_as_text():
    result = RESULT | {"label": "[red]a\x1b", "context": "[b]car"}
    text = shown("0110001", result, {"event": "lost", "sensor": "i2s", "samples": 7})
    for words in ("[red]a\\x1b", "75%", "Context [b]car", "3 of 6 on x: 1-2, 6", "band-pass 6"):
        assert words in text
    for words in ("40 dB", "12%", "Lost samples 7", "The i2s lost 7 samples"):
        assert words in text


def test_many_bands_are_a_column_each():
    assert "levels " + "▅" * 20 + "·▅" in shown("1" * 21 + "01")


def test_labels_stay_text_in_a_log_that_is_added_to(tmp_path):
    risky, plain = ["=1+1", "-x", "@a", "007", "TRUE", "Mar-1"], ['a,"b', "größe", "marble"]
    for label in risky + plain:
        with open_log(tmp_path / "log.csv") as write:
            write(RESULT | {"label": label})
    found = [row["label"] for row in rows_of(tmp_path / "log.csv")]
    assert found == [f"'{label}" for label in risky] + plain


def test_another_file_is_not_logged_into(tmp_path):
    (tmp_path / "take.csv").write_text("time,x\n0,1\n")
    with pytest.raises(PaciniError, match="another name"), open_log(tmp_path / "take.csv"):
        pass
    assert (tmp_path / "take.csv").read_text() == "time,x\n0,1\n"
