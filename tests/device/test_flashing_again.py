"""What a board keeps when it is flashed again: its settings, its pins and its examples' range."""

import numpy as np
import pytest

import pacini as library
from pacini.device import ports
from pacini.device.ports import connect
from pacini.device.repl import borrowed
from pacini.model import examples
from support.breadboard import breadboard
from support.machines import pump, write

BANNER = "Adafruit CircuitPython 9.2.8 on 2025-05-28; Raspberry Pi Pico with rp2040\r\n"
SETTINGS = "--sensitivity", 1.5, "--alarm-after", 0, "--learn", 90
MODEL = "__import__('pacini_fw.model', None, None, ['MODEL']).MODEL"


def on_board(port, expression):
    with connect(port) as transport, borrowed(transport) as repl:
        return repl.value(expression)


def settings_on(port):
    watch = f"[({MODEL}['watch'] or {{}}).get(key) for key in ('after_ms', 'learning_s')]"
    return on_board(port, f"[{MODEL}['sensitivity']] + {watch}")


@pytest.mark.slow
def test_settings_outlast_a_new_model_for_as_long_as_they_apply(
    pacini, pump_alarm_file, model_file, tmp_path
):
    port = "--port", f"virtual:{tmp_path}"
    assert "keeps" not in pacini("flash", *port, *SETTINGS).out
    again = pacini("flash", pump_alarm_file, *port, "--learn", 120).out
    assert "keeps --sensitivity 1.5. The model has 1." in again
    assert "keeps --alarm-after 0" in again and "--learn" not in again
    assert settings_on(port[1]) == [150, 0, 120]
    assert "had --learn 120, which this model has no use" in pacini("flash", model_file, *port).out
    assert settings_on(port[1]) == [150, None, None]
    assert "A blank model takes the place of its trained one" in pacini("flash", *port).out


def test_a_blank_board_that_is_set_up_anew_is_not_meant_to_watch(pacini, tmp_path):
    with breadboard(tmp_path) as wired:
        flash = "flash", "--port", wired.port, "--board", wired.board_file
        pacini(*flash, "--learn", 90)
        assert "keeps --learn 90. To drop that, flash with --board." in pacini(*flash[:3]).out
        assert "had --learn 90, and has the model's own 600" in pacini(*flash).out
        assert not on_board(wired.port, f"{MODEL}['watch']['is_required']")


def test_options_that_are_not_kept_are_named(pacini, tmp_path):
    with breadboard(tmp_path) as wired:
        flash = "flash", "--port", wired.port, "--board", wired.board_file
        options = "--sensor", "mpu6050", "--smooth", 3, "--look-every", 60
        for _ in range(2):
            done = pacini(*flash, *options)
            assert done.status == 0 and "does not keep" not in done.out, done.err
        lost = "--sensor mpu6050, --smooth 3, --battery, --look-every 60"
        assert f"It had {lost}, which this flash does not keep." in pacini(*flash).out


@pytest.mark.parametrize("pins", ["alarm=16", "sda=4,scl=5"])
def test_the_virtual_board_takes_no_pins(pacini, pins):
    assert pacini("flash", "--port", "virtual", "--pins", pins).refused("has no pins")


@pytest.fixture(scope="module")
def hammer_file(tmp_path_factory):
    """A model whose recordings peak at 11 g, so that it is given a range of 16 g."""
    angle = 2 * np.pi * np.arange(2000)[:, None] / 200 + (0, 1, 2)
    noise = np.random.default_rng(0).normal(0, 0.2, angle.shape)
    takes = [
        library.from_array(g * np.sin(hz * angle) + noise, 200, label, channels="xyz", unit="g")
        for label, g, hz in (("hard", 11, 23), ("soft", 6, 41))
    ]
    path = tmp_path_factory.mktemp("hammer") / "hammer.pacini"
    library.save(library.train(takes).model, path)
    return path


