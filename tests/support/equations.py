"""The paper's equations in float64."""

import numpy as np
from scipy.signal import lfilter


def residual(x, a):
    """x - S, where S += a(x - S) starts at the first sample (equation 4)."""
    x = np.asarray(x, float) - x[0]
    return x - lfilter([a], [1, a - 1], x)


def gain(cutoff_hz, rate_hz):
    w = 2 * np.pi * cutoff_hz / rate_hz
    return w / (1 + w)


def windows(values, hop, hops):
    return np.lib.stride_tricks.sliding_window_view(values, hop * hops)[::hop]


def summed(values, hop, hops):
    """Equation 8, as a mean."""
    return windows(values, hop, hops).mean(axis=1)


def blended(values, hop, hops):
    """Equation 7, a hop at a time."""
    by_hop = summed(values, hop, 1)
    means = [by_hop[:hops].mean()]
    for mean in by_hop[hops:]:
        means.append(means[-1] + (mean - means[-1]) / hops)
    return np.array(means)


def decibels(log_feature):
    return np.asarray(log_feature) / 1024 * 10 * np.log10(2)
