"""How often an Eco-CMB model calls trained and untrained textures unknown, at each stride."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from pacini.hosted import runner
from pacini.jobs.train import train
from pacini.model import Model
from pacini.recordings.clips import Clip, clips_of
from pacini.training.options import TrainOptions

from . import script, vibtac

STRIDES = (1, 2, 10, 100)
_FOLDS = 3  # each leaves a third of the textures out of training


def doubts(model: Model, clips: list[Clip], stride: int) -> Iterator[tuple[bool, bool]]:
    """For each window: is its texture trained, and is it unknown?"""
    pacini = runner.start(model, runner.RunOptions("knn", stride))
    for clip in clips:
        trained = clip.spans[0].label in model.labels
        for result in runner.classify(pacini, clip):
            yield trained, result.label is None


def main() -> None:
    run = script.start(__doc__, vibtac.FOLDER)
    takes = vibtac.accelerometer(run.data)
    halves = [[vibtac.half(take, which) for take in takes] for which in (0, 1)]
    found: dict[tuple[int, bool], list[bool]] = defaultdict(list)
    for (learned, tested), fold in product((halves, halves[::-1]), range(_FOLDS)):
        kept = [take for number, take in enumerate(learned) if number % _FOLDS != fold]
        model = train(kept, TrainOptions(features="eco")).model
        clips = clips_of(tested, runner.inputs_of(model.frontend), model.frontend.hops)
        for stride in STRIDES:
            for trained, unknown in doubts(model, clips, stride):
                found[stride, trained].append(unknown)

    rows = ((n, script.percent(found[n, True]), script.percent(found[n, False])) for n in STRIDES)
    script.print_table(("Stride", "Trained", "Untrained"), rows)


if __name__ == "__main__":
    main()
