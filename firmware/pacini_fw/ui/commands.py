"""The line commands."""

import binascii
import json
from array import array

from .. import limits
from ..features.levels import gate_levels_db, window_levels_db
from ..runtimes import runtime
from .terminal import Terminal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..journal.keeper import Journal
    from .board import BoardPacini

    Reply = dict[str, object]

_USAGE = {
    "acknowledge": "acknowledge",
    "alarm": "alarm after SECONDS|warn ANOMALY|velocity MM_S|hold on|hold off",
    "band": "band NUMBER on|off [CHANNEL]",
    "classifier": "classifier NAME",
    "clock": "clock SECONDS",
    "context": "context NAME|auto",
    "data": "data SENSOR BASE64",
    "features": "features on|off",
    "forget": "forget LABEL",
    "journal": "journal [FILE OFFSET]",
    "learn": "learn SECONDS|stop",
    "levels": "levels",
    "regulate": "regulate on|off",
    "rename": "rename OLD NEW",
    "replay": "replay on|off",
    "sensitivity": "sensitivity NUMBER",
    "smooth": "smooth NUMBER",
    "status": "status",
    "store": "store OFFSET",
    "stride": "stride NUMBER",
    "teach": 'teach LABEL, or teach "LABEL" NUMBER',
    "undo": "undo",
}
_STORE_BYTES = 384  # One answer to `store` holds this much of the store.


class UsageError(Exception):
    """A command's arguments are wrong. The answer is then its usage."""


