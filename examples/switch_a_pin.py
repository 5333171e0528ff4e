"""Light a warning lamp for as long as the fan rattles.

Flash a model that has the class `rattling`. Then copy this as main.py.
"""

from machine import Pin

import pacini_fw

LAMP = Pin(16, Pin.OUT)


def on_result(result: pacini_fw.Result) -> None:
    """Light the lamp if the latest window was rattling."""
    LAMP.value(result.label == "rattling")


def on_event(notice: pacini_fw.Event) -> None:
    """With no sensor there are no results, and the lamp would stay as it was."""
    if notice["event"] == "unplugged":
        LAMP.value(False)


pacini = pacini_fw.load()
try:
    pacini.run(on_result, on_event)
finally:
    LAMP.value(False)
