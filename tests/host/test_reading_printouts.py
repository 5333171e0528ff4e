"""What a board prints through a terminal."""

import re

import numpy as np
import pytest

from pacini.errors import PaciniError
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions

SAMPLES = np.random.default_rng(0).normal([0.1, -0.2, 1], 0.3, (40, 3)).round(2)
BOOT = ["ets Jun  8 2016 00:22:57", "rst:0x1 (POWERON_RESET),boot:0x13", "load:0x3fff0018,len:4"]
TIMED = [
    "14:02:{s} > {x},{y},{z}",
    "14:02:{s} -> {x}\t{y}\t{z}",
    "14:02:{s} {x}, {y}, {z}",
    "[2026-05-06 14:02:{s}] {x},{y},{z}",
    "[Wed May 06 14:02:{s} 2026] ({x}, {y}, {z})",
    "2026-05-06 14:02:{s}\t{x},{y},{z}",
    "2026-05-06T14:02:{s}+02:00 INFO:root:x={x} y={y} z={z}",
    "[00:00:{s},123] <inf> main: x: {x} y: {y} z: {z}",
    "\x1b[0;32mI ({ms}) mpu6050: acc_x:{x}, acc_y:{y}, acc_z:{z}\x1b[0m",
    "17150000{s} {x},{y},{z}",
    "{x},{y},{z} 14:02:{s}",
    "{ms},({x}, {y}, {z})",
    '{{"time":"2026-05-06T14:02:{s}Z","node":"esp32-1","acc":[{x},{y},{z}]}}',
]
UNTIMED = [
    "<{x},{y},{z}>",
    "\0{x},{y},{z}",
    "#{x},{y},{z}#",
    "$ACC,{x},{y},{z}*",
    "X{x}Y{y}Z{z}",
    "A{x},{y},{z}",
    "\2{x},{y},{z}\3",
    "{ms:04X}FF{n:02X}C7,{x},{y},{z}",
    "[{x}, {y}, {z}],",
    "a1:{x} a2:{y} a3:{z}",
    "Sample {n}: {x};{y};{z}",
    "Sensor 1: {x}, {y}, {z}",
    "IMU 0 -> {x} {y} {z}",
    "Ch 1: {x} Ch 2: {y} Ch 3: {z}",
    "acc[0]={x}, acc[1]={y}, acc[2]={z}",
    "{x},{y},{z},0.5 hp",
    "b'{x}\\t{y}\\t{z}\\r\\n'",
    "x={x} y={y} z={z} raw=0x{n:02X}",
]
STILL = [
    "<0,{y},{z}>",
    "{x},{y},1 g",
    "[14:02] 0,{y},{z}",
    "A512,{y},{z}",
    "{ms},acc -12,{y},{z}",
    "<A512,{y},{z}>",
    "$512,{y},{z}",
    "A512,B{y},C{z}",
]


def printed(form, samples=SAMPLES):
    times = ({"n": n, "ms": 700 + 20 * n, "s": f"{10 + n / 50:.3f}"} for n in range(len(samples)))
    rows = zip(times, samples, strict=True)
    return [form.format(x=f"{x:.2f}", y=f"{y:.2f}", z=f"{z:.2f}", **t) for t, (x, y, z) in rows]


@pytest.fixture
def read(tmp_path):
    def read(lines, rate=50, name="on.txt", **options):
        (tmp_path / name).write_bytes("\r\n".join(lines).encode())
        takes = read_folder(tmp_path, ReadOptions(rate, **options))
        return takes[0].recordings[0], np.vstack([take.recordings[0].samples for take in takes])

    return read