class Commands:
    """Carries out the console's commands. The command `name` is the method `_do_name`."""

    def __init__(self, pacini: "BoardPacini", terminal: Terminal) -> None:
        self._pacini, self._terminal = pacini, terminal
        self._fed_at = runtime.ticks_ms()

    def end_abandoned_replay(self) -> None:
        """Go back to the sensors if a replay has fallen silent, as when its host dies."""
        stale = self._pacini.is_replaying and runtime.since_ms(self._fed_at) > limits.ABANDONED_MS
        if stale and self._pacini.is_wired():
            self._do_replay("off")

    def obey(self, line: bytes) -> "Reply":
        """Carry out one line, and return what to answer, which may be an error."""
        try:
            if len(line) > limits.LONGEST_LINE:
                raise ValueError(f"a line may have at most {limits.LONGEST_LINE} bytes")
            name, _, rest = line.decode().strip().partition(" ")
            name = name.lower()
            if name not in _USAGE:
                raise ValueError("the commands are: " + "; ".join(sorted(_USAGE.values())))
            reply: Reply = getattr(self, "_do_" + name)(rest.strip()) or {}
        except UsageError:
            return {"error": "usage: " + _USAGE[name]}
        except ValueError as error:
            return {"error": str(error) or "the line is not UTF-8"}
        except (OSError, OverflowError) as error:  # No line may end the program.
            return {"error": repr(error)}
        reply["ok"] = name
        return reply

    def _do_status(self, _: str) -> "Reply":
        status = self._pacini.status()
        status["load"] = self._terminal.busy_share()
        return status

    def _do_levels(self, _: str) -> "Reply":
        pacini = self._pacini
        sources = pacini.sampler.sources if pacini.sampler else []
        levels_db = gate_levels_db if pacini.pipeline.gives_events else window_levels_db
        return {
            "levels_db": [levels_db(stream) for stream in pacini.pipeline.streams],
            "lost": sum(source.lost for source in sources),
            "clipped": sum(source.clipped for source in sources),
            "late": pacini.sampler.count_late() if pacini.sampler else 0,
            "load": self._terminal.busy_share(),
        }

    def _do_stride(self, text: str) -> None:
        self._pacini.set_stride(_number(text))

    def _do_band(self, text: str) -> None:
        band, text = _word(text)
        state, channel = _word(text)
        self._pacini.set_band(_number(band), _switch(state), _name(channel) if channel else None)

    def _do_classifier(self, text: str) -> None:
        self._pacini.set_classifier(text.lower())

    def _do_context(self, text: str) -> None:
        self._pacini.set_context(None if text == "auto" else _name(text))

    def _do_regulate(self, text: str) -> None:
        self._pacini.set_regulation(_switch(text))

    def _do_smooth(self, text: str) -> None:
        self._pacini.set_smoothing(_number(text))

    def _do_sensitivity(self, text: str) -> None:
        self._pacini.set_sensitivity(_fraction(text))

    def _do_features(self, text: str) -> None:
        self._pacini.pipeline.reports_all = _switch(text)
        self._pacini.pipeline.set_flags()

    def _do_teach(self, text: str) -> None:
        label, count = _word(text) if text.startswith('"') else (_name(text), "")
        self._pacini.teach(label, _number(count) if count else None, wait=False)

    def _do_learn(self, text: str) -> None:
        if text.lower() == "stop":
            self._pacini.watching().stop_learning()
        else:
            self._pacini.learn(_fraction(text))

    def _do_alarm(self, text: str) -> None:
        name, value = _word(text.lower())
        if name == "after":
            self._pacini.watching().set_after(_fraction(value))
        elif name == "warn":
            self._pacini.watching().set_warning(_fraction(value))
        elif name == "velocity":
            self._pacini.watching().set_velocity_limit(_fraction(value))
        elif name == "hold":
            self._pacini.watching().holds = _switch(value)
        else:
            raise UsageError

    def _do_clock(self, text: str) -> None:
        if not 10**9 <= (seconds := _number(text)) < 4 * 10**9:
            raise ValueError("give the seconds since 1970")
        self._journal().set_clock(seconds)

    def _do_journal(self, text: str) -> "Reply":
        journal, (name, at) = self._journal(), _word(text)
        from ..journal import telling

        return telling.answer(journal, name, _number(at) if name else 0)

    def _journal(self) -> "Journal":
        journal: Journal | None = getattr(self._pacini, "journal", None)
        if not (journal and journal.summary):
            problem = getattr(self._pacini, "no_journal", None)
            raise ValueError(problem or "only a board that watches a machine keeps a journal")
        return journal

    def _do_acknowledge(self, _: str) -> None:
        self._pacini.acknowledge()

    def _do_store(self, text: str) -> "Reply":
        medium, at = self._pacini.medium, _number(text)
        size = medium.size()
        data = medium.read(at, min(size - at, _STORE_BYTES)) if at < size else b""
        return {"size": size, "data": binascii.b2a_base64(data).decode()}

    def _do_undo(self, _: str) -> None:
        self._pacini.undo()

    def _do_forget(self, text: str) -> None:
        self._pacini.forget(_name(text))

    def _do_rename(self, text: str) -> None:
        old, new = _word(text)
        self._pacini.rename(old, _name(new))

    def _do_replay(self, text: str) -> None:
        self._pacini.set_replay(_switch(text))
        self._fed_at = runtime.ticks_ms()

    def _do_data(self, text: str) -> "Reply":
        if not self._pacini.is_replaying:
            raise ValueError("send `replay on` first")
        number, encoded = _word(text)
        sensor, raw = _number(number), binascii.a2b_base64(encoded)
        if sensor >= len(self._pacini.pipeline.streams) or len(raw) % 2:
            raise UsageError
        counts = array("h", raw)
        self._pacini.feed_counts(counts, len(counts), sensor)
        self._fed_at = runtime.ticks_ms()
        return {"counts": len(counts)}


def _word(text: str) -> "tuple[str, str]":
    """The first word or JSON string, and the rest."""
    if not text.startswith('"'):
        word, _, rest = text.partition(" ")
        return word, rest.strip()
    end = 1
    while end < len(text) and text[end] != '"':
        end += 2 if text[end] == "\\" else 1
    if end >= len(text):
        raise UsageError
    from ..text import whole  # Few commands need it, and it would make the others slow to load.

    return whole(json.loads(text[: end + 1])), text[end + 1 :].strip()


def _name(text: str) -> str:
    """All of the text, or the JSON string that it is."""
    if not text:
        raise UsageError
    return _word(text)[0] if text.startswith('"') else text


def _number(text: str) -> int:
    if not text.isdigit():
        raise UsageError
    return int(text)


def _fraction(text: str) -> float:
    if not text.replace(".", "", 1).isdigit():
        raise UsageError
    return float(text)


def _switch(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise UsageError
    return text.lower() == "on"
