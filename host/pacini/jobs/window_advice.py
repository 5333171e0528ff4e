"""What to tell the user after a training on windows, which is one for states or for an alarm."""

from itertools import compress

import numpy as np

from ..recordings.clips import Clip, labels_in
from ..recordings.labels import means_nothing
from ..recordings.rests import ONE_EVENT_S, comes_in_bursts, rises_and_falls
from ..training.advice import POOR_RECALL
from ..training.inputs import fitted_window_s
from ..words import listed, short_name
from .windows import WindowTraining

# A labelled sound longer than this is taken for a state, such as speech, and not for one event.
_LONGEST_WORD_S = 1.5


def on_windows(done: WindowTraining, for_mistakes: str) -> list[str]:
    """The warnings of both jobs. `for_mistakes` is the remedy for classes that get confused."""
    takes, options, frontend = done.prepared.takes, done.prepared.options, done.model.frontend
    found = _on_events(done) + done.coverage.advice() + _on_groups(done)
    if not options.window_s and fitted_window_s(takes, frontend.streams[0].rate_hz, options.hop_s):
        found.append(
            "The recordings are too short for the usual window, so one of "
            f"{frontend.window_s:.4g} s was fitted to them. --window sets another."
        )
    if done.single_recording:
        found.append(
            f"{listed(done.single_recording)}: one recording each, validated on separate stretches "
            "of it. Expect less on another day or mounting, and record more to find out."
        )
    if done.unvalidated:
        found.append(
            f"{listed(done.unvalidated)}: not validated, for want of two separate "
            f"{'groups' if any(done.measured.grouped) else 'windows'}."
        )
    return found + _on_poor_classes(done, for_mistakes)


def _on_events(done: WindowTraining) -> list[str]:
    """Suggest --events if the recordings look like one-off events, which windows handle badly."""
    covered, clips = done.coverage, done.clips
    # Back-to-back stretches are not events. If most are too short for a window, `Coverage.advice`
    # already suggests --events.
    if covered.runs_on or 2 * covered.short.total() > covered.stretches:
        return []
    stream = done.model.frontend.streams[0]
    eventful = [clip for clip in clips if _looks_eventful(clip, stream.rate_hz)]
    spans = (span for clip in clips for span in clip.spans if not means_nothing(span.label))
    longest_s = _LONGEST_WORD_S if stream.is_sound else ONE_EVENT_S
    usual_s = np.median([span.end_s - span.start_s for span in spans] or [np.inf])
    is_marked = covered.stretches and usual_s <= longest_s and not done.model.contexts
    if not (is_marked or 2 * len(eventful) > len(clips)):
        return []
    return [
        "These recordings look like one-off events, such as gestures, knocks or words. If they "
        "are, train with --events, which reports each once and tells them apart by their order."
    ]


def _looks_eventful(clip: Clip, rate_hz: float) -> bool:
    counts = clip.counts[0].reshape(-1, clip.counts[0].shape[2])
    if clip.hops * clip.hop_s <= ONE_EVENT_S:
        return rises_and_falls(counts)
    return len(clip.spans) == 1 and comes_in_bursts(counts, rate_hz)


def _on_groups(done: WindowTraining) -> list[str]:
    """If the recordings are in groups, warn of classes and files that were validated by file."""
    held = labels_in(compress(done.clips, done.measured.grouped))
    lone = labels_in(clip for clip in done.clips if clip.group) - held
    found = []
    if lone:
        found.append(
            f"{listed(sorted(lone))}: in one group each, which is too few to hold one out. "
            "Validated by file instead: expect less on a new speaker, machine or day."
        )
    if held and (loose := sorted({short_name(clip.path) for clip in done.clips if not clip.group})):
        found.append(
            f"{listed(loose)}: in no group, and so held out file by file. That flatters the score "
            "if they are of a speaker, machine or day that has one: move them into it."
        )
    return found


def _on_poor_classes(done: WindowTraining, for_mistakes: str) -> list[str]:
    """A class that is mostly called unknown needs another remedy than one that is mistaken."""
    found, model, confusion = [], done.model, done.confusion
    if not confusion or len(model.labels) == 1:
        return []
    missed = {name: 1 - r for name, r in confusion.label_recalls().items() if r < POOR_RECALL}
    unknown, poorly = confusion.unknown_shares(), f"right less than {POOR_RECALL:.0%} of the time"
    if doubted := [name for name in missed if unknown[name] > missed[name] / 2]:
        found.append(
            f"{listed(doubted)}: {poorly}, and often called unknown: the recordings are short, or "
            "unlike each other. Record more of each, over the whole range of conditions that the "
            "board will meet."
        )
    if mistaken := [name for name in missed if name not in doubted]:
        found.append(f"{listed(mistaken)}: {poorly}. {for_mistakes}")
    return found
