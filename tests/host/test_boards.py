import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from pacini.compiler.firmware import module_names, source_files
from pacini.compiler.model.source import Setup
from pacini.deploy import footprint, wiring
from pacini.deploy.blank import blank_for
from pacini.deploy.boards import board_names, find_board, identify, without_wifi
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.deploy.mismatch import MismatchError
from pacini.errors import PaciniError
from pacini.jobs.for_board import train_for
from pacini.model import modelfile
from pacini.model.frontend import Channel
from pacini.recordings.clips import Input
from pacini.recordings.formats import read_recording
from pacini.recordings.recording import ReadOptions
from pacini.recordings.writing import class_folder, write_take
from pacini.training.options import TrainOptions
from support import build

PICO = find_board("pico")


def wired(names="xyz", unit="m/s2", rate_hz=200, bits=8, board=PICO, chosen=None):
    channels = tuple(Channel(name=name, unit=unit, scale_bits=bits) for name in names)
    return wiring.wire([Input(channels, rate_hz, 100)], board, chosen)[0]


# On the emulated Pico with their heap and their sensor, a blank starts but can hold no example.
TOO_SMALL_TO_LEARN = ("feather-sense", "xiao-nrf52840-sense")


@pytest.mark.parametrize("name", TOO_SMALL_TO_LEARN)
def test_a_blank_is_refused_where_it_could_learn_nothing(name):
    board = find_board(name)
    with pytest.raises(footprint.MisfitError, match=r"does not fit.*train --board"):
        deploy(blank_for(["lsm6ds"], None, board), board, DeployOptions())


@pytest.mark.parametrize("name", [n for n in board_names() if n not in TOO_SMALL_TO_LEARN])
def test_the_demo_model_and_a_blank_fit_every_other_board(model, name):
    board = without_wifi(find_board(name))
    slow, (own, *_) = board.clock_mhz < 100, board.sensors
    assert (
        deploy(blank_for([own], None, board), board, DeployOptions()).setup.sensors[0]["driver"]
        == own
    )
    if not slow:
        assert deploy(model, board, DeployOptions("lis3dh")).setup.sensors[0]["driver"] == "lis3dh"


@pytest.mark.parametrize(
    ("runtime", "machine", "title"),
    [
        ("micropython", "Raspberry Pi Pico W with RP2040", "Raspberry Pi Pico W"),
        ("micropython", "Raspberry Pi Pico2 with RP2350", "Raspberry Pi Pico 2"),
        ("micropython", "Raspberry Pi Pico 2 W with RP2350", "Raspberry Pi Pico 2 W"),
        ("micropython", "ESP32C3 module with ESP32C3", "ESP32-C3"),
        ("micropython", "Generic ESP32 module with SPIRAM with ESP32", "ESP32"),
        ("micropython", "Generic ESP32S3 module with ESP32-S3", "ESP32-S3"),
        ("circuitpython", "Raspberry Pi Pico with rp2040", "Raspberry Pi Pico"),
        ("micropython", "Arduino Nano RP2040 Connect with RP2040", "Arduino Nano RP2040 Connect"),
        ("circuitpython", "Arduino Nano RP2040 Connect with rp2040", "Arduino Nano RP2040 Connect"),
        ("circuitpython", "Seeed XIAO nRF52840 Sense with nRF52840", "Seeed XIAO nRF52840 Sense"),
        (
            "circuitpython",
            "Adafruit Feather Bluefruit Sense with nRF52840",
            "Adafruit Feather nRF52840 Sense",
        ),
    ],
)
def test_a_board_is_known_by_its_runtimes_name_for_it(runtime, machine, title):
    assert (identify(runtime, machine).title, identify(runtime, machine).runtime) == (
        title,
        runtime,
    )


@pytest.mark.parametrize(("range_g", "milli_g"), [(2, 4), (4, 8), (8, 16), (16, 48)])
def test_a_users_board_converts_every_range_to_the_models_unit(tmp_path, range_g, milli_g):
    text = f"title = 'mine'\nheap_kb = 200\n[sensors.lis3dh]\nsda = 2\nscl = 3\nrange_g = {range_g}"
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8-sig")
    source, gain, shift = wired(["accZ"], board=find_board(str(tmp_path / "mine.toml")))["channels"]
    assert (source, gain / 2**shift) == (2, pytest.approx(milli_g * 9.80665e-3 * 256, rel=1e-4))


