"""What --battery and --look-every choose, refuse and expect."""

from dataclasses import replace

import pytest

import pacini as library
from pacini.deploy.blank import model_or_blank
from pacini.deploy.boards import find_board, with_pins
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.deploy.power import power_of
from pacini.errors import PaciniError
from support.machines import pump

WIRED = ("--battery", "--pins", "interrupt=6")


def trained(alarm=False, **gains):
    takes = [
        library.from_array(pump(30, gain=gain), 200, label, channels="xyz", unit="m/s2")
        for label, gain in gains.items()
    ]
    return library.train(takes, library.TrainOptions(alarm=alarm)).model


@pytest.fixture(scope="module")
def on_or_off():
    return trained(off=0, on=3)


@pytest.fixture(scope="module")
def alarm():
    return trained(alarm=True, healthy=1)


@pytest.fixture
def export(pacini, tmp_path):
    def run(model, *options):
        library.save(model, tmp_path / "model.pacini")
        return pacini("export", tmp_path / "model.pacini", "-o", tmp_path / "out", *options)

    return run


def deployed(model, board="pico", pins="interrupt=6", **options):
    board = with_pins(find_board(str(board)), pins)
    options = DeployOptions(**{"battery": True} | options)
    return deploy(model_or_blank(model, board, options), board, options)


def board_file(tmp_path, text):
    (tmp_path / "own.toml").write_text(f'extends = "pico"\n{text}')
    return tmp_path / "own.toml"


def test_only_a_battery_export_holds_the_code_that_sleeps(on_or_off):
    plain, sleeping = deployed(on_or_off, battery=False), deployed(on_or_off)
    assert plain.setup.battery is None and "module" not in plain.setup.sensors[0]
    assert sleeping.setup.sensors[0]["module"] == "lis3dh_waking"
    assert (sleeping.setup.battery["interrupt"], sleeping.setup.battery["moving"]) == (6, ("on",))
    held = [b"cannot sleep" in b"".join(one.bundle.files.values()) for one in (plain, sleeping)]
    assert held == [False, True]


def test_classes_that_the_interrupt_cannot_tell_apart_keep_it_awake(model, export, tmp_path):
    done = export(model, *WIRED, "--json")
    assert done.json["still_awake"] is None
    assert "off and slow may both stay under its 32 mg" in done.err
    chosen = board_file(tmp_path, "sensors.lis3dh = {interrupt = 6, wake_mg = 10, range_g = 2}")
    done = export(model, "--battery", "--board", chosen)
    assert "until a movement of 16 mg" in done.out and "interrupt" not in done.err


def test_a_model_that_does_not_know_how_its_classes_shake_stays_awake(on_or_off):
    old = on_or_off.model_copy(update={"origin": None})
    assert "trained again" in deployed(old).news[0]


def test_a_coarse_threshold_would_miss_faint_events(wand, tmp_path):
    assert deployed(wand).news == []
    coarse = board_file(tmp_path, "sensors.lis3dh.range_g = 16")
    assert "faint events may stay under its 186 mg" in deployed(wand, coarse).news[0]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({}, "a taught state"),
        ({"events": True, "rate_hz": 1344}, "its buffer keeps 24 ms"),
        (
            {"events": True, "rate_hz": 200, "board": "esp32", "pins": "interrupt=4,radio_kb=0"},
            "an event needs 180",
        ),
        ({"sensor": "lis3dh,i2s", "look_s": 60}, "a sound"),
    ],
)
def test_a_blank_that_could_miss_something_does_not_use_the_interrupt(options, reason):
    done = deployed(None, **options)
    assert reason in done.news[0] and done.setup.battery["interrupt"] is None
    assert "module" not in done.setup.sensors[0]


def test_a_model_that_reads_turns_does_not_use_it():
    takes = [
        library.from_array(
            pump(30, gain=gain), 200, label, channels=["gx", "gy", "gz"], unit="deg/s"
        )
        for label, gain in (("off", 0), ("on", 30))
    ]
    assert "a turn" in deployed(library.train(takes).model).news[0]


def test_an_alarm_looks_and_never_awaits_movement(alarm):
    done = deployed(alarm, battery=False, look_s=300)
    assert (done.setup.battery["look_ms"], done.setup.battery["interrupt"]) == (300_000, None)
    assert "stands still may be the fault" in done.news[0]


def test_what_cannot_work_is_refused(on_or_off, alarm, wand, sounds_file, export):
    assert export(on_or_off, "--look-every", 60).refused("--alarm")
    assert export(wand, "--look-every", 60).refused("--alarm")
    assert export(alarm, "--look-every", 4).refused("at least 7 s")
    assert export(alarm, "--look-every", "nan").refused("Invalid value")
    assert export(alarm, "--battery", "--sensor", "none").refused("needs a sensor")
    assert export(alarm, "--battery", "--verilog").refused("for a board")
    assert export(library.load(sounds_file), "--battery").refused("would save nothing")
    assert export(wand, "--battery", "--pins", "interrupt=4,sda=4").refused("used twice")


def test_a_pico_with_old_micropython_is_refused(on_or_off):
    pico = find_board("pico")
    target = replace(pico.target, platform="rp2", version=(1, 25, 0))
    with pytest.raises(PaciniError, match=r"1\.26 or later, and the board has 1\.25\.0"):
        deploy(on_or_off, pico, DeployOptions(battery=True), target)


def test_the_current_is_a_mean_over_the_time_awake_and_asleep(on_or_off, alarm, tmp_path):
    board = board_file(tmp_path, "awake_ma = 30\nidle_ma = 20\nsleep_ma = 1")
    plain = power_of(deployed(on_or_off, board, battery=False))
    assert plain.running.current_ma == pytest.approx(20 + 10 * plain.running.awake + 0.038)
    sleeping = power_of(deployed(on_or_off, board))
    assert sleeping.still.awake < plain.running.awake < sleeping.running.awake
    for draw in (sleeping.running, sleeping.still):
        assert draw.current_ma == pytest.approx(1 + 29 * draw.awake + 0.038)
    always, looking = (power_of(deployed(alarm, board, look_s=s)).running for s in (None, 310))
    assert looking.awake == pytest.approx(always.awake / 100, abs=5e-5)  # and for its glances
    assert looking.current_ma == pytest.approx(1 + 29 * looking.awake + 0.0009, abs=1e-4)


def test_export_marks_the_current_as_an_estimate_or_says_that_it_has_none(on_or_off, export):
    said = export(on_or_off, *WIRED).out
    assert "while nothing moves" in said and "mA (an estimate" in said
    assert "32 mg" not in export(on_or_off, "--battery").out
    assert "no figure for the current of the" in export(on_or_off, "--board", "pico2").out
    assert export(on_or_off, "--board", "pico2", "--json").json["current_ma"] is None


def test_boards_shows_a_threshold_only_beside_an_interrupt(pacini, tmp_path):
    assert "wake_mg" not in pacini("boards").out
    assert "wake_mg" not in pacini("boards", board_file(tmp_path, "sensors.lis3dh.wake_mg = 9")).out
    wired = board_file(tmp_path, "sensors.lis3dh = {wake_mg = 9, interrupt = 6}")
    assert "wake_mg" in pacini("boards", wired).out
