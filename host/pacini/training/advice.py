"""What to tell the user to do next, in plain words."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..model.frontend import SOUND_RATE_HZ
from ..recordings.clips import Clip
from ..recordings.labels import means_nothing
from ..recordings.rests import ONE_EVENT_S, comes_in_bursts, rises_and_falls
from .clipping import is_clipped
from .copies import Copy
from .train import Training

_POOR_RECALL = 0.8
_LONGEST_WORD_S = 1.5  # a sentence is a state, for as long as it lasts


def advice(done: Training) -> list[str]:
    """Warnings about a training's recordings and scores, each with what to do about it."""
    found = done.coverage.advice() + done.confounds
    found += on_copies(done.clips, done.copies) + _on_groups(done)
    if done.is_window_fitted:
        found.append(
            "The recordings are too short for the usual window, so one of "
            f"{done.model.frontend.window_s:.4g} s was fitted to them. --window sets another."
        )
    if done.single_recording:
        found.append(
            f"{listed(done.single_recording)}: one recording each, validated on separate stretches "
            "of it. Expect less on another day or mounting, and record more to find out."
        )
    if done.unvalidated:
        found.append(
            f"{listed(done.unvalidated)}: not validated, for want of two separate "
            f"{'groups' if any(done.grouped) else 'windows'}."
        )
    if still := _still_channels(done):
        found.append(
            f"{listed(still)}: no variation in any recording. Check the sensor and the unit."
        )
    if clipped := sorted({clip.path for clip in done.clips if is_clipped(clip)}):
        found.append(
            f"{listed([short_name(path) for path in clipped])}: clipped, with "
            "the peaks cut flat. Record again with a wider range or less gain."
        )
    if done.validation and len(done.model.labels) > 1:
        found += _on_poor_classes(done)
    return _on_events(done) + _on_the_alarm(done) + found + done.refusals


def _on_events(done: Training) -> list[str]:
    """Windows keep no order in time, and report one event many times."""
    covered, clips = done.coverage, done.clips
    if covered.runs_on or 2 * covered.short.total() > covered.stretches:
        return []  # they are none, or its own advice says so
    stream = done.model.frontend.streams[0]
    eventful = 0
    for clip in clips:
        counts = clip.counts[0].reshape(-1, clip.counts[0].shape[2])
        if clip.hops * clip.hop_s <= ONE_EVENT_S:
            eventful += rises_and_falls(counts)
        elif len(clip.spans) == 1:
            eventful += comes_in_bursts(counts, stream.rate_hz)
    spans = (span for clip in clips for span in clip.spans if not means_nothing(span.label))
    longest_s = _LONGEST_WORD_S if stream.rate_hz >= SOUND_RATE_HZ else ONE_EVENT_S
    usual_s = np.median([span.end_s - span.start_s for span in spans] or [np.inf])
    is_marked = covered.stretches and usual_s <= longest_s and not done.model.contexts
    if not (is_marked or 2 * eventful > len(clips)):
        return []
    return [
        "These recordings look like one-off events, such as gestures, knocks or words. If they "
        "are, train with --events, which reports each once and tells them apart by their order."
    ]


def _on_the_alarm(done: Training) -> list[str]:
    if not done.alarm:
        return []
    found = []
    if done.is_alarm_implied:
        found.append(
            f"The recordings have only one class, {done.model.labels[0]!r}, so it was taken as "
            "healthy and this is an alarm, as with --alarm. To tell classes apart, add a "
            "subfolder for another, or name a column of labels with --label-column."
        )
    if strange := sorted({short_name(done.clips[n].path) for n in done.alarm.alarming_clips}):
        found.append(
            f"{listed(strange)}: unlike all the rest, at least in part, and so a false alarm when "
            "held out. The model takes that as healthy too. If it is a state of its own, give it a "
            "subfolder; if it is a fault or a disturbance, cut it out. The report shows when."
        )
    if silent := done.alarm.silent_windows:
        found.append(
            f"{silent} windows stand still on every channel, as a dead sensor's do. They were left "
            "out, and would raise the alarm."
        )
    return found


