import pytest

from emulator import EmulatorError, Firmware


def test_a_missing_image_names_its_variable(monkeypatch):
    monkeypatch.delenv("PACINI_PICO_IMAGE", raising=False)
    with pytest.raises(EmulatorError, match="Set PACINI_PICO_IMAGE"):
        Firmware.micropython()


@pytest.mark.parametrize("content", [b"", b"<html>", bytes(1024)])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "image.uf2").write_bytes(content)
    with pytest.raises(EmulatorError, match="not a UF2 file"):
        Firmware(tmp_path / "image.uf2")
