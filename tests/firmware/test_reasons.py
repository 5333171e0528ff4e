"""The reason that an alarm's notice gives."""

from array import array

from pacini_fw.watching.bands import Bands


def test_a_change_that_moves_no_level_is_not_called_a_rise_of_zero():
    bands, inputs = Bands(array("h", (0, -1)), "x\0above 5 Hz", ((0,),), 2), array("h", (0, 1))
    centres = [array("i", (5000, 0))]
    louder, peakier = (
        bands.change(array("i", f), centres, inputs) for f in ((7048, 0), (5010, 900))
    )
    assert louder["why"] == "x rose by 6 dB above 5 Hz"
    assert peakier["why"] == "the signal changed its shape, but not its level"
