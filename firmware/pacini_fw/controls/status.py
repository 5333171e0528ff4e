"""What a running model says of itself."""

from .. import headroom
from ..kernels import filters
from ..teaching.room import affordable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..engine import Pacini
    from ..features.hops import HopStream


def status_of(pacini: "Pacini") -> "dict[str, Any]":
    """Do the work of `Pacini.status`."""
    taught = _of_lessons(pacini)  # This comes first, since a teacher that loads adds labels.
    pipeline, alarm = pacini.pipeline, pacini.alarm
    status: dict[str, Any] = {
        "kernel": filters.KERNEL,  # type: ignore[attr-defined]
        "classifier": pipeline.classifiers.name,
        "contexts": pipeline.contexts,
        "context": pipeline.contexts[pipeline.context] if pipeline.contexts else None,
        "stride": pipeline.flags.stride,
        "smooth": pipeline.smoother.windows if pipeline.smoother else 0,
        "sensitivity": pipeline.classifiers.sensitivity / 100,
        "streams": [_of_stream(stream) for stream in pipeline.streams],
        "unread": pipeline.decisions.dropped,
        "model": pacini.model_id,
        "labels": pacini.labels,
        "clipped": pacini.clipped,
        "memory_errors": pacini.memory_errors,
        "alarm": pacini.watch and pacini.watch.describe(),
        "quantities": bool(getattr(pipeline, "reading", None)),
        "journal": _of_journal(pacini),
        "not_healthy": alarm and alarm["why"],
        "sensors": [one.health() for one in pacini.sampler.sources] if pacini.sampler else [],
    }
    status.update(taught)
    return status


def _of_lessons(pacini: "Pacini") -> "dict[str, object]":
    """The keys about taught examples. The teacher is not loaded just to say that there are none."""
    keys = {"taught": {}, "capacity": 0, "left_out": 0, "set_aside": 0, "damaged_bytes": 0}
    if not (pacini.loaded_teacher or pacini.had_lessons):
        if pacini.has_teaching:
            values = len(pacini.pipeline.classifiers.taught_inputs)
            keys["capacity"] = affordable(values, 0, headroom.TEACHING_BYTES)
        return keys
    try:
        teacher = pacini.teacher
    except ValueError:  # A board that is short of memory must still be able to say so.
        keys["left_out"] = None
        return keys
    keys.update(taught=teacher.counts(), capacity=teacher.capacity(), left_out=teacher.left_out())
    keys["set_aside"] = len(teacher.store.lessons) - len(teacher.lessons())
    keys["damaged_bytes"] = teacher.store.damaged_bytes
    return keys


def _of_journal(pacini: "Any") -> "dict[str, object] | None":
    if (journal := getattr(pacini, "journal", None)) and journal.summary:
        from ..journal import telling

        return telling.status_of(journal)
    problem = getattr(pacini, "no_journal", None)
    return {"problem": problem} if problem else None


def _of_stream(stream: "HopStream") -> "dict[str, object]":
    """In `bands`, each channel has a string with a "1" for each band that is on, or else a "0"."""
    on, width = stream.bank.on, stream.bank.width
    return {
        "channels": stream.channels,
        "units": stream.units,
        "scale_bits": stream.scale_bits,
        "rate_mhz": stream.rate_mhz,
        "hop_frames": stream.hop_frames,
        "hops": stream.hops,
        "rest_hops": stream.rest_hops,
        "first_band_pass": stream.bank.cmb_width,
        "bands": ["".join(map(str, on[at : at + width])) for at in range(0, len(on), width)],
    }
