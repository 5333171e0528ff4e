import pytest

from emulator.playback import Playback


def test_without_a_rate_each_sample_is_the_next_frame():
    playback = Playback([1, 2, 3], None, channels=1)
    assert [playback.sample(at)[0] for at in (0, 0, 5, 5.1)] == [1, 2, 3, 1]


def test_with_a_rate_it_runs_in_time_from_the_first_sample():
    playback = Playback([0, 4, 8], 2, channels=1)
    assert [playback.sample(at)[0] for at in (7, 7.25, 8, 8.25, 9)] == [0, 2, 8, 4, 4]


@pytest.mark.parametrize(
    ("frames", "rate_hz"),
    [([], None), ([[1, 2]], None), ([0, 0, float("nan")], None), ([0, 0, 1], 0)],
)
def test_bad_recordings_are_refused(frames, rate_hz):
    with pytest.raises(ValueError):
        Playback(frames, rate_hz, channels=3)
