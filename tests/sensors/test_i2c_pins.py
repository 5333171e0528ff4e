"""A chip is read on whatever pins its board file gives."""

import pytest

from support.breadboard import is_run_of, ramp, sampling

RAMP_MG = 8 * ramp()


@pytest.mark.parametrize(
    ("sda", "scl", "controller"), [(4, 5, 0), (6, 7, 1), (5, 4, None), (2, 9, None)]
)
def test_it_takes_the_controller_that_reaches_the_pins_or_else_none(wired, sda, scl, controller):
    wired.fit_lis3dh(RAMP_MG / 1000)
    wired.sda, wired.scl = str(sda), str(scl)
    with sampling(wired, "lis3dh", sda=sda, scl=scl) as board:
        assert is_run_of(board.run(300)[0], RAMP_MG)
        taken = board.repl.value("getattr(sampler.sources[0].driver.bus.native, 'bus', None)")
    assert taken == controller


@pytest.mark.parametrize("power", [None, 0])
def test_a_chip_behind_a_power_pin_answers_once_that_is_named(wired, power):
    wired.fit_lis3dh(RAMP_MG / 1000)
    wired.supply = "0"
    with sampling(wired, "lis3dh", power=power) as board:
        assert bool(board.run(400)[0]) == (power == 0)