def test_a_faulty_board_file_is_named(tmp_path):
    (tmp_path / "mine.toml").write_text("title = 'mine'\nheap_kb = 200\n[sensors.lis3dh]\nsda = 2")
    with pytest.raises(PaciniError, match=r"sensors\.lis3dh\.scl"):
        find_board(str(tmp_path / "mine.toml"))


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ("sensors.bmi160 = { sda = 2, scl = 3 }", "sensors.bmi160: there is no such key"),
        ("sensors.lis3dh = { sda = 2, scl = 3, range_g = 6 }", "2, 4, 8 or 16"),
        ("sensors.lis3dh = { sda = 2, scl = 2 }", "pin 2 is used twice"),
        ("sensors.lis3dh = { sda = 26, scl = 27 }\nsensors.adc.pin = 26", "pin 26 is used twice"),
        ("runtime = 'circuitpython'\nsensors.adc.pin = 26", "no architecture, no microphone"),
    ],
)
def test_a_sensors_table_is_checked_against_its_description(tmp_path, tables, words):
    (tmp_path / "mine.toml").write_text(f"title = 'mine'\nheap_kb = 200\n{tables}")
    with pytest.raises(PaciniError, match=words):
        find_board(str(tmp_path / "mine.toml"))


def test_a_board_reads_one_sensor_of_each_kind():
    assert wiring.sensor_names("ADC, lis3dh", PICO) == ["lis3dh", "adc"]
    with pytest.raises(PaciniError, match=r"i2s, adc, none, with one .*microphone at most"):
        wiring.sensor_names("i2s,adc", PICO)


def test_circuitpython_gets_only_the_drivers_that_it_can_run():
    files = source_files(find_board("pico-circuitpython").target)
    assert "lis3dh.py" in files and "i2s.py" not in files
    assert not [name for name in files if re.search(rb"(import|from) (machine|rp2)", files[name])]


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ({"rate_hz": 150}, "nearest rate of the lis3dh is"),
        ({"names": ["mx", "my"]}, "cannot supply"),
        ({"unit": ""}, "--unit"),
        ({"unit": "v"}, "in v"),
        ({"names": ["sound"], "unit": "", "rate_hz": 44100}, "8000 Hz"),
        (
            {"names": ["sound"], "unit": "adc", "rate_hz": 8000, "board": find_board("esp32")},
            "cannot",
        ),
    ],
)
def test_what_the_sensors_cannot_supply_is_refused(model, words):
    with pytest.raises(MismatchError, match=words):
        wired(**model)


@pytest.mark.parametrize(("name", "bits"), [("column1", 0), ("vibration", 8), ("audio", 9)])
def test_a_fast_channel_gets_a_microphone_only_when_asked(name, bits):
    with pytest.raises(MismatchError, match=r"not known to be sound.*--sensor i2s"):
        wired([name], "", 8000, bits)
    assert wired([name], "", 8000, bits, chosen=["adc"])["driver"] == "adc"


@pytest.mark.parametrize(("name", "unit"), [("sound1", ""), ("audio", "wav"), ("Mic", "")])
def test_sound_gets_the_microphone_that_a_wav_file_gets(name, unit):
    assert wired([name], unit, 8000, 0) == wired(["sound"], "", 8000, 0)


def test_export_says_which_sensor_it_chose(pacini, model_file, tmp_path):
    assert "LIS3DH accelerometer at 200 Hz" in pacini("export", model_file, "-o", tmp_path).out
    done = pacini("export", model_file, "-o", tmp_path, "--sensor", "none", "--json")
    assert done.json["sensors"] == []


@pytest.mark.parametrize("board", [(), ("--board", "pico")])
def test_train_says_why_flash_would_refuse_fast_vibration(pacini, tmp_path, board):
    for hz in (300, 2000):
        samples = build.hum(hz, 1, rate_hz=12000, channels=1)
        build.write_table(tmp_path / "data" / str(hz) / "a.csv", samples, "shake", 12000)
    done = pacini("train", tmp_path / "data", "-o", tmp_path / "m", "--window", 1, *board)
    assert "at 12000 Hz" in done.out and "reads no sensor" in done.out
    for text in (done.err, (tmp_path / "m.html").read_text()):
        assert "would refuse" in text and "not known to be sound" in text


