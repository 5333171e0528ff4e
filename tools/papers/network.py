"""Pacini's own network on the textures, as a board runs it, beside its other classifiers."""

from statistics import mean

from pacini import TrainOptions, evaluate, train

from . import script, vibtac


def main() -> None:
    run = script.start(__doc__, vibtac.FOLDER)
    takes = vibtac.accelerometer(run.data)
    halves = [[vibtac.half(take, which) for take in takes] for which in (0, 1)]
    rows = []
    for name in ("network", "knn"):
        options = TrainOptions(window_s=2, hop_s=0.4, classifier=name)
        scores = (
            evaluate(train(learned, options).model, tested).confusion.balanced_accuracy
            for learned, tested in (halves, halves[::-1])
        )
        rows.append((name, script.percent([mean(scores)])))
    script.print_table(("Classifier", "Separate halves"), rows)


if __name__ == "__main__":
    main()
