"""The 32-bit viper kernels, which an ESP32 gets, against the host.

The source is the ESP32's, compiled for the Pico's processor in place of Xtensa or RISC-V.
"""

import sys
from dataclasses import replace

import pytest

from emulator import Pico
from pacini.compiler.bundle import build
from pacini.compiler.firmware import firmware_files
from pacini.compiler.kernels import portable_kernels
from pacini.compiler.kernels.subset import kernels_in
from pacini.compiler.model.source import Setup
from pacini.deploy.blank import blank_model
from pacini.deploy.boards import find_board
from pacini.deploy.wiring import native_input
from pacini.hosted import runner
from pacini.jobs.train import train
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions
from pacini.training.options import TrainOptions
from pacini_fw import selftest
from pacini_fw.features.gated import GatedStream
from pacini_fw.features.stream import Stream
from pacini_fw.kernels import convert, spreads
from support import checked, programs
from support.extremes import HIGH, LOW, extreme_signal
from support.scenarios import PLAY, scenario

VIPER = replace(find_board("pico").target, assembler=False)
# With every kind of feature at once, more channels would not fit the Pico's heap.
SCENARIOS = [scenario(seed, frames=300, most_bands=9, most_channels=2) for seed in range(6)]
MODELS = ("default", "eco", "tree", "two sensors", "network", "fast meter")
_WORK_S = 60

# Any Python runs these alike, and leaves in `seen` what is to be compared.
CLASSIFY = """
from array import array
seen, streams = [checksum(pacini)], pacini.pipeline.streams
def listen(hops):
    for _ in range(hops):
        for sensor, stream in enumerate(streams):
            counts = array("h", pieces[len(seen) % len(pieces)] * len(stream.channels))
            for done in range(0, stream.window.hop_frames, 50):
                frames = min(50, stream.window.hop_frames - done)
                pacini.feed_counts(counts, frames * len(stream.channels), sensor)
        result = pacini.poll()
        seen.append([list(pacini.pipeline.features), result and str(result)])
for name in sorted(pacini.pipeline.classifiers.by_name):
    pacini.set_classifier(name)
    listen(pacini.pipeline.window_hops + 1)
pacini.teach("rails", 1)
while pacini.teacher.label and len(seen) < 50:
    listen(1)
listen(2)
seen.append(pacini.teacher.counts())
"""
IDLE = """
from array import array
tails = ((5, 0, 0, 0), (0, -1, -1, -1), (0, 0, -1, 0), (1, 1, 1, 1), (-32768,) * 4, (0,) * 4)
seen = [convert.idle_tail(array("h", tail), first, 4, 3) for tail in tails for first in (0, 3)]
"""
# A short movement, a loud one, and one that never ends.
GATE = """
from array import array
stream, seen = GatedStream(**arguments), []
size = stream.hop_frames * len(stream.channels)
for level, hops in ((3, 30), (900, 8), (3, 30), (32000, 12), (3, 30), (900, 150), (3, 30)):
    counts = array("h", [(at * at * 37 % 201 - 100) * level // 100 for at in range(size)])
    for _ in range(hops):
        stream.feed(counts, 0, size)
        if stream.measured:
            seen.append(list(stream.features))
    seen.append(list(stream.gate))
"""
SPREADS = """
from array import array
inputs, centre, widths = array("h", (2, 0)), array("i", (5, 0, -900)), array("i", (1, 1, 70))
windows = ((5, 0, -900), (-20, 9, 4000), (30000, 0, -30000))
seen = [spreads.distance(array("i", one), inputs, 2, centre, widths) for one in windows]
levels = array("h", (0, 1, 2, 2))
for one in windows:
    seen.append(spreads.level_distance(array("i", one), levels, 4, centre, widths, 14))
    seen.append(spreads.loudest(array("i", one), levels, 4))
"""
PIECES = [[LOW, HIGH] * 25, [HIGH] * 50, [LOW] * 50]
PIECES += extreme_signal(0, 200, 1).reshape(-1, 50).tolist()


@pytest.fixture(scope="module")
def models(model, fan, pulsing):
    takes = read_folder(fan / "train", ReadOptions())
    eco = TrainOptions(features="eco", bands=12)
    tree = TrainOptions(classifier="tree", tree_features="floor", averaging="exponential")
    sensors = [native_input(name, None, hop_s=0.05) for name in ("lis3dh", "adc")]
    made = model, train(takes, eco).model, train(takes, tree).model, blank_model(sensors, hops=2)
    fast = blank_model([replace(sensors[0], rate_hz=4000, hop_frames=800)], hops=2)
    return dict(zip(MODELS, (*made, pulsing.model, fast), strict=True))


