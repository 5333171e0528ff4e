"""What a network's multiplication costs, beside emlearn-micropython's, and whether a Pico hears."""

import json
from dataclasses import replace

import numpy as np

from emulator import I2sMicrophone
from pacini.classifiers import CLASSIFIERS
from pacini.compiler.firmware import firmware_files
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.hosted.rows import rows_of

from .bench_board import BenchBoard, Figures, package
from .peers import peer_files
from .running import Running
from .workloads import SOUND_HZ, Workloads

_STEPS = 24
_PEERS_PRODUCTS = 51_228  # The layers of emlearn's example for MNIST take this many.
_WORDS, _TALK_S = 10, 1.5
_MICROPHONE_NOISE = 1.5  # An INMP441's own noise is about this many counts.


def products(workloads: Workloads) -> Figures:
    """Cycles for each multiplication, with all else that a step takes from its rows on."""
    model, figures = workloads.wake_model, {}
    network = model.network
    assert network
    tables = CLASSIFIERS["network"].stream_tables(model)["network"]
    rows = rows_of(model.frontend, network.rows, workloads.unheard_talk.astype(np.int16))
    rows = rows[: _STEPS * network.step_rows]
    files = {"rows": rows.tobytes()} | {name: tables[name].tobytes() for name in ("net", "weights")}
    for assembler in (True, False):
        target = replace(find_board("pico").target, assembler=assembler)
        board = BenchBoard(package(firmware_files(target)) | files)
        board.run(f"""
            from pacini_fw.kernels.convolve import advance
            net, weights = (array('i', open(name, 'rb').read()) for name in ('net', 'weights'))
            rows, size = shorts('rows'), {rows.size // _STEPS}
            steps = [rows[at : at + size] for at in range(0, len(rows), size)]
        """)
        step = f"advance(item, {network.step_rows}, {rows.shape[1]}, net, weights)"
        cycles = board.cycles(step, over="steps")
        figures[f"product_{target.kernel}"] = cycles / network.products_a_step
    peer = BenchBoard(
        peer_files("emlearn_cnn_int8.mpy", "mnist_cnn_int8.tmdl", "mnist_example_3.bin")
    )
    peer.run("""
        import emlearn_cnn_int8
        def read(name): return array('B', open('lib/' + name, 'rb').read())
        model = emlearn_cnn_int8.new(read('mnist_cnn_int8.tmdl'))
        image, shares = read('mnist_example_3.bin'), array('f', range(10))
    """)
    return figures | {"product_peer": peer.cycles("model.run(image, shares)") / _PEERS_PRODUCTS}


def hearing(workloads: Workloads) -> Figures:
    """How many of ten unheard wake words, within talk, a Pico reports from its I2S microphone."""
    talk = np.array_split(
        workloads.unheard_talk[: round(_TALK_S * SOUND_HZ) * (_WORDS + 1)], _WORDS + 1
    )
    parts = [talk[0]]
    for word, after in zip(workloads.wake_words[-_WORDS:], talk[1:], strict=True):
        parts += [word * after.std() / word.std(), after]
    # Some clips are padded with zeros, which only an unplugged microphone would give.
    sound, microphone = np.concatenate(parts), I2sMicrophone(workloads.noise(1) / 32768)
    sound += np.random.default_rng(0).normal(0, _MICROPHONE_NOISE, len(sound))
    deployment = deploy(workloads.wake_model, find_board("pico"), DeployOptions("i2s"))
    running = Running(deployment, microphone, settling_s=1)
    running.pico.usb.read()
    microphone.play(sound / 32768)
    running.pico.run_for(len(sound) / SOUND_HZ)
    labels = [json.loads(line).get("label") for line in running.pico.usb.read().splitlines()]
    return {"wake_said": _WORDS, "wake_heard": labels.count("wake"), "wake_lost": running.lost()}
