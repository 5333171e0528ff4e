"""The firmware's terminal on the real interpreter, with its output in a pipe that nobody reads."""

import json
import subprocess
from pathlib import Path

import pytest

import pacini_fw
from pacini.deploy.boards import find_board
from pacini.deploy.wiring import native_input
from pacini.device.interpreter import find_interpreter
from pacini.device.record import needs_fast_line
from pacini.errors import PaciniError

# The console's loop while sensors run. It gets more commands than a pipe has room to answer.
LOOP = """
import sys
from pacini_fw.runtimes import runtime
from pacini_fw.ui.answering import LineReader
from pacini_fw.ui.terminal import Terminal

class AlwaysWritable:
    def ipoll(self, _):
        return [1]

runtime.POLLING_LIES = %(esp32)s
terminal, answered, stuck = Terminal(), 0, 0
reader = LineReader(terminal)
if runtime.POLLING_LIES:
    terminal.serial._output = AlwaysWritable()

def turn(wait_ms):
    global answered
    terminal.nap(runtime.nap, 0 if terminal.is_sending else wait_ms)
    if command := reader.read():
        terminal.answer([int(command), "x" * 900])
        answered += 1
    return terminal.drained() or terminal.is_sending

while stuck < 200:
    stuck = 0 if turn(1) else stuck + 1
print("still turning", answered, file=sys.stderr)
while True:
    turn(1)
"""


@pytest.mark.parametrize("esp32", [False, True])
def test_the_loop_turns_on_and_no_answer_is_lost(esp32):
    commands = 120
    command = ["timeout", "20", find_interpreter(), "-c", LOOP % {"esp32": esp32}]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=Path(pacini_fw.__file__).parents[1], **pipes) as board:
        try:
            board.stdin.write(b"".join(b"%d\n" % number for number in range(commands)))
            board.stdin.flush()
            said, _, answered = board.stderr.readline().rpartition(b" ")
            assert said == b"still turning"
            assert int(answered) < commands  # so the pipe was full, and no backlog grew
            answers = [json.loads(board.stdout.readline()) for _ in range(commands)]
        finally:
            board.terminate()
    assert answers == [[number, "x" * 900] for number in range(commands)]


@pytest.mark.parametrize("name", ["esp32", "esp32-s3", "esp32-c3"])
def test_record_takes_a_faster_line_for_what_an_esp32s_uart_cannot_carry(name):
    board = find_board(name)
    assert not needs_fast_line([native_input("lis3dh", 400, 1)], board)
    for sensor, rate_hz in (("i2s", None), ("lis3dh", 1344)):
        assert needs_fast_line([native_input(sensor, rate_hz, 1)], board)
        assert not needs_fast_line([native_input(sensor, rate_hz, 1)], find_board("pico"))
    with pytest.raises(PaciniError, match="46080"):
        needs_fast_line([native_input("lsm6ds_spi", 6660, 1)], board)