def board_with(micropython, package):
    files = {f"lib/pacini_fw/{name}": content for name, content in package.items()}
    return Pico(micropython, files=files).repl()


def on_host(script, **names):
    exec(script, names)
    return names["seen"]


def on_board(repl, script, **names):
    repl.run("".join(f"{name} = {value!r}\n" for name, value in names.items()))
    repl.run(script, _WORK_S)
    return [repl.value(f"seen[{at}]") for at in range(repl.value("len(seen)"))]


def test_every_sum_equals_the_hosts(micropython):
    repl = board_with(micropython, firmware_files(VIPER))
    repl.run("from pacini_fw.features.stream import Stream")
    repl.run("from pacini_fw.kernels import convert, filters")
    assert repl.value("filters.KERNEL") == "viper"
    for one in SCENARIOS:
        repl.run("scenarios = arguments = pieces = stream = seen = None")
        expected = on_host(PLAY, Stream=Stream, scenarios=[one])
        assert on_board(repl, PLAY, scenarios=[one]) == expected
    assert on_board(repl, IDLE) == on_host(IDLE, convert=convert)


@pytest.fixture(scope="module")
def gated(wand):
    return wand.frontend.arguments(wand.frontend.streams[0])


def test_so_do_events_and_distances_from_healthy_states(micropython, gated):
    repl = board_with(micropython, firmware_files(VIPER))
    repl.run("from pacini_fw.features.gated import GatedStream")
    repl.run("from pacini_fw.kernels import spreads")
    expected = on_host(GATE, GatedStream=GatedStream, arguments=gated)
    assert on_board(repl, GATE, arguments=gated) == expected
    assert on_board(repl, SPREADS) == on_host(SPREADS, spreads=spreads)


@pytest.mark.parametrize("kind", MODELS)
def test_so_do_the_self_test_and_every_classifier(micropython, models, kind):
    model = models[kind]
    expected = on_host(
        CLASSIFY, pacini=runner.start(model), checksum=selftest.checksum, pieces=PIECES
    )
    assert expected[-1] == {"rails": 1}
    repl = board_with(micropython, build(model, VIPER, Setup(), viper_forest=False).files)
    repl.run("import pacini_fw\npacini = pacini_fw.load()\nfrom pacini_fw.selftest import checksum")
    assert repl.value("pacini.teacher and pacini.status()['kernel']") == "viper"
    assert on_board(repl, CLASSIFY, pieces=PIECES) == expected


def test_those_leave_out_no_kernel(models, gated):
    """Seen on the copy of the firmware that numba leaves alone."""
    called = set()

    def note(frame, *_):
        called.add(f"{frame.f_globals.get('__name__', '').split('.')[-1]}.{frame.f_code.co_name}")

    tracer = sys.gettrace()
    sys.settrace(note)
    try:
        on_host(PLAY, Stream=checked.module("features.stream").Stream, scenarios=SCENARIOS)
        on_host(IDLE, convert=checked.module("kernels.convert"))
        on_host(GATE, GatedStream=checked.module("features.gated").GatedStream, arguments=gated)
        on_host(SPREADS, spreads=checked.module("kernels.spreads"))
        for model in models.values():
            medium = checked.module("teaching.media").MemoryMedium(bytearray(b"\xff" * 4096))
            pacini = checked.module("engine").Pacini(runner.tables_of(model), medium)
            checksum = checked.module("selftest").checksum
            on_host(CLASSIFY, pacini=pacini, checksum=checksum, pieces=PIECES)
    finally:
        sys.settrace(tracer)
    left_out = {k.name for module in portable_kernels() for k in kernels_in(module)} - called
    assert not left_out


def test_random_programs(micropython, tmp_path):
    files, cases = {}, {}
    for name, seed in ((f"made{seed}", seed) for seed in range(6)):
        source, calls = programs.random_program(seed)
        module = programs.module_from(source, tmp_path, name)
        files[f"{name}.mpy"], cases[name] = programs.as_viper(module, VIPER), (module, calls[:3])
    repl = Pico(micropython, files=files).repl()
    repl.run(programs.OUTCOMES)
    for name, (module, calls) in cases.items():
        expected = [programs.outcome(vars(module)[function], given) for function, given in calls]
        assert repl.value(f"outcomes(__import__({name!r}), {programs.spelled(calls)})") == expected
