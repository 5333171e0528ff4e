"""Pacini running on an emulated board, in emulated time."""

import json

import numpy as np

from pacini.cli import demo_data
from pacini.compiler.bundle import MAIN
from pacini.compiler.firmware import firmware_files
from pacini.deploy.blank import model_or_blank
from pacini.deploy.boards import find_board, with_pins
from pacini.deploy.deployment import DeployOptions, deploy
from pacini.hosted import runner

from . import build

GRAVITY = 9.80665


def shaking(state, seconds=6):
    """In g."""
    state = demo_data.STATES.get(state, state)
    return demo_data.vibration(state, seconds, np.random.default_rng(1)) / GRAVITY


def files_for(model, board, pins=None, **options):
    board, options = with_pins(find_board(board), pins), DeployOptions(**options)
    bundle = deploy(model_or_blank(model, board, options), board, options).bundle
    files = {f"lib/pacini_fw/{name}": content for name, content in bundle.files.items()}
    return files | {bundle.main_name: MAIN}


def modules():
    """A Pico's firmware with a file for each module, for a test that imports one."""
    package = firmware_files(find_board("pico").target)
    return {f"lib/pacini_fw/{name}": content for name, content in package.items()}


def digits(sensor):
    return np.array([sample.counts for sample in sensor.model.delivered]) >> 6


def features_on_host(model, frames, count=5):
    """The first windows' features, for each frame at which the board's warm-up could have ended."""
    wiring = deploy(model, find_board("pico"), DeployOptions()).setup.sensors[0]
    _, gain, shift = wiring["channels"][:3]
    counts, found = frames * gain + (1 << shift >> 1) >> shift, []
    for first in range(40):
        pacini, rows = runner.start(model), []
        for hop in range(3 + count):
            pacini.feed_counts(build.shorts(counts[first + 100 * hop :][:100]))
            rows.append(list(pacini.pipeline.features))
        found.append(rows[3:])
    return found


class Board:
    def __init__(self, pico):
        self.pico = pico

    def until(self, key, within_s=30):
        """The next message that has this key."""
        end_s = self.pico.seconds + within_s
        while True:
            received, left_s = self.pico.usb.received, end_s - self.pico.seconds
            self.pico.run_until(lambda received=received: b"\n" in received, left_s)
            line, _, received[:] = received.partition(b"\n")
            print(f"{self.pico.seconds:.3f} s: {line.decode(errors='replace')[:400]}")
            assert b"Traceback" not in line, self.pico.run_for(0.2) or received.decode()
            if line.rstrip().endswith(b"}") and key in (
                message := json.loads(line[line.find(b"{") :])
            ):
                return message

    def ask(self, command):
        self.pico.usb.write(command.encode() + b"\r")
        return self.until("ok")

    def stall(self, seconds):
        """As a long flash erase would."""
        self.pico._chip.stall(seconds)
