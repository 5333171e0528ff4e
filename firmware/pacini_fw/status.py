"""What a running model says of itself."""

from .kernels import filters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .pipeline import Pipeline
    from .teaching.teacher import Teacher


def of_pipeline(pipeline: "Pipeline") -> "dict[str, Any]":
    """Its settings and its bands."""
    return {
        "kernel": filters.KERNEL,  # type: ignore[attr-defined]
        "classifier": pipeline.classifiers.name,
        "contexts": pipeline.contexts,
        "context": pipeline.contexts[pipeline.context] if pipeline.contexts else None,
        "stride": pipeline.flags.stride,
        "smooth": pipeline.smoother.windows if pipeline.smoother else 0,
        "sensitivity": pipeline.classifiers.sensitivity / 100,
        "streams": [stream.status() for stream in pipeline.streams],
        "unread": pipeline.decisions.dropped,
    }


def of_teacher(teacher: "Teacher | None") -> "dict[str, Any]":
    """What is in the store, and what room is left. With no teacher, the store is not read."""
    return {
        "taught": teacher.counts() if teacher else {},
        "capacity": teacher.capacity() if teacher else 0,
        "left_out": teacher and teacher.left_out(),
        "set_aside": len(teacher.store.lessons) - len(teacher.lessons()) if teacher else 0,
        "damaged_bytes": teacher.store.damaged_bytes if teacher else 0,
    }
