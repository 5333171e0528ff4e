"""Alarms through the commands, on the virtual board."""

import csv

import pytest

from pacini.cli.monitor.trend import LiveTrend
from pacini.device.link import Link
from pacini.device.ports import connect
from pacini.errors import PaciniError
from support.machines import pump, write


@pytest.mark.slow
def test_what_a_board_learned_goes_to_other_boards_and_into_a_model(
    pacini, model_file, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    first, second = ("--port", "virtual:first"), ("--port", "virtual:second")
    tour = write(tmp_path / "tour.csv", pump(6), pump(9, wobble=2), pump(9, seed=1))
    assert pacini("flash", *first).status == pacini("flash", *second).status == 0
    healthy = write(tmp_path / "healthy.csv", pump(21.3))
    assert pacini("learn", *first, "--replay", healthy, "--json").json == {
        "label": "healthy",
        "states": 1,
    }
    seen = pacini("monitor", *first, "--replay", tour, "--json", "--log", "log.csv")
    assert "ALARM at 11" in seen.err and "The alarm ended" in seen.err
    with (tmp_path / "log.csv").open(encoding="utf-8-sig") as file:
        rows = [(float(row["anomaly"]), row["alarm"] == "1") for row in csv.DictReader(file)]
    assert rows == [(line["anomaly"], line["alarm"]) for line in seen.lines]

    assert pacini("examples", "pull", *first).status == 0
    assert [pacini("examples", "push", *second, "--json").json["examples"] for _ in "12"] == [1, 0]
    assert pacini("monitor", *second, "--replay", tour, "--json").lines == seen.lines
    assert pacini("flash", model_file, *second).refused("healthy states", "--move-examples")

    write(tmp_path / "data" / "off" / "a.csv", pump(30, gain=0))
    assert pacini("train", "data", "-o", "m.pacini", "--examples", "examples.json").status == 0
    carried = pacini("predict", "m.pacini", tour, "--json").lines
    assert [r["label"] for r in carried if r["t"] in (5, 12, 24)] == ["healthy", None, "healthy"]
    write(tmp_path / "tours" / "any" / "a.csv", pump(4, gain=0), pump(4), pump(8, wobble=2))
    assert pacini("verify", "m.pacini", "tours", *first, "--json").json["mismatches"] == 0
    write(tmp_path / "data" / "broken" / "a.csv", pump(30, gain=4))
    assert pacini("train", "data", "-o", "m.pacini", "--examples", "examples.json").refused(
        "--alarm"
    )


def test_a_taught_class_is_not_trained_into_an_alarm(pacini, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    port = "--port", "virtual:board"
    pacini("flash", *port)
    pacini("teach", "class 1", "--replay", write(tmp_path / "f.csv", pump(9, wobble=3)), *port)
    pacini("examples", "pull", *port)
    write(tmp_path / "data" / "on" / "a.csv", pump(30))
    done = pacini("train", "data", "-o", "m.pacini", "--alarm", "--examples", "examples.json")
    assert done.refused("'class 1'", "healthy")


def test_the_console_and_flash_set_the_sensitivity_and_the_time(pacini, tmp_path):
    port = f"virtual:{tmp_path}/board"
    write(tmp_path / "data" / "on" / "a.csv", pump(20))
    assert (
        pacini("train", tmp_path / "data", "-o", tmp_path / "m.pacini", "--alarm-after", 9).status
        == 0
    )
    assert pacini("flash", tmp_path / "m.pacini", "--port", port, "--sensitivity", 2).status == 0
    with connect(port) as transport:
        link = Link(transport.serial)
        status = link.greet()
        assert (status["sensitivity"], status["alarm"]["after_s"]) == (2, 9)
        for command in ("sensitivity 0.5", "alarm after 2.5", "learn 60"):
            link.ask(command)
        status = link.ask("status")
        assert status["sensitivity"] == 0.5
        expected = {"on": True, "raised": None, "after_s": 2.5, "learning_s": 60}
        assert expected.items() <= status["alarm"].items()
        for wrong in (
            "sensitivity 0",
            "sensitivity nan",
            "alarm 3",
            "alarm after -1",
            "learn",
            "teach a",
        ):
            with pytest.raises(PaciniError, match="refused"):
                link.ask(wrong)
    assert (
        pacini(
            "verify", tmp_path / "m.pacini", tmp_path / "data", "--port", port, "--seconds", 4
        ).status
        == 0
    )


def test_the_live_plot_keeps_every_peak_and_crosses_the_line_at_the_limit():
    trend = LiveTrend()
    for at in range(1000):
        trend.add(at / 2, {100: 1.001, 900: 50}.get(at, 1))
    top, above, below, _ = (row.plain for row in trend.rows(2))
    assert len(trend.peaks) == 32 and below.rstrip() == "█" * 32
    assert above.replace("_", "") == "▁█ limit" and top.strip() == "█"
