"""How well a board learns an event from three repetitions.

python tools/teach_events.py TRAIN TEST

Both are data folders of events. A class is taught from three of its events in TRAIN, through the
firmware's own teacher: all classes to a blank board, and three in turn to a model of the others.
Where both folders have as many recordings, each pair is one person, who teaches their own board.
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

import numpy as np

import pacini
from pacini.deploy.blank import blank_for_events
from pacini.hosted import runner
from pacini.hosted.openings import occurrences_in, openings_in
from pacini.jobs.events.scoring import EventScores, score_events
from pacini.model import Model
from pacini.recordings.clips import Clip, clips_of
from pacini.recordings.recording import Take
from pacini_fw.engine import Pacini
from pacini_fw.event_pipeline import OTHER

_ROUNDS = 5
_LEFT_OUT = 3
_LEAD_S, _TAIL_S = 0.8, 1.0


def clips_for(model: Model, takes: list[Take]) -> list[Clip]:
    return clips_of(takes, runner.inputs_of(model.frontend), 1)


def taught(model: Model, takes: list[Take], labels: Sequence[str], seed: int) -> Pacini:
    """A board that was shown events of each label, in random order, until it had three."""
    board, random, examples = runner.start(model), np.random.default_rng(seed), defaultdict(list)
    for clip in clips_for(model, takes):
        for start_s, end_s, label, _ in occurrences_in(clip, openings_in(model.frontend, clip)):
            first, last = max(start_s - _LEAD_S, 0) / clip.hop_s, (end_s + _TAIL_S) / clip.hop_s
            examples[label].append(clip.cut(round(first), round(last)))
    for label in labels:
        board.teach(label)
        for number in random.permutation(len(examples[label])):
            if board.teacher.label:
                list(runner.classify(board, examples[label][number]))
    return board


def without(take: Take, label: str) -> Take:
    """With the background in place of that label's events."""
    (recording,) = take.recordings
    samples = recording.samples.copy()
    for start_s, end_s, _ in (span for span in take.spans if span.label == label):
        first, end = round(start_s * recording.rate_hz), round(end_s * recording.rate_hz)
        before = samples[first - (end - first) // 2 : first]
        samples[first:end] = np.resize(before, samples[first:end].shape)
    spans = tuple(span for span in take.spans if span.label != label)
    return replace(take, recordings=(replace(recording, samples=samples),), spans=spans)


def figures(scores: EventScores, new: Sequence[str]) -> dict[str, float]:
    def percent(labels: Sequence[str], outcome: str) -> float:
        return 100 * mean(scores.outcomes[n][outcome] / scores.outcomes[n].total() for n in labels)

    found = {"taught right %": percent(new, "right"), "taught wrong %": percent(new, "wrong")}
    if old := sorted(scores.outcomes.keys() - set(new)):
        found["trained right %"] = percent(old, "right")
    return found | {"false events an hour": scores.false_an_hour}


def main(train: list[Take], test: list[Take]) -> None:
    labels = sorted({span.label for take in train for span in take.spans} - {OTHER})
    pairs = zip(train, test, strict=True) if len(train) == len(test) else ()
    people = [([lessons], [trial]) for lessons, trial in pairs] or [(train, test)] * _ROUNDS
    rows: dict[str, list[dict[str, float]]] = defaultdict(list)

    def teach_and_score(model: Model, new: Sequence[str], name: str) -> None:
        for seed, (lessons, trial) in enumerate(people):
            board = taught(model, lessons, new, seed)
            rows[name].append(figures(score_events(board, model, clips_for(model, trial)), new))

    for label in labels[:_LEFT_OUT]:
        rest = [without(t, label) for t in train if {span.label for span in t.spans} != {label}]
        model = pacini.train(rest, pacini.TrainOptions(events=True)).model
        before = score_events(runner.start(model), model, clips_for(model, test))
        fired = 100 * before.fired[label] / before.others[label]
        rows["before"].append({"trained right %": 100 * before.right, "new class fires %": fired})
        teach_and_score(model, [label], "on a trained model")
    teach_and_score(blank_for_events(runner.inputs_of(model.frontend)[0]), labels, "on a blank")
    for name, found in rows.items():
        print(f"{name}:", ", ".join(f"{key} {mean(f[key] for f in found):.1f}" for key in found[0]))


if __name__ == "__main__":
    main(*map(pacini.load_recordings, sys.argv[1:]))
