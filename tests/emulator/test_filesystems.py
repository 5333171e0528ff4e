import pytest

from emulator.filesystems import Fat, LittleFs, contents
from emulator.flash import FLASH_BYTES

FILES = {"code.py": b"pass", "empty": b"", "lib/pacini_fw/Long_name.mpy": bytes(range(256)) * 40}


@pytest.mark.parametrize("filesystem", [LittleFs(), Fat()])
def test_files_come_back_from_an_image_that_fills_the_flash(filesystem):
    image = filesystem.pack(FILES)
    assert filesystem.start + len(image) == FLASH_BYTES
    assert filesystem.unpack(image) == FILES


def test_files_come_from_a_folder_or_a_mapping(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/a.py").write_text("pass")
    assert contents(tmp_path) == contents({"/lib/a.py": "pass"}) == {"lib/a.py": b"pass"}
    with pytest.raises(NotADirectoryError):
        contents(tmp_path / "missing")
