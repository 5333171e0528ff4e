"""Switch a lamp on or off each time that the wake word is heard, even in the middle of talk.

Flash a model of events that has the class `wake`, and then copy this as main.py.
"""

from machine import Pin

import pacini_fw

LAMP = Pin(16, Pin.OUT)

is_on = False


def on_result(result: pacini_fw.Result) -> None:
    """A sound that only came near the word gives a result with no label, which is ignored."""
    global is_on
    if result.label == "wake":
        is_on = not is_on
        LAMP.value(is_on)
        print("Yes?")


pacini = pacini_fw.load()
pacini.run(on_result)
