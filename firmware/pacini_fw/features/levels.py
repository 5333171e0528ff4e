"""The power in each band, which only the `levels` command asks for."""

from ..kernels import feature_layout, gate_layout, wide_sums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Levels = list[int | None]


def window_levels_db(stream: "Any") -> "Levels":
    """Each band's power over a Stream's last window, on its loudest channel, if it is summed."""
    window, width = stream.window, stream.bank.width
    log_frames = wide_sums.log2(window.frames)
    levels: Levels = []
    for band in range(width):
        slots = map(stream.bank.slot_of, range(band, stream.bank.lanes, width))
        logs = [
            wide_sums.log_mean(window.total, slot, log_frames, feature_layout.SILENCE)
            for slot in slots
            if slot >= 0 and not window.waits[slot]
        ]
        levels.append(_db(max(logs) + stream.gains[band]) if logs else None)
    return levels


def gate_levels_db(stream: "Any") -> "Levels":
    """In a GatedStream only the gate's band has a level, which is the noise floor."""
    levels: Levels = [None] * stream.bank.width
    if (floor := stream.gate[gate_layout.FLOOR]) != feature_layout.MISSING:
        in_counts = (floor >> gate_layout.FLOOR_BITS) - stream.gate[gate_layout.UNIT]
        levels[gate_layout.GATE_BAND] = _db(in_counts)
    return levels


def _db(log_power: int) -> int:
    """Convert 1/1024 octaves to dB above one count. An octave of power is 3.01 dB."""
    return log_power * 301 // 102_400
