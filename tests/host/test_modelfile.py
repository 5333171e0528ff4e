import json

import pytest

from pacini import modelfile
from pacini.errors import PaciniError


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
        (lambda text: text.replace('"version":1', '"version":2'), "newer than this Pacini"),
    ],
)
def test_a_spoiled_file_is_refused(model_file, tmp_path, spoil, words):
    (tmp_path / "m").write_text(spoil(model_file.read_text()))
    with pytest.raises(PaciniError, match=words):
        modelfile.load(tmp_path / "m")


def test_indexes_that_viper_would_follow_out_of_bounds_are_refused(model, tmp_path):
    stray_feature = model.forest[0].model_copy(update={"feature": 999})
    for change in ({"forest": (stray_feature,)}, {"labels": ("a", "b")}, {"costs": ((1.0,),)}):
        modelfile.save(model.model_copy(update=change), tmp_path / "m")
        with pytest.raises(PaciniError, match="damaged"):
            modelfile.load(tmp_path / "m")
