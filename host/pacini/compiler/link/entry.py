"""The package's `__init__` on MicroPython, which checks the other files before any is imported."""

from binascii import crc32
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pacini_fw import integrity

from ..strip import stripped


def entry_source(
    source: str, files: Mapping[str, bytes], panel: dict[str, Any] | None, heap_bytes: int | None
) -> bytes:
    """The joined `source`, with code that checks the `files` and can raise the `panel`'s alarm.

    An ESP32 grows its heap to `heap_bytes`.
    """
    panel = panel or {}
    levels = {"alarm": panel.get("alarm_level"), "buzzer": 1, "led": 1}
    pins = [(panel[key], level) for key, level in levels.items() if panel.get(key) is not None]
    checksums = " ".join(f"{name}:{crc32(content)}" for name, content in files.items())
    # The check comes before `load` is defined, so that a file cut short cannot skip it.
    lines = [
        f"# {checksums}",
        stripped(Path(integrity.__file__).read_text(encoding="utf-8")),
        f"check_files(__path__, {pins!a})",
        "del check_files, _checksum_of",  # The check runs only once, so its memory is freed.
        stripped(source),
        f"heap_bytes = {heap_bytes}",
        f"load = with_alarm(load, {pins!a})",
    ]
    return "\n".join(lines).encode()
