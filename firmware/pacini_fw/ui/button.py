"""Teaching by the button. A board loads this at the first gesture."""

from . import gestures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .board import BoardPacini
    from .panel import Panel


def teach_by(gesture: int, pacini: "BoardPacini", panel: "Panel") -> None:
    """Select a class, teach one or undo, as the gesture says. Raises ValueError to refuse."""
    if gesture == gestures.LONG_HOLD:
        pacini.undo()
    elif pacini.teacher.label:
        raise ValueError("a teaching is under way")
    elif gesture == gestures.DOUBLE_PRESS:
        if not pacini.last or pacini.last.best is None:
            raise ValueError("there is no guess to select")
        panel.selected = pacini.last.best
        pacini.report({"event": "selected", "class": panel.selected})
    else:
        lessons = pacini.teacher.lessons()
        if panel.selected not in pacini.labels:
            panel.selected = None
        current = panel.selected or (lessons[-1].label if lessons else None)
        label = current if current and gesture == gestures.PRESS else _new_label(pacini)
        pacini.teach(label, wait=False)
        panel.selected = None  # The next press adds to the class that was taught last.


def _new_label(pacini: "BoardPacini") -> str:
    number = 1
    while f"class {number}" in pacini.labels:
        number += 1
    return f"class {number}"