@pytest.mark.parametrize("lesson", [("teach", "mine"), ("learn",)])
def test_examples_are_never_used_at_another_range_unasked(
    pacini, hammer_file, tmp_path, monkeypatch, lesson
):
    monkeypatch.chdir(tmp_path)
    # A breadboard's clock races while the host is busy, which would end a replay. So the lesson
    # is taught on a plain virtual board.
    plain = "--port", f"virtual:{tmp_path / 'plain'}"
    pacini("flash", *plain)
    pacini(*lesson, *plain, "--replay", write(tmp_path / "pump.csv", pump(30)))
    pacini("examples", "pull", *plain)
    with breadboard(tmp_path) as wired:
        port = "--port", wired.port
        wired.fit_lis3dh(np.zeros(3))
        pacini("flash", *port, "--board", wired.board_file)
        assert pacini("examples", "push", *port).status == 0
        taught = pacini("examples", "list", *port, "--json").json["examples"]
        # The hammer's model cannot use healthy states, so a blank stands in for it there.
        wider = (hammer_file,) if "teach" in lesson else ("--pins", "range_g=16")
        assert pacini("flash", *wider, *port).refused("--pins range_g=4", "--move-examples")
        (saved,) = tmp_path.glob("pacini-examples-*.json")
        assert examples.total(examples.load(saved)) == sum(taught.values()) > 0
        if "teach" in lesson:
            assert pacini("flash", hammer_file, *port, "--pins", "range_g=4").status == 0
        assert pacini("examples", "list", *port, "--json").json["examples"] == taught
        assert pacini("flash", *port, "--pins", "range_g=8", "--move-examples").status == 0
        assert pacini("examples", "list", *port, "--json").json["examples"] == {}


@pytest.fixture
def drive(tmp_path, monkeypatch):
    monkeypatch.setattr(ports, "comports", list)
    (tmp_path / "boot_out.txt").write_text(BANNER)
    return tmp_path


def test_a_drive_alone_does_not_change_its_range_unasked(pacini, model_file, hammer_file, drive):
    pacini("flash", model_file, "--drive", drive)
    assert pacini("flash", hammer_file, "--drive", drive).refused("range_g=4 to range_g=16")
    assert pacini("flash", hammer_file, "--drive", drive, "--pins", "range_g=16").status == 0


def test_the_settings_of_an_export_are_kept(pacini, pump_alarm_file, drive):
    pacini("export", pump_alarm_file, "-o", drive, "--board", "pico-circuitpython", *SETTINGS)
    assert pacini("flash", pump_alarm_file, "--drive", drive).out.count("It keeps --") == 3
    assert "'after_ms': 0" in (drive / "lib/pacini_fw/model.py").read_text()


def test_a_fail_safe_pin_gets_a_watchdog_on_circuitpython(pacini, pump_alarm_file, drive):
    def flash(*options):
        said = pacini("flash", pump_alarm_file, "--drive", drive, *options).out
        return said, "'watchdog': True" in (drive / "lib/pacini_fw/model.py").read_text()

    said, has_watchdog = flash("--pins", "alarm=GP16")
    assert "watchdog" not in said and not has_watchdog
    said, has_watchdog = flash("--pins", "alarm_level=0")
    assert "gets a watchdog" in said and has_watchdog
    said, has_watchdog = flash("--no-watchdog")
    assert "a program that hangs" in said and not has_watchdog


def test_a_watchdog_that_could_not_be_paused_is_not_started(pacini, drive):
    bluefruit = "Adafruit Circuit Playground Bluefruit with nRF52840"
    (drive / "boot_out.txt").write_text(BANNER.replace("Raspberry Pi Pico with rp2040", bluefruit))
    flash = "flash", "--drive", drive, "--pins", "alarm=A1,alarm_level=0"
    assert pacini(*flash, "--watchdog").refused("cannot pause a watchdog")
    assert "a program that hangs" in pacini(*flash).out


def test_a_drive_of_the_last_release_keeps_its_pins(pacini, pump_alarm_file, drive):
    (package := drive / "lib/pacini_fw").mkdir(parents=True)
    (package / "__init__.py").write_text("__version__ = '0.2.0'")
    (package / "model.py").write_text(
        "MODEL = {'trees': [[tree_0]], 'pooled': array('h', b''),"
        "'sensors': [{'driver': 'lis3dh', 'sda': 'GP8', 'scl': 'GP9', 'range_g': 4}],"
        "'panel': {'button': 'GP15', 'alarm': 'GP16', 'alarm_level': 0}}"
    )
    assert "alarm on pin GP16" in pacini("flash", pump_alarm_file, "--drive", drive).out
    flashed = (package / "model.py").read_text()
    assert all(text in flashed for text in ("'sda': 'GP8'", "'alarm': 'GP16'", "'alarm_level': 0"))
