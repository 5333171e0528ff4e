import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from pacini.cli import demo_data
from pacini.errors import PaciniError
from pacini.hosted import runner
from pacini.jobs.train import train
from pacini.model import Model, modelfile
from pacini.training.options import TrainOptions
from pacini.training.prune import pruned
from support import build
from support.format1 import as_format_1

RELEASED = Path(__file__).parent.parent / "released" / "stored"


def test_a_model_survives_saving_and_reformatting(model, model_file, tmp_path):
    text = json.dumps(json.loads(model_file.read_text()), indent=1, sort_keys=True)
    (tmp_path / "m").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert modelfile.load(model_file) == modelfile.load(tmp_path / "m") == model


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:5000], "not complete JSON"),
        (lambda text: "", "not complete JSON"),
        (lambda text: "[" * 100_000, "not complete JSON"),
        (lambda text: "[1]", "format's name"),
        (lambda text: text.replace('"threshold":', '"threshold":0.5e0,"x":', 1), "checksum"),
        (lambda text: text.replace('"version":3', '"version":4'), "newer than this Pacini"),
    ],
)
def test_a_spoiled_file_is_refused(model_file, tmp_path, spoil, words):
    (tmp_path / "m").write_text(spoil(model_file.read_text()))
    with pytest.raises(PaciniError, match=words):
        modelfile.load(tmp_path / "m")


def test_indexes_that_viper_would_follow_out_of_bounds_are_refused(model, tmp_path):
    stray_feature = model.forest[0].model_copy(update={"feature": 999})
    stray_level = model.ranges.model_copy(update={"levels": (0, 1, 999)})
    short_boxes = model.ranges.model_copy(update={"levels": (0, 1, 2, 3)})
    for change in (
        {"forest": (stray_feature,)},
        {"labels": ("a", "b")},
        {"costs": ((1.0,),)},
        {"ranges": stray_level},
        {"trees": (model.trees[0].model_copy(update={"ranges": short_boxes}),)},
    ):
        modelfile.save(model.model_copy(update=change), tmp_path / "m")
        with pytest.raises(PaciniError, match="damaged"):
            modelfile.load(tmp_path / "m")


def labels(pacini, samples):
    pacini.reset()
    pacini.feed(samples.ravel())
    return {result.label for result in iter(pacini.poll, None)}


@pytest.mark.parametrize(
    ("name", "fingerprint", "how"),
    [
        ("tree", "62682cee1902", runner.RunOptions(context="indoors")),
        ("tree", "62682cee1902", runner.RunOptions(context="outdoors")),
        ("eco", "1cb044d931b1", runner.RunOptions(stride=20)),
    ],
)
def test_a_released_model_opens_whole_and_gains_ranges(name, fingerprint, how, tmp_path):
    path = tmp_path / "released"
    path.write_bytes(gzip.decompress((RELEASED / f"{name}.pacini.gz").read_bytes()))
    model = modelfile.load(path)
    trees = tuple(one.model_copy(update={"ranges": None}) for one in model.trees)
    bare = pruned(model.model_copy(update={"ranges": None, "trees": trees, "known_as": ""}))
    assert bare == Model.model_validate(json.loads(path.read_text())["model"])
    assert model.fingerprint() == bare.fingerprint() == fingerprint
    modelfile.save(model, tmp_path / "m")
    assert modelfile.load(tmp_path / "m") == model

    pacini, random = runner.start(model, how), np.random.default_rng(0)
    for state in demo_data.STATES.values():
        assert None not in labels(pacini, demo_data.vibration(state, 4, random))
    assert labels(pacini, np.zeros((800, 3))) == {None}
    assert labels(pacini, random.normal(0, 30, (800, 3))) == {None}


def test_so_does_one_with_more_features_than_its_whitening_keeps(tmp_path):
    def hum(hz, level, seed):
        return build.hum(hz, 6, level, seed, channels=6)

    kinds = ((20, 1), (45, 0.02))
    takes = [build.take(hum(*k, s), str(k), channels="abcdef") for k in kinds for s in (0, 1)]
    options = TrainOptions(tree_features="floor", band_pass=4, lean=True)
    model = modelfile.load(as_format_1(train(takes, options).model, tmp_path / "m"))
    pacini = runner.start(model, runner.RunOptions("tree"))
    assert None not in labels(pacini, hum(*kinds[0], 2)) | labels(pacini, hum(*kinds[1], 2))
    assert labels(pacini, np.zeros((800, 6))) == {None}
