"""Starting a teaching or a learning, and taking one back."""

import time

from .. import headroom

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..engine import Pacini
    from ..teaching.teacher import Teacher
    from ..watching.watch import Watch

# A lesson starts this long after it is asked for, so that the press of a button has died away.
_PAUSE_MS = 1000


def teach(pacini: "Pacini", label: str, examples: "int | None", wait: bool) -> None:
    """Do the work of `Pacini.teach`."""
    _check_unlocked(pacini)
    if pacini.watch and pacini.watch.learning:
        raise ValueError("it is learning what is healthy")
    teacher, sampler = pacini.teacher, pacini.sampler
    teacher.begin(label, examples, _pause_hops(pacini))
    pacini.report({"event": "teaching", "class": teacher.label})
    if wait and pacini.listening and sampler:
        try:
            while not (outcome := teacher.finish()):
                sampler.poll()
                sampler.check()
                pacini.keep_lookout()
                time.sleep(sampler.nap_ms() / 1000)
        finally:
            teacher.cancel()
        pacini.report(outcome)
        if "problem" in outcome:
            raise ValueError(outcome["problem"])


def learn(pacini: "Pacini", seconds: float) -> None:
    """Do the work of `Pacini.learn`."""
    _check_unlocked(pacini)
    pacini.watching().learn(seconds, _pause_hops(pacini))


def undo(pacini: "Pacini") -> None:
    """Do the work of `Pacini.undo`."""
    _check_unlocked(pacini)
    label = (pacini.watch and pacini.watch.cancel()) or pacini.teacher.undo()
    pacini.report({"event": "undone", "class": label})


def load_teacher(pacini: "Pacini") -> "Teacher":
    """Make the board's teacher. May raise MemoryError."""
    pacini.catch_up()
    from ..teaching.teacher import Teacher

    pacini.catch_up()
    return Teacher(pacini.pipeline, pacini.medium, bool(pacini.watch_tables))


def load_watch(pacini: "Pacini") -> "Watch":
    """Make the board's watch. Raises ValueError if the model can have none, or it does not fit."""
    if not pacini.watch_tables:
        raise ValueError("that needs a blank board, or a model trained with --alarm")
    if pacini.sampler:
        pacini.sampler.stop()  # Loading the watch would outlast a sensor's buffer.
        pacini.is_resting = True
    try:
        from ..watching.watch import Watch

        # A trained alarm is useless without its watch, so it may use up the reserve too.
        with headroom.Headroom(0 if pacini.trained else headroom.WORKING_BYTES):
            return Watch(pacini.watch_tables, pacini.pipeline, pacini.teacher, pacini.report)
    except MemoryError:
        raise ValueError("there is no memory to watch a machine")


def _check_unlocked(pacini: "Pacini") -> None:
    if pacini.is_locked:
        raise ValueError("learning is locked; flash again with --allow-learning")


def _pause_hops(pacini: "Pacini") -> int:
    hop_ms = max(1, pacini.pipeline.streams[0].time_ms(1))
    return -(-_PAUSE_MS // hop_ms) if pacini.listening else 0
