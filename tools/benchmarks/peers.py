"""The same work by Pacini and by emlearn-micropython."""

import os
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from pacini.compiler.firmware import firmware_files
from pacini.compiler.model.source import Setup
from pacini.compiler.model.trees import function_source
from pacini.compiler.mpy import compile_module
from pacini.deploy import footprint
from pacini.deploy.boards import find_board
from pacini.hosted import runner
from pacini.model import Leaf, Tree, walk
from pacini.training.integer_trees import integer_trees
from pacini.training.whitening import whitened
from pacini.training.windows import spread

from .bench_board import BenchBoard, Figures, package
from .workloads import Workloads, clip_for

_FEATURES, _EXAMPLES, _TREES, _QUERIES = 11, 240, 30, 24
_PEERS_CLASSES = 10  # emlearn's nearest neighbours take no more classes than this.


def peer_files(*names: str) -> dict[str, bytes]:
    """Those of the peer's files, by their paths on a board."""
    return {f"lib/{name}": Path(os.environ["PACINI_PEERS"], name).read_bytes() for name in names}


def classifiers(workloads: Workloads) -> Figures:
    """Cycles of both forests and both searches, on eleven coordinates of unseen textures."""
    model, pico = workloads.texture_model, find_board("pico").target
    points = [
        [
            whitened(
                model.neighbours.whitening, runner.extract(model.frontend, clip_for(model, take))
            )
            for take in workloads.textures(unseen)
        ]
        for unseen in (False, True)
    ]
    classes = np.repeat(np.arange(len(points[0])), list(map(len, points[0])))
    known, queries = (np.vstack(part)[:, :_FEATURES] for part in points)
    kept = spread(np.arange(len(known)), _EXAMPLES)
    forest = RandomForestClassifier(_TREES, random_state=0).fit(known, classes)
    trees = integer_trees(forest, range(_FEATURES))
    source = function_source("vote", trees, model.labels, ["d"] * _FEATURES, pico.word_bits)

    files = package(firmware_files(pico)) | peer_files("emlearn_trees.mpy", "emlearn_neighbors.mpy")
    files["trees.mpy"] = compile_module("trees.py", source, pico.architecture)
    files["trees.csv"] = _in_emlearns_form(trees, len(model.labels)).encode()
    for name, values in (("examples", known[kept]), ("classes", classes[kept] % _PEERS_CLASSES)):
        files[name] = values.astype("<i2").tobytes()
    board = BenchBoard(files)
    board.run(f"""
        import trees, emlearn_trees, emlearn_neighbors
        from pacini_fw.classify.neighbours import Neighbours
        from pacini_fw.classify.whitening import Whitening
        rows = {spread(queries, _QUERIES).tolist()}
        wide, narrow = [array('i', row) for row in rows], [array('h', row) for row in rows]
        vote, votes = trees.vote, array('i', range({len(model.labels)}))
        their_forest, shares = emlearn_trees.new({_TREES}, 2000, 200), array('f', votes)
        emlearn_trees.load_model(their_forest, open('trees.csv'))
        examples, classes, zeros = shorts('examples'), shorts('classes'), (0,) * {_FEATURES}
        plain = Whitening(array('h', range({_FEATURES})), zeros, zeros, array('h'), 0)
        knn = Neighbours(plain, examples, classes, 0, 0)
        their_knn = emlearn_neighbors.new({_EXAMPLES}, {_FEATURES}, 1)
        for at, label in enumerate(classes):
            their_knn.additem(examples[at * {_FEATURES} : (at + 1) * {_FEATURES}], label)
        predict, search, their_search = their_forest.predict, knn.search, their_knn.predict
        def best(scores): return max(range(len(scores)), key=lambda label: scores[label])
        def agree(ours, theirs):
            vote(ours, votes, ours); predict(theirs, shares)
            return best(votes) == best(shares)
    """)
    return {
        "forest": board.cycles("vote(item, votes, item)", over="wide"),
        "forest_peer": board.cycles("predict(item, shares)", over="narrow"),
        "forest_nodes": sum(1 for tree in trees for _ in walk(tree)),
        "forest_agreement": float(str(board.value("sum(map(agree, wide, narrow)) / len(rows)"))),
        "knn": board.cycles("search(item)", over="wide"),
        "knn_peer": board.cycles("their_search(item)", over="narrow"),
    }


def window(workloads: Workloads) -> Figures:
    """Cycles for 400 frames, from fresh state to a label. The peer only computes features."""
    model = workloads.texture_model
    counts = [clip_for(model, take).counts[0][:5] for take in workloads.textures(unseen=True)[::4]]
    bundle, _ = footprint.fit(model, find_board("pico"), Setup())
    board = BenchBoard(package(bundle) | {f"{n}": one.tobytes() for n, one in enumerate(counts)})
    board.run("import pacini_fw\npacini = pacini_fw.load()\nframes = shorts('0')")
    board.run("pacini.feed_counts(frames)")
    fresh, steady = [], []
    for number in range(len(counts)):
        board.run(f"frames[:] = shorts('{number}')\npacini.reset()")
        fresh.append(board.cycles("pacini.feed_counts(frames)", "pacini.poll().best"))
        steady.append(board.cycles("pacini.feed_counts(frames)") / model.frontend.hops)

    peer = BenchBoard(peer_files("timebased.py") | {"frames": counts[0].tobytes()})
    peer.run("import timebased\nframes = shorts('frames')")
    peer.run("xyz = [array('h', (frames[at] for at in range(a, 1200, 3))) for a in range(3)]")
    return {
        "window": float(np.mean(fresh)),
        "window_each_later_hop": float(np.mean(steady)),
        "window_peer": peer.cycles("timebased.calculate_features_xyz(xyz)"),
    }


def _in_emlearns_form(trees: tuple[Tree, ...], classes: int) -> str:
    """The trees as emlearn's CSV, in which a node tests with `<`.

    A child is written as its distance to a later node or, if it is a leaf, as -1 minus its class.
    """
    nodes: list[str] = []

    def add(node: Tree) -> int:
        """The node's number, or its leaf's code."""
        if isinstance(node, Leaf):
            return -1 - max(node.votes, key=node.votes.__getitem__)
        number = len(nodes)
        nodes.append("")
        low, high = (at if at < 0 else at - number for at in map(add, (node.low, node.high)))
        nodes[number] = f"n,{node.feature},{node.threshold + 1},{low},{high}"
        return number

    roots = [f"r,{add(tree)}" for tree in trees]
    leaves = [f"l,{label}" for label in range(classes)]
    return "\n".join([f"f,{_FEATURES}", f"c,{classes}", *leaves, *roots, *nodes])
