"""An emulated Pico with a stopwatch."""

from collections.abc import Mapping

from emulator import Firmware, Pico
from pacini.compiler.bundle import Bundle

Figures = dict[str, float]
_WORK_S = 120

_STOPWATCH = """
import gc, time
from array import array
def cycles(work):
    gc.collect()
    began = time.ticks_us()
    work()
    return 125 * time.ticks_diff(time.ticks_us(), began)
def shorts(path):
    with open(path, 'rb') as file:
        return array('h', file.read())
"""


def package(files: Mapping[str, bytes] | Bundle) -> dict[str, bytes]:
    named = files.files if isinstance(files, Bundle) else files
    return {f"lib/pacini_fw/{name}": content for name, content in named.items()}


class BenchBoard:
    def __init__(self, files: Mapping[str, bytes | str]) -> None:
        self._repl = Pico(Firmware.micropython(), files=files).repl()
        self.run(_STOPWATCH)

    def run(self, code: str) -> None:
        self._repl.run(code, _WORK_S)

    def value(self, expression: str) -> object:
        return self._repl.value(expression)

    def cycles(self, *lines: str, over: str = "range(1)") -> float:
        """The mean cycles that `lines` take for each `item` of `over`, the loop included."""
        body = "".join(f"\n        {line}" for line in lines)
        self.run(f"items = list({over})\ndef work():\n    for item in items:{body}")
        self.run("taken = cycles(work) / len(items)")
        return float(self._repl.value("taken"))