def test_train_says_when_a_pico_could_not_keep_up():
    takes = [build.take(build.hum(hz, 1, rate_hz=1344), str(hz), 1344) for hz in (9, 40)]
    options = TrainOptions(1, 1 / 64, features="f", classifier="knn", unit="g")
    (refusal,) = train_for(None, takes, options)[0].refusals
    assert "cannot keep up" in refusal


def test_training_for_a_board_takes_a_rate_that_it_has(pacini, tmp_path):
    for label, hz in (("a", 9), ("b", 40)):
        (tmp_path / "data" / label).mkdir(parents=True)
        rows = "\n".join(",".join(map(str, row)) for row in build.hum(hz, rate_hz=119))
        (tmp_path / "data" / label / "take.csv").write_text("ax,ay,az\n" + rows + "\n")
    options = ("--rate", 119, "--board", "pico", "--unit", "g")
    done = pacini("train", tmp_path / "data", "-o", tmp_path / "m", *options)
    assert "% load" in done.out and "LIS3DH accelerometer at 100 Hz" in done.out
    assert "would refuse" not in done.err
    assert (
        deploy(modelfile.load(tmp_path / "m"), PICO, DeployOptions()).setup.sensors[0]["rate_hz"]
        == 100
    )


def test_a_runtime_that_cannot_keep_up_is_refused_with_figures():
    with pytest.raises(footprint.MisfitError, match=r"CircuitPython cannot keep up.* \d+"):
        deploy(blank_for(["lis3dh"], 1344), find_board("pico-circuitpython"), DeployOptions())


def test_a_forest_too_large_for_viper_is_bytecode_and_beyond_that_refused(model):
    large = model.model_copy(update={"forest": model.forest * 6, "classifier": "forest"})
    assert footprint.fit(model, PICO, Setup())[0].viper_forest
    assert not footprint.fit(large, find_board("esp32-s3"), Setup())[0].viper_forest
    as_viper = replace(PICO.target, assembler=False)  # Thumb code would take a third of the space
    assert not footprint.fit(large, PICO, Setup(), as_viper)[0].viper_forest
    with pytest.raises(footprint.MisfitError, match="of 60 kB"):
        footprint.fit(large, PICO.model_copy(update={"heap_kb": 60}), Setup())


def test_boards_lists_the_wiring(pacini):
    assert "sda 4, scl 5" in pacini("boards").out
    assert set(pacini("boards", "--json").json) == set(board_names())


def test_recordings_are_read_back_as_they_were_written(tmp_path):
    inputs = [wiring.native_input(name, None, 1) for name in ("lis3dh", "adc")]
    samples = [build.as_counts(900 * build.hum(9, channels=len(one.channels))) for one in inputs]
    sensors = list(zip((one.channels for one in inputs), (207.35, 8000), samples, strict=True))
    first, second = (write_take(class_folder(tmp_path, "=a b"), sensors) for _ in range(2))
    assert [path.name for path in first + second[:1]] == [
        "take001.csv",
        "take001.wav",
        "take002.csv",
    ]
    for path, (channels, rate_hz, written) in zip(first, sensors, strict=True):
        found = read_recording(path, ReadOptions())
        assert (found.units[0], found.rate_hz) == (channels[0].unit, pytest.approx(rate_hz))
        assert (found.samples == written).all()


@pytest.mark.parametrize("label", ["../up", "a/b", ".hidden", "", "two\nlines", "C:"])
def test_a_label_never_leaves_the_data_folder(label):
    with pytest.raises(PaciniError, match="cannot name a folder"):
        class_folder(Path("data"), label)


def test_the_mip_package_lists_the_firmware():
    package = json.loads((Path(__file__).parents[2] / "package.json").read_text())
    names = [f"pacini_fw/{name}.py" for name in module_names() if "circuitpython" not in name]
    assert package["urls"] == [[name, f"firmware/{name}"] for name in names]
