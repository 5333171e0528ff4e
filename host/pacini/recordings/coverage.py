"""Counting what is labelled but not used: stretches too short for a window, and silence."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..errors import PaciniError
from ..words import listed
from .clips import Clip

# Windows usually start a quarter of a window apart, so a stretch is sure to hold a whole window if
# that is at most this share of its length.
_SURE_SHARE = 0.8
_PAUSE_S = 0.2  # A gate needs at least this pause to tell two events apart.


@dataclass(frozen=True)
class Coverage:
    """How many stretches the label tracks mark, and which of them no window covers."""

    stretches: int
    short: Counter[str]  # This counts, by label, the stretches that hold no window.
    window_s: float
    shorter_window_s: float  # Nine in ten of the short stretches would hold a window this long.
    runs_on: bool = False  # The stretches follow each other too closely to be events.
    # For each class that has any, this is the share of its windows that were left out as silent.
    silent: dict[str, float] = field(default_factory=dict)

    @property
    def remedy(self) -> str:
        """What to tell a user whose labelled stretches are shorter than a window."""
        events = "If each is a one-off event, train with --events. Otherwise label"
        return (
            f"{'Label' if self.runs_on else events} longer stretches, "
            f"or train with --window {self.shorter_window_s:.2g}."
        )

    def refusal(self) -> PaciniError:
        """The error to raise when no labelled stretch holds a window."""
        return PaciniError(
            f"No labelled stretch covers a whole window of {self.window_s:.4g} s. {self.remedy}"
        )

    def facts(self) -> dict[str, object]:
        """The counts as `--json` gives them."""
        short = self.short.total()
        return {"stretches": self.stretches, "short_stretches": short, "silent": self.silent}

    def advice(self) -> list[str]:
        """What to tell the user if any stretch or silence was left out."""
        return self._on_short() + self._on_silence()

    def _on_silence(self) -> list[str]:
        if not self.silent:
            return []
        most = Counter(self.silent).most_common()
        shares = listed([f"{math.ceil(100 * share)}% of {label}" for label, share in most])
        return [
            f"Silent windows were left out of their classes: {shares}. Silence is unknown, unless "
            "it is recorded as a class of its own."
        ]

    def _on_short(self) -> list[str]:
        if not self.short:
            return []
        classes = ", ".join(f"{count} of {label}" for label, count in self.short.most_common(4))
        more = " and more" if len(self.short) > 4 else ""
        return [
            f"{self.short.total()} of {self.stretches} labelled stretches hold no whole window of "
            f"{self.window_s:.4g} s ({classes}{more}). They were "
            f"left out, so the score says nothing of them. {self.remedy}"
        ]


def coverage(clips: Sequence[Clip], window_hops: int) -> Coverage:
    """Count the clips' labelled stretches. One that is split by gaps counts once."""
    lengths: dict[tuple[Path, float, str], float] = {}
    covered = set()
    counts, silent = Counter[str](), Counter[str]()
    for clip in clips:
        silent_windows = clip.silent_windows(window_hops)
        for (start_s, end_s, label), windows in clip.windows_by_span(window_hops):
            counts[label] += len(windows)
            silent[label] += int(np.isin(silent_windows, windows).sum())
            if math.isfinite(end_s):
                stretch = clip.path, round(clip.start_s + end_s, 4), label
                lengths[stretch] = max(lengths.get(stretch, 0), end_s - start_s)
                if windows:
                    covered.add(stretch)
    window_s = window_hops * clips[0].hop_s if clips else 0
    short = [stretch for stretch in lengths if stretch not in covered]
    ordered = sorted(min(lengths[stretch], window_s) for stretch in short) or [window_s]
    by_label = Counter(label for *_, label in short)
    pairs = (pair for clip in clips for pair in pairwise(clip.spans))
    close = sum(a.label == b.label and b.start_s - a.end_s < _PAUSE_S for a, b in pairs)
    shorter_s = _SURE_SHARE * ordered[len(short) // 10]
    shares = {label: count / counts[label] for label, count in (+silent).items()}
    return Coverage(len(lengths), by_label, window_s, shorter_s, 4 * close > len(lengths), shares)
