"""The firmware's limits and formats, which the hardware shares."""

from pacini_fw.kernels import bank_layout, filters, wide_sums

BLOCK = bank_layout.BLOCK
FRACTION = filters.FRACTION
KEEP_ALL = filters.KEEP_ALL
SPAN_LIMIT = filters.SPAN_LIMIT
LEVEL_LIMIT = filters.LEVEL_LIMIT
KEEP_BITS = bank_layout.KEEP_BITS
MANTISSA_BITS = wide_sums.FULL.bit_length() - 1