@pytest.mark.parametrize("form", TIMED + UNTIMED)
def test_every_number_is_read_amid_a_restart_and_torn_lines(read, form):
    lines = printed(form)
    torn = [lines[0][-5:], *lines[:20], *BOOT, *lines[20:], lines[5][: len(lines[5]) // 2]]
    found, samples = read(torn, None if form in TIMED else 50)
    assert found.rate_hz == pytest.approx(50) and np.array_equal(samples, SAMPLES)


@pytest.mark.parametrize(
    ("form", "channels", "units"),
    [
        ("x = {x} G, y = {y} G, z = {z} G", "x,y,z", "g,g,g"),
        ("{x}, {y}, {z} g", "column1,column2,column3", "g,g,g"),
        ("Accel (m/s²): {x} {y} {z}", "column1,column2,column3", "m/s2,m/s2,m/s2"),
        ("{x} g X, {y} g Y, {z} g Z", "X,Y,Z", "g,g,g"),
        ("{x}x {y}y {z}z", "x,y,z", ",,"),
        ("{x}ms2,{y}ms2,{z}ms2", "column1,column2,column3", "m/s2,m/s2,m/s2"),
        ("t={ms}ms x={x} y={y} z={z}", "x,y,z", ",,"),
        ("Mag X: {x} G Y: {y} G Z: {z} G", "Mag X,Mag Y,Mag Z", "gauss,gauss,gauss"),
        ("{x},{y},{z} T=25.1", "column1,column2,column3,T", ",,,"),
        ("A: {x},{y},{z} g G: {z},{y},{x} dps", "A x,A y,A z,G x,G y,G z", "g,g,g" + ",deg/s" * 3),
    ],
)
def test_the_text_gives_names_and_units(read, form, channels, units):
    found, samples = read(printed(form))
    assert (",".join(found.channels), ",".join(found.units)) == (channels, units)
    assert np.array_equal(samples[:, :3], SAMPLES)


@pytest.mark.parametrize("form", STILL)
def test_an_axis_that_stands_still_is_read_too(read, form):
    samples = read(printed(form))[1]
    assert samples.shape == (40, 3) and np.array_equal(samples[:, 1], SAMPLES[:, 1])


def test_a_printed_label_may_change(read):
    lines = printed("x:{x} y:{y} z:{z} label:")
    found, samples = read([line + ("on", "off")[n > 3] for n, line in enumerate(lines)])
    assert [span.label for span in found.labels] == ["on", "off"]
    assert np.array_equal(samples, SAMPLES)


def test_commas_may_mark_decimals(read):
    lines = [line.replace(".", ",") for line in printed("x={x}, y={y}, z={z}")]
    assert np.array_equal(read(lines)[1], SAMPLES)


@pytest.mark.parametrize("name", ["on.log", "on.jsonl", "on.ndjson"])
def test_a_log_may_have_its_usual_suffixes(read, name):
    lines = printed('{{"x": {x}, "y": {y}, "z": {z}}}')
    assert np.array_equal(read(lines, name=name)[1], SAMPLES)


@pytest.mark.parametrize("labels", [("0.5 hp", "1.5 hp"), ("run1", "run2")])
def test_a_label_with_digits_is_no_printed_number(read, labels):
    lines = [f"{line},{labels[n // 20]}" for n, line in enumerate(printed("{x},{y},{z}"))]
    found, samples = read(["x,y,z,label", *lines])
    assert tuple(span.label for span in found.labels) == labels
    assert np.array_equal(samples, SAMPLES)


def test_an_axis_with_text_on_some_of_its_numbers_is_not_left_out(read):
    lines = [re.sub(r"-([\d.]+)", r"(\1)", line) for line in printed("{x},{y},{z}")]
    with pytest.raises(PaciniError, match="line 2: acc y holds '"):
        read(["side,acc y,up", *lines])


def test_a_side_column_of_two_numbers_moves_no_heading(read):
    found, samples = read(["time (ms),place,x,y,z", *printed("{ms},{z} {x},{x},{y},{z}")])
    assert found.channels == ("x", "y", "z") and np.array_equal(samples, SAMPLES)


def test_a_value_that_is_missing_is_a_fault(read):
    with pytest.raises(PaciniError, match="line 41: y holds 'nan'"):
        read([*printed("x:{x} y:{y} z:{z}"), "x:1.00 y:nan z:1.00", ""])


def test_a_letter_and_a_number_are_an_axis_only_where_one_is_missing(read):
    assert set(read(printed("A512,{y},{z}"))[1][:, 0]) == {512}
    assert read(["x,y,z", *printed("A512,{y},{z}")])[0].channels == ("x", "y", "z")
    assert np.array_equal(read(printed("A512,{x},{y},{z}"))[1], SAMPLES)
    assert read(printed("A512,{y},{z}"), label_column="1")[0].labels[0].label == "A512"


def test_numbered_sensors_in_turn_are_refused(read):
    with pytest.raises(PaciniError, match="in turn"):
        read(printed("Sensor 1: {x}, {y}, {z}\nSensor 2: {z}, {x}, {y}"))


def test_headings_outlast_a_word_beside_a_number(read):
    assert read(["x,y,z,status", *printed("{x},{y},{z},OK {n}")])[0].channels == ("x", "y", "z")
