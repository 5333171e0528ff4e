"""Switch a lamp with a wand: `circle` turns it on or off, and `flick` flashes it.

Flash a model of events that has those classes. Then copy this as main.py.
"""

import time

from machine import Pin

import pacini_fw

LAMP = Pin(16, Pin.OUT)
FLASH_MS = 300

is_on = False


def on_result(result: pacini_fw.Result) -> None:
    """Obey one gesture. Pacini keeps the samples that come while this function sleeps."""
    global is_on
    print(result.label or "a gesture that it does not know")
    if result.label == "circle":
        is_on = not is_on
    elif result.label == "flick":
        LAMP.value(not is_on)
        time.sleep_ms(FLASH_MS)
    LAMP.value(is_on)


pacini = pacini_fw.load()
pacini.run(on_result)
