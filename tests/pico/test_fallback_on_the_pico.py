"""`flash` on stock MicroPython, when the Thumb code gives wrong integers there."""

from dataclasses import replace

from emulator import Accelerometer, Pico
from pacini.compiler import bundle
from pacini.deploy.blank import blank_for
from pacini.deploy.boards import find_board
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.device.link import Link
from pacini.device.ports import connect
from support import live
from support.micropython import spoiling

WRONG = spoiling("call_7")  # The Thumb kernels of the most arguments share this stub.


def test_it_falls_back_to_viper(micropython, pacini, monkeypatch):
    loadable = bundle.loadable

    def spoiled(name, source, target):
        return loadable(
            name, source + WRONG * (name == "model" and target.kernel == "thumb"), target
        )

    monkeypatch.setattr(bundle, "loadable", spoiled)
    # Copying takes minutes here, so both programs lie on the board from earlier attempts.
    board, files = find_board("pico"), {}
    for folder, assembler in ((".pacini-staging", True), ("lib", False)):
        built = deploy(
            blank_for(["lis3dh"], None),
            board,
            DeployOptions(),
            replace(board.target, assembler=assembler),
        ).bundle
        files |= {f"{folder}/pacini_fw/{name}": data for name, data in built.files.items()}

    pico = Pico(micropython, Accelerometer(live.shaking("slow")), files=files)
    with pico.serve(real_time=False) as port:
        done = pacini("flash", "--port", port, "--json")
        assert done.json["kernel"] == "viper"
        assert "since the thumb kernel failed the self-test" in done.err
        with connect(port) as transport:
            status = Link(transport.serial).greet()
    assert (status["kernel"], status["sensors"][0]["lost"]) == ("viper", 0)
