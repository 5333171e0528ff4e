"""The serial protocol: a JSON line for each result, and one in answer to each command."""

import binascii
import json
from array import array

from .engine import Pacini
from .lines import LONGEST, LineReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    Reply = dict[str, object] | None

_USAGE = {
    "band": "band NUMBER on|off [CHANNEL]",
    "classifier": "classifier NAME",
    "data": "data SENSOR BASE64",
    "features": "features on|off",
    "replay": "replay on|off",
    "status": "status",
    "stride": "stride NUMBER",
}
_IDLE_MS = 50


class UsageError(Exception):
    pass


class Console:
    def __init__(self, pacini: Pacini) -> None:
        self._pacini = pacini
        self._lines = LineReader()
        self._show_features = False
        self._replaying = False

    def run(self) -> None:
        print(json.dumps({"ready": self._pacini.model_id}))
        while True:
            line = self._lines.read(_IDLE_MS)
            reply = self._obey(line) if line else None
            # Results go first, so that the answer to `data` vouches for all that it caused.
            self._print_results()
            if reply:
                print(json.dumps(reply))

    def _print_results(self) -> None:
        while result := self._pacini.poll():
            more = ""
            if self._show_features and not self._pacini.waiting:
                more = ', "features": ' + json.dumps(list(self._pacini.features))
            print(result.json(more))

    def _obey(self, line: bytes) -> "Reply":
        try:
            if len(line) > LONGEST:
                raise ValueError(f"a line may have at most {LONGEST} bytes")
            name, _, rest = line.decode().strip().partition(" ")
            name = name.lower()
            if name not in _USAGE:
                raise ValueError("the commands are: " + "; ".join(sorted(_USAGE.values())))
            reply = getattr(self, "_do_" + name)(rest.strip()) or {}
        except UsageError:
            return {"error": "usage: " + _USAGE[name]}
        except ValueError as error:
            return {"error": str(error) or "the line is not UTF-8"}
        reply["ok"] = name
        return reply

    def _do_status(self, _: str) -> "Reply":
        return self._pacini.status()

    def _do_stride(self, text: str) -> None:
        self._pacini.set_stride(_number(text))

    def _do_band(self, text: str) -> None:
        words = text.split(None, 2)
        if len(words) < 2:
            raise UsageError
        channel = words[2] if len(words) > 2 else None
        self._pacini.set_band(_number(words[0]), _switch(words[1]), channel)

    def _do_classifier(self, text: str) -> None:
        self._pacini.set_classifier(text.lower())

    def _do_features(self, text: str) -> None:
        self._show_features = _switch(text)

    def _do_replay(self, text: str) -> None:
        self._replaying = _switch(text)
        self._pacini.reset()

    def _do_data(self, text: str) -> "Reply":
        if not self._replaying:
            raise ValueError("send `replay on` first")
        number, _, encoded = text.partition(" ")
        sensor, raw = _number(number), binascii.a2b_base64(encoded)
        if sensor >= len(self._pacini.streams) or len(raw) % 2:
            raise UsageError
        counts = array("h", raw)
        self._pacini.feed_counts(counts, len(counts), sensor)
        return {"counts": len(counts)}


def _number(text: str) -> int:
    if not text.isdigit():
        raise UsageError
    return int(text)


def _switch(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise UsageError
    return text.lower() == "on"
