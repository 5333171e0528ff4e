"""Planning with an ESP32's memory, which its heap shares with machine code and with Wi-Fi."""

import re

from pacini.deploy.boards import find_board, without_wifi
from pacini.deploy.deployment import DeployOptions, deploy


def planned_bytes(done):
    return int(re.search(rb"\nheap_bytes = (\d+)\nload", done.bundle.files["__init__.py"])[1])


def test_the_heap_is_planned_around_the_radio_and_the_machine_code(model):
    board = find_board("esp32-c3")
    beside, alone = (deploy(model, one, DeployOptions()) for one in (board, without_wifi(board)))
    assert planned_bytes(beside) == beside.bundle.heap_bytes < planned_bytes(alone)
    machine_code = 1000 * (board.heap_kb + board.native_kb - board.radio_kb) - planned_bytes(beside)
    assert 15_000 < machine_code < 45_000
    assert beside.footprint.most_ram_bytes < 0.87 * planned_bytes(beside)


def test_an_alarm_says_what_it_gives_up_for_wi_fi(pump_alarm):
    board = find_board("esp32-c3")
    beside = deploy(pump_alarm, board, DeployOptions())
    assert not (beside.setup.meter or beside.setup.teaching)
    assert "no memory to be taught" in beside.news[-2] and "--no-wifi" in beside.news[-1]
    assert deploy(pump_alarm, without_wifi(board), DeployOptions()).setup.teaching


def test_a_limit_on_velocity_is_never_given_up(pacini, pump_alarm_file, tmp_path):
    export = "export", pump_alarm_file, "-o", tmp_path / "out", "--board", "esp32-c3"
    export += "--velocity-limit", 5
    assert pacini(*export).refused("--no-wifi")
    assert pacini(*export, "--no-wifi").status == 0
    assert '"radio_kb":0' in (tmp_path / "out/lib/pacini_fw/flashed.json").read_text()
