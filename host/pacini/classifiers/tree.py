"""The cost-aware tree, which reads a band only where the accuracy gained is worth its cost."""

from typing import TYPE_CHECKING

from ..model import Model, features_of, walk
from ..model.frontend import Lane
from ..model.tables import Name, Tables, needs_tables, ranges_tables
from ..training import tuning
from ..words import counted
from .base import ClassifierKind, Merit, Work

if TYPE_CHECKING:
    from ..training.task import Task
    from ..training.tree_search import Search, TreeFitter
    from ..training.windows import Windows


class CostAwareTrees(ClassifierKind):
    """A model holds a tree for each context. The `settings` are a `Search` for each context."""

    name = "tree"
    title = "cost-aware tree"
    jobs = ("states",)
    follows_context = True

    def choose(self, task: "Task", windows: "Windows") -> "list[Search]":
        return list(map(_fitter(task).choose, _by_context(task, windows)))

    def choose_again(
        self, task: "Task", learned: "Windows", settings: "list[Search]"
    ) -> "list[Search]":
        # With few windows, one of the many trees that were tried fits by luck. The choice is then
        # made again, without the windows that will score it.
        few, fitter = tuning.FEW_WINDOWS * task.catalogue.frontend.hops, _fitter(task)
        return [
            fitter.choose(windows.testable()) if len(windows) < few and search.is_free else search
            for windows, search in zip(_by_context(task, learned), settings, strict=True)
        ]

    def fit(
        self, model: Model, task: "Task", windows: "Windows", settings: "list[Search]"
    ) -> Model:
        choices = (search.choice for search in settings)
        trees = map(_fitter(task).fit, _by_context(task, windows), choices, task.contexts)
        return model.model_copy(update={"trees": tuple(trees)})

    def smaller(self, settings: "list[Search]") -> "list[Search]":
        return [search.cheaper() for search in settings]

    def size(self, model: Model) -> str:
        return counted(sum(1 for one in model.trees for _ in walk(one.tree)), "node")

    def beats(self, own: Merit, leader: Merit, task: "Task") -> bool:
        # The tree has features of its own. So it cannot stand in for those that --features asked
        # for, and it cannot learn from taught examples.
        if task.options.features != "default" or task.has_taught:
            return False
        # The tree calls fewer windows unknown, even those that it should, which flatters its
        # labels. So its best guesses must win by the margin too. Equal guesses are enough only if
        # the leader calls half or more of its right guesses unknown.
        margin = tuning.TREE_MARGIN if leader.labels > leader.guesses / 2 else 0
        is_labelled_better = own.labels > leader.labels + tuning.TREE_MARGIN
        return is_labelled_better and own.guesses >= leader.guesses + margin

    def tables(self, model: Model) -> Tables:
        trees = [
            [
                Name(f"tree_{number}"),
                needs_tables(model.frontend, features_of(one.tree)),
                ranges_tables(one.ranges),
            ]
            for number, one in enumerate(model.trees)
        ]
        return {"trees": trees, "classes": len(model.labels)}

    def lanes_on(self, model: Model) -> frozenset[Lane]:
        by_context = (model.frontend.lanes_for(features_of(one.tree)) for one in model.trees)
        return max(by_context, key=len)

    def work(self, model: Model) -> Work:
        # One path down one tree is too little to count beside the rest of a window's work.
        return Work()

    def table_bytes(self, model: Model) -> int:
        return sum(one.ranges.size for one in model.trees if one.ranges)


def _fitter(task: "Task") -> "TreeFitter":
    from ..training.tree_search import TreeFitter

    return TreeFitter(task.catalogue, task.lane_costs(), task.options)


def _by_context(task: "Task", windows: "Windows") -> "list[Windows]":
    return [
        windows.where(windows.is_recorded & (windows.contexts == n)).with_noisier()
        for n in range(len(task.contexts))
    ]


CLASSIFIER = CostAwareTrees()
