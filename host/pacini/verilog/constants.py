"""The firmware's limits and formats, which the hardware shares."""

from pacini_fw.kernels import cmb, stage, wide

BLOCK = stage.BLOCK
FRACTION = cmb.FRACTION
KEEP_ALL = cmb.KEEP_ALL
SPAN_LIMIT = cmb.SPAN_LIMIT
LEVEL_LIMIT = cmb.LEVEL_LIMIT
KEEP_BITS = KEEP_ALL.bit_length() - 1
MANTISSA_BITS = wide.FULL.bit_length() - 1
