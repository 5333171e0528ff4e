"""Runs the firmware to get the sums that the hardware must give."""

from array import array
from collections.abc import Sequence

import numpy as np

from pacini_fw.arrays import words
from pacini_fw.features.bank import Bank
from pacini_fw.kernels import bank_layout, batch, wide_sums

from ..hosted.jit import compile_kernels
from .design import BankDesign, Counts, Setting, Sums


def firmware_sums(design: BankDesign, counts: Counts, settings: Sequence[Setting]) -> Sums:
    """Each module's sum for each hop, from the firmware's kernels, under each hop's setting.

    The firmware cannot skip repeated samples, so for a hop with `hold` they are removed beforehand.
    """
    compile_kernels()
    sums = np.zeros((len(counts), len(design.modules), wide_sums.SIZE), np.int32)
    for channel in range(len(design.channels)):
        modules = {n: band for n, (of, band) in enumerate(design.modules) if of == channel}
        samples = counts[:, :, channel]
        fresh = np.append(False, samples.flat[1:] != samples.flat[:-1]).reshape(samples.shape)
        bank = Bank(1, design.keeps[1:], (), [], design.hop_frames)
        # Make the first sample its own predecessor, so that the filters start without a step.
        bank.state[bank.state[bank_layout.STAGE]] = samples[0, 0]
        for hop, setting in enumerate(settings):
            wanted = {band for n, band in modules.items() if setting.on[n]}
            for band in range(bank.lanes):
                if bank.on[band] != (band in wanted):
                    bank.switch(band, band in wanted)
            bank.list_bands()
            slots = words(bank.lanes * wide_sums.SIZE)
            for start in range(0, design.hop_frames, bank_layout.BLOCK):
                block = samples[hop, start : start + bank_layout.BLOCK]
                if setting.hold:
                    block = block[fresh[hop, start : start + bank_layout.BLOCK]]
                bank.state[bank_layout.HOP_LEFT] = len(block)
                batch.advance(array("h", block.tobytes()), 0, len(block), bank.state, slots)
            by_band = np.reshape(slots, (-1, wide_sums.SIZE))
            sums[hop, list(modules)] = by_band[list(modules.values())]
    return sums
