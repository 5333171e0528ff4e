import pytest

from pacini_fw.ui.gestures import DOUBLE_PRESS, HOLD, LONG_HOLD, PRESS, PRESS_AND_HOLD, Gestures

BOUNCE = [2, 3, 2, 3]


def gestures_in(*durations_ms, step_ms=1):
    """Down for the first, up for the second, and so on; then up."""
    levels = [at % 2 == 0 for at, ms in enumerate(durations_ms) for _ in range(ms)] + [False] * 900
    gestures = Gestures()
    return [found for level in levels[::step_ms] if (found := gestures.update(level, step_ms))]


@pytest.mark.parametrize("step_ms", [1, 25])
@pytest.mark.parametrize(
    ("durations_ms", "expected"),
    [
        ([120], [PRESS]),
        ([*BOUNCE, 120, *BOUNCE], [PRESS]),
        ([8], []),
        ([100, 150, 100], [DOUBLE_PRESS]),
        ([100, 700, 100], [PRESS, PRESS]),
        ([2000], [HOLD]),
        ([1000, 3, 1000], [HOLD]),
        ([100, 150, 2000], [PRESS_AND_HOLD]),
        ([6000], [LONG_HOLD]),
    ],
)
def test_gestures(durations_ms, expected, step_ms):
    assert gestures_in(*durations_ms, step_ms=step_ms) == expected
