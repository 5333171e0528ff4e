"""The same model on stock CircuitPython, copied to its drive by `flash`."""

from emulator import Accelerometer, Button, Pico
from pacini.device import ports
from support import live


def test_it_gives_the_hosts_integers_and_remembers(
    circuitpython, pacini, model, model_file, tmp_path, monkeypatch
):
    sensor, button = Accelerometer(live.shaking("slow")), Button()
    pico = Pico(circuitpython, sensor, button)
    pico.repl()
    (tmp_path / "boot_out.txt").write_bytes(pico.files()["boot_out.txt"])
    monkeypatch.setattr(ports, "comports", list)
    expected = pacini("flash", model_file, "--drive", tmp_path, "--json").json
    pico.load(tmp_path)

    board = live.Board(pico)
    import time

    t0 = time.time()
    board.until("ready")
    print("BOOT", pico.cycles, time.time() - t0, flush=True)
    board.ask("features on")
    before, results = pico.cycles, [board.until("t") for _ in range(2)]
    frames = live.digits(sensor)
    assert [result["features"] for result in results] in live.features_on_host(model, frames, 2)
    assert results[0]["label"] == "slow"
    status = board.ask("status")
    assert (status["kernel"], status["sensors"][0]["lost"]) == ("portable", 0)
    print("CIRCUITPYTHON", expected, status["load"], pico.cycles - before)

    board.ask('teach "kept" 1')
    while board.until("event")["event"] != "taught":
        pass
    print(
        "RAM",
        pico.repl().run(
            "import gc; gc.collect(); a = gc.mem_free(); import pacini_fw.console; p = pacini_fw.load(); p.poll(); gc.collect(); print(a, gc.mem_free(), p.status()['taught'])",
            90,
        ),
    )
