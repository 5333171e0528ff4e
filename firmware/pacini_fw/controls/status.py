"""What a running model says of itself."""

from ..kernels import filters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..engine import Pacini
    from ..features.hops import HopStream


def status_of(pacini: "Pacini") -> "dict[str, Any]":
    """Do the work of `Pacini.status`."""
    try:
        teacher = pacini.teacher
    except ValueError:  # A board that is short of memory must still be able to say so.
        teacher = None
    pipeline, alarm = pacini.pipeline, pacini.alarm
    return {
        "kernel": filters.KERNEL,  # type: ignore[attr-defined]
        "classifier": pipeline.classifiers.name,
        "contexts": pipeline.contexts,
        "context": pipeline.contexts[pipeline.context] if pipeline.contexts else None,
        "stride": pipeline.flags.stride,
        "smooth": pipeline.smoother.windows if pipeline.smoother else 0,
        "sensitivity": pipeline.classifiers.sensitivity / 100,
        "streams": [_of_stream(stream) for stream in pipeline.streams],
        "unread": pipeline.decisions.dropped,
        "taught": teacher.counts() if teacher else {},
        "capacity": teacher.capacity() if teacher else 0,
        "left_out": teacher and teacher.left_out(),
        "set_aside": len(teacher.store.lessons) - len(teacher.lessons()) if teacher else 0,
        "damaged_bytes": teacher.store.damaged_bytes if teacher else 0,
        "model": pacini.model_id,
        "labels": pacini.labels,
        "clipped": pacini.clipped,
        "memory_errors": pacini.memory_errors,
        "alarm": pacini.watch and pacini.watch.status(),
        "quantities": bool(getattr(pipeline, "reading", None)),
        "journal": _of_journal(pacini),
        "not_healthy": alarm and alarm["why"],
        "sensors": [one.status() for one in pacini.sampler.sources] if pacini.sampler else [],
    }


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
