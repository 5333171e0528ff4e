"""Runs on the board after Ctrl-C, to stop the things that a soft reset would not stop."""

import sys

_DAY_MS = 86_400_000


def pause_watchdog() -> bool:
    """Keep a watchdog from resetting the board under a command.

    Returns True if a watchdog was running, and boot.py may start it again at the next soft reset.
    """
    if sys.platform not in ("rp2", "esp32"):  # CircuitPython stops its watchdog at a soft reset.
        return False
    import machine

    chip = sys.implementation._machine.replace("-", "").split()[-1]
    if sys.platform == "rp2":
        # Bit 30 of the watchdog's CTRL register enables it.
        control = 0x400D8000 if "RP2350" in chip else 0x40058000
        was_running = machine.mem32[control] >> 30 & 1
        machine.mem32[control] &= ~(1 << 30)
        return bool(was_running)
    # Bit 31 of TIMG0's WDTCONFIG0 shows if an ESP32's watchdog runs. It can only be postponed.
    config = 0
    if chip in ("ESP32", "ESP32D2WD", "ESP32UNICORE") or chip.startswith("ESP32PICO"):
        config = 0x3FF5F048
    elif chip[:7] in ("ESP32S3", "ESP32C3"):
        config = 0x6001F048
    if not (config and machine.mem32[config] >> 31):
        return False
    machine.WDT(timeout=_DAY_MS).feed()
    return True


def stop_pacini() -> bool:
    """Stop Pacini, and return whether it was learning.

    If the user's program calls `poll`, Ctrl-C alone would leave the pins signalling "healthy".
    """
    pacini = getattr(sys.modules.get("pacini_fw"), "latest", None)
    if not pacini:
        return False
    was_learning = pacini.watch and pacini.watch.learning
    pacini.stop()
    return bool(was_learning)