def _on_groups(done: Training) -> list[str]:
    """Where there are groups, what was not validated by them."""
    pairs = list(zip(done.clips, done.grouped, strict=True))
    held = {span.label for clip, grouped in pairs if grouped for span in clip.spans}
    lone = {span.label for clip in done.clips if clip.group for span in clip.spans} - held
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


def on_copies(clips: Sequence[Clip], copies: Sequence[Copy]) -> list[str]:
    """Which files share samples, and which of those disagree about their label."""
    pairs, clashes = {}, {}
    for number, first, last, original, shift in copies:
        one, other = clips[original], clips[number]
        names = short_name(one.path), short_name(other.path)
        is_within = one.path == other.path
        pairs[names] = f"{names[0]} with {'itself' if is_within else names[1]}"
        middle = (first + last) / 2
        labels = _label_at(one, middle + shift), _label_at(other, middle)
        if all(labels) and labels[0] != labels[1]:
            clashes[names] = f"{labels[0]} in {names[0]} but {labels[1]} in {names[1]}"
    found = []
    if pairs:
        found.append(
            f"Some recordings share samples: {listed(list(pairs.values()))}. Each was validated as "
            "one recording with its copies. Remove the copies, which teach nothing new."
        )
    if clashes:
        found.append(
            f"The same samples are labelled {listed(list(clashes.values()))}. They cannot be both: "
            "remove or relabel one."
        )
    return found


def _label_at(clip: Clip, hop: float) -> str | None:
    return next(
        (label for start, end, label in clip.spans if start <= hop * clip.hop_s < end), None
    )


def short_name(path: Path) -> str:
    """With no more of its folders than its class, since the report may be shared."""
    return Path(path.parent.name, path.name).as_posix()


def _on_poor_classes(done: Training) -> list[str]:
    """A class that is mostly doubted needs another remedy than one that is mostly mistaken."""
    found, model = [], done.model
    confusion = done.validation[model.classifier].confusion
    missed = {name: 1 - r for name, r in confusion.label_recalls().items() if r < _POOR_RECALL}
    unknown = confusion.unknown_shares()
    if doubted := [name for name in missed if unknown[name] > missed[name] / 2]:
        found.append(
            f"{listed(doubted)}: right less than {_POOR_RECALL:.0%} of the time, and often called "
            "unknown: the recordings are short, or unlike each other. Record more of each, over "
            "the whole range of conditions that the board will meet."
        )
    if mistaken := [name for name in missed if name not in doubted]:
        remedy = (
            "If they are one state on several days, put them in one subfolder."
            if model.alarm
            else "Record more of each, on other occasions, or try a longer --window."
        )
        found.append(
            f"{listed(mistaken)}: right less than {_POOR_RECALL:.0%} of the time. {remedy}"
        )
    has_offset = any(f.kind == "offset" for s in model.frontend.streams for f in s.features)
    if mistaken and not has_offset and _means_differ(done, mistaken):
        found.append("Those classes differ in their mean level. If that is meant, add --offset.")
    return found


def listed(names: Sequence[str]) -> str:
    """The first four names with commas between, and how many more there are."""
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


def _still_channels(done: Training) -> list[str]:
    return [
        channel.name
        for sensor, stream in enumerate(done.model.frontend.streams)
        for at, channel in enumerate(stream.channels)
        if not any(np.ptp(clip.counts[sensor][:, :, at]) for clip in done.clips)
    ]


def _means_differ(done: Training, labels: list[str]) -> bool:
    """By more than the signals move, between recordings that are wholly of those classes."""
    clips = [clip for clip in done.clips if len(clip.spans) == 1 and clip.spans[0].label in labels]
    heads = [clip.counts[0][:20].reshape(-1, clip.counts[0].shape[2]) for clip in clips]
    if len(heads) < 2:
        return False
    apart = np.ptp([head.mean(axis=0) for head in heads], axis=0)
    return bool((apart > 5 * np.max([head.std(axis=0) for head in heads], axis=0)).any())
