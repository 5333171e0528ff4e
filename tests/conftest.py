import gc
import json
import os
import shutil
from typing import NamedTuple

import joblib
import pytest
from hypothesis import settings

from pacini import cli
from pacini.cli import demo_data
from pacini.jobs.train import train
from pacini.model import modelfile
from pacini.recordings.folder import read_folder
from pacini.recordings.recording import ReadOptions
from pacini.training.options import TrainOptions
from support import happenings, machines, networks

# Compiling the firmware makes millions of syntax nodes. At the usual threshold, the collector would
# keep searching everything that the session has cached.
gc.set_threshold(100_000)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """Many tests wait for a virtual board, so one more worker keeps every core busy."""
    return os.cpu_count() + 1


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def lines(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        return self.status != 0 and not self.out and all(word in self.err for word in words)


@pytest.fixture
def pacini(capsys):
    """Runs the command in this process. An exception that would print a traceback escapes."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_:
            cli.main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        code = exit_.value.code
        return Outcome(1, out, err + code) if isinstance(code, str) else Outcome(code, out, err)

    return run


@pytest.fixture(scope="session")
def fan(tmp_path_factory):
    """The demo's generated recordings: train/, test/ and tour.csv."""
    folder = tmp_path_factory.mktemp("fan")
    demo_data.write_demo(folder)
    return folder


@pytest.fixture
def data(fan, tmp_path):
    """A copy of one recording a class, for tests to spoil."""
    return shutil.copytree(fan / "test", tmp_path / "data")


@pytest.fixture(scope="session")
def model(fan):
    return train(read_folder(fan / "train", ReadOptions()), TrainOptions()).model


@pytest.fixture(scope="session")
def eco_model(fan):
    return train(read_folder(fan / "train", ReadOptions()), TrainOptions(features="eco")).model


@pytest.fixture(scope="session")
def model_file(model, fan):
    modelfile.save(model, fan / "fan.pacini")
    return fan / "fan.pacini"


@pytest.fixture(scope="session")
def eco_file(eco_model, fan):
    modelfile.save(eco_model, fan / "eco.pacini")
    return fan / "eco.pacini"


@pytest.fixture(scope="session")
def pump_alarm(tmp_path_factory):
    """An alarm for the healthy pump of support/machines.py."""
    path = machines.write(tmp_path_factory.mktemp("pump") / "data/on/a.csv", machines.pump(40))
    return train(read_folder(path.parents[1], ReadOptions()), TrainOptions(alarm=True)).model


@pytest.fixture(scope="session")
def pump_alarm_file(pump_alarm, tmp_path_factory):
    modelfile.save(pump_alarm, path := tmp_path_factory.mktemp("alarm") / "pump.pacini")
    return path


@pytest.fixture(scope="session")
def wand_data(tmp_path_factory):
    """Generated gestures and knocks, with a label track."""
    names = ["right", "left", "chop", "knock", "knocks", "other", "other"] * 16
    path = tmp_path_factory.mktemp("wand") / "data" / "all.csv"
    return happenings.write(path, *happenings.stream(happenings.gesture, names)).parent


@pytest.fixture(scope="session")
def wand(wand_data):
    return train(read_folder(wand_data, ReadOptions()), TrainOptions(events=True)).model


@pytest.fixture(scope="session")
def wand_file(wand, wand_data):
    modelfile.save(wand, wand_data.with_suffix(".pacini"))
    return wand_data.with_suffix(".pacini")


@pytest.fixture(scope="session")
def sounds_file(tmp_path_factory):
    """A model of three generated sounds."""
    path = tmp_path_factory.mktemp("sounds") / "all.wav"
    happenings.write(path, *happenings.stream(happenings.sound, ["up", "down", "hum"] * 10))
    done = train(read_folder(path, ReadOptions()), TrainOptions(events=True))
    modelfile.save(done.model, path.with_suffix(".pacini"))
    return path.with_suffix(".pacini")


def trained_once(tmp_path_factory, write, **options):
    """A network's training, which takes so long that the workers of one run share it."""
    folder = tmp_path_factory.getbasetemp()
    shared = joblib.Memory(
        folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder, verbose=0
    )

    def trained(name):
        return networks.trained(write(tmp_path_factory.mktemp(name)), **options)

    return shared.cache(trained)(write.__name__)


@pytest.fixture(scope="session")
def spotting(tmp_path_factory):
    """The training of a network that finds two generated sounds amid chatter."""
    return trained_once(tmp_path_factory, networks.write_words, events=True)


@pytest.fixture(scope="session")
def spotting_file(spotting, tmp_path_factory):
    modelfile.save(spotting.model, path := tmp_path_factory.mktemp("spotting") / "words.pacini")
    return path


@pytest.fixture(scope="session")
def pulsing(tmp_path_factory):
    """The training of a network for two states that differ only in how they unfold."""
    return trained_once(tmp_path_factory, networks.write_pulses)
