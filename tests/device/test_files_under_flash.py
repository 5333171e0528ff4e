"""A board like a pyboard: FAT, mounted at /flash, and nothing at the root."""

import subprocess

import pytest

from pacini.device.interpreter import find_interpreter
from pacini.device.link import Link
from pacini.device.ports import connect
from pacini.device.repl import borrowed
from pacini.device.virtual import FLASH_BYTES

FORMAT_AS_FAT = f"""
import sys, vfs
file = open(sys.argv[1], "r+b")
class Flash:
    def readblocks(self, block, buffer):
        file.seek(4096 * block)
        file.readinto(buffer)
    def writeblocks(self, block, buffer):
        file.seek(4096 * block)
        file.write(buffer)
    def ioctl(self, operation, block):
        return {{4: {FLASH_BYTES // 4096}, 5: 4096}}.get(operation, 0)
vfs.VfsFat.mkfs(Flash())
file.close()
"""


@pytest.fixture
def port(tmp_path):
    image = tmp_path / "flash.img"
    image.write_bytes(b"\xff" * FLASH_BYTES)
    subprocess.run([find_interpreter(), "-c", FORMAT_AS_FAT, image], check=True)
    return f"virtual:{tmp_path}"


def on_board(port, expression, **files):
    with connect(port) as transport, borrowed(transport) as repl:
        for name, content in files.items():
            repl.write(name, content)
        repl.run("import os")
        return repl.value(expression)


def test_flash_teach_and_flash_again(pacini, eco_model, eco_file, fan, port):
    on_board(port, "0", **{"main.py": b"# main.py -- put your code here!\r\n"})
    assert pacini("flash", eco_file, "--port", port, "--json").json["running"]
    taught = pacini("teach", "hum", "--port", port, "--replay", fan / "tour.csv")
    assert taught.status == 0, taught.err
    assert sorted(on_board(port, "os.listdir('/flash')")) == [
        "lib",
        "main.py",
        "pacini-examples.bin",
    ]

    on_board(port, "0", **{"main.py": b"mine = 1", "lib/pacini_fw/._model.mpy": b"macOS's"})
    again = pacini("flash", eco_file, "--port", port, "--replace-main", "--json").json
    assert (again["sent"], again["running"]) == ([], True)
    backups = "[open(name).read() for name in os.listdir() if name.endswith('.bak')]"
    assert on_board(port, backups) == ["mine = 1"]
    with connect(port) as transport:
        status = Link(transport.serial).greet()
    assert (status["model"], list(status["taught"])) == (eco_model.fingerprint(), ["hum"])


@pytest.mark.parametrize("free_blocks", [0, 12])
def test_a_full_fat_is_named(pacini, model_file, port, free_blocks):
    with connect(port) as transport, borrowed(transport) as repl:
        repl.run(
            "import os; size, _, _, free = os.statvfs('/flash')[:4]\n"
            f"with open('big', 'wb') as f:\n"
            f" for _ in range(free - {free_blocks}): f.write(bytes(size))"
        )
    assert pacini("flash", model_file, "--port", port).refused("no room")
