"""What bands, the forest and `feed` cost."""

from dataclasses import replace

from pacini.compiler.bundle import build
from pacini.compiler.firmware import firmware_files
from pacini.compiler.model.source import Setup
from pacini.deploy import footprint
from pacini.deploy.boards import find_board
from pacini.hosted import runner
from pacini.model import Model
from pacini.model.frontend import Channel
from pacini.recordings.clips import Input
from pacini.training.featuresets import build_catalogue
from pacini.training.options import TrainOptions

from .bench_board import BenchBoard, Figures, package
from .workloads import SOUND_HZ, Workloads, clip_for

_BANDS = 100
_HOP = SOUND_HZ // 4  # This is the default hop for sound.


def bands(workloads: Workloads) -> Figures:
    """Cycles for one band and one sample, over a whole hop of sound through `Stream.feed`."""
    sound = Input((Channel(name="sound"),), SOUND_HZ, _HOP)
    frontend = build_catalogue([sound], 4, TrainOptions(features="f", band_pass=0)).frontend
    powers = frontend.streams[0].model_copy(
        update={"features": frontend.streams[0].features[1:101]}
    )
    figures = {}
    for assembler in (True, False):
        target = replace(find_board("pico").target, assembler=assembler)
        files = package(firmware_files(target))
        board = BenchBoard(files | {"hop": workloads.noise(0.25).astype("<i2").tobytes()})
        board.run("from pacini_fw.features.stream import Stream\nhop = shorts('hop')")
        board.run(f"stream = Stream(**{frontend.arguments(powers)})")
        keys = {True: f"band_{target.kernel}"} | ({False: "band_off"} if assembler else {})
        for on, key in keys.items():
            board.run(f"for band in range(1, {_BANDS + 1}): stream.switch(band, {on})")
            board.run(f"for _ in range({3 if on else 1}): stream.feed(hop, 0, {_HOP})")
            figures[key] = board.cycles(f"stream.feed(hop, 0, {_HOP})") / _HOP / _BANDS
    return figures


def voice(workloads: Workloads) -> Figures:
    """Cycles for a second of sound: up to its ten results, and through the bank alone."""
    model = workloads.voice_model
    second = clip_for(model, workloads.voice[0]).counts[0][20:30]
    bundle = build(model, find_board("pico").target, Setup(), viper_forest=False)
    board = BenchBoard(package(bundle) | {"second": second.tobytes()})
    board.run("import pacini_fw\npacini = pacini_fw.load()\nsecond = shorts('second')")
    board.run("stream = pacini.pipeline.streams[0]")
    board.run("pacini.feed_counts(second)")
    whole = board.cycles("pacini.feed_counts(second)")
    bank = f"stream.feed(second, item, item + {second[0].size})"
    hop = board.cycles(bank, over=f"range(0, {second.size}, {second[0].size})")
    bands_on = float(str(board.value("pacini.last.bands_on")))
    return {"voice": whole, "voice_bank": 10 * hop, "voice_on": bands_on}


def forest(workloads: Workloads) -> Figures:
    """The exported texture forest's heap, and its cycles for each class's last window."""
    model = workloads.texture_model
    rows = [
        runner.extract(model.frontend, clip_for(model, t))[-1] for t in workloads.textures(True)
    ]
    board = _loaded(model)
    board.run("pacini.set_classifier('knn'); gc.collect(); before = gc.mem_alloc()")
    board.run("pacini.set_classifier('forest'); gc.collect(); taken = gc.mem_alloc() - before")
    heap = float(str(board.value("taken")))
    board.run(f"""
        from pacini_fw.model_forest import forest
        whiten = pacini.pipeline.classifiers.examples.knn.whitening.apply
        votes = array('i', range(16))
        rows = [array('i', row) for row in {[row.tolist() for row in rows]}]
        windows = [(row, array('i', whiten(row))) for row in rows]
    """)
    cycles = board.cycles("forest(item[0], votes, item[1])", over="windows")
    return {"textures_forest": cycles, "textures_forest_ram": heap}


def feed(workloads: Workloads) -> Figures:
    """The mean cycles to feed one frame in the recordings' unit, over two hops and verdicts."""
    model = workloads.texture_model
    board, frames = _loaded(model), workloads.vibrations[4, :160].tolist()
    board.run(f"frames = {frames}")
    board.run("for _ in range(3): pacini.feed(value for row in frames for value in row)")
    return {"feed_one_frame": board.cycles("pacini.feed(item)", over="frames")}


def _loaded(model: Model) -> BenchBoard:
    board = BenchBoard(package(footprint.fit(model, find_board("pico"), Setup())[0]))
    board.run("import pacini_fw\npacini = pacini_fw.load()")
    return board
