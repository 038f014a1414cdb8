"""What determines an experiment (a cell of factor values, and a protocol), and what it gives."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import total_ordering
from typing import Any

import numpy as np

from alnb.checks import between, one_of, whole_number
from alnb.protocol.definitions import Definition, define, define_all

SIMULATION_VERSION = 1
"""Raise this with any change that alters a simulated curve, so that stores do not mix."""

FACTORS: dict[str, tuple[Any, ...]] = {
    "task": ("sd10", "sd2", "sd7", "sd8"),
    "input_type": ("continuous", "mixed", "discretised"),
    "dimension": (2, 10),
    "classifier": ("logreg", "qda", "rf", "svm"),
    "n_initial": (10, 25, 50, 100),
    "bayes_error": (0.1, 0.2, 0.35),
}
"""The paper's Table 1. A study may use other values."""

DATASET_COLUMNS = ("task", "input_type", "dimension", "n_initial", "bayes_error", "replicate")
"""Cells that agree on these share their data, initial set, random orders and QBC's picks."""

LIMITS = {
    "dimension": (2, 10_000),
    "n_initial": (4, 100_000),
    "replicate": (0, 10**18),
    "pool_size": (10, 1_000_000),
    "steps": (1, 100_000),
    "test_size": (10, 1_000_000),
    "n_random": (2, 1_000),
    "levels": (2, 1_000),
    "n_trees": (1, 100_000),
    "min_leaf": (1, 100_000),
    "optimum_sets": (0, 1_000),
    "optimum_train_size": (20, 1_000_000),
    "optimum_test_size": (10, 1_000_000),
    "budget": (2, 1_000_000),
    "max_pool": (2, 1_000_000),
    "max_test": (10, 1_000_000),
}
"""The least and the most of each count. docs/sweeps.md states them."""

MODEL_SETTINGS = ("logreg_c", "qda_ridge", "n_trees", "min_leaf", "forest", "svm", "svm_costs")
"""The settings that one built-in classifier or committee may take as its own arguments."""


def in_order(values: Iterable[Any]) -> list[tuple[bool, Any]]:
    """A key that sorts rows of factor values, of which some may be None."""
    return [(value is not None, value) for value in values]


@total_ordering
@dataclass(frozen=True)
class Cell:
    """One combination of the factors, and a replicate of it.

    `task` and `classifier` are names, which the protocol defines. A factor that does not apply to
    the task is None.
    """

    task: str
    input_type: str | None
    dimension: int | None
    classifier: str
    n_initial: int
    bayes_error: float | None
    replicate: int = 0

    def __post_init__(self) -> None:
        for name in ("task", "classifier"):
            if not isinstance(value := getattr(self, name), str) or not value:
                raise ValueError(f"A cell's {name} must be a name, not {value!r}.")
        if self.input_type is not None:
            one_of("input_type", self.input_type, FACTORS["input_type"])
        _check_counts(self, may_be_none=("dimension",))
        if (error := self.bayes_error) is not None:
            object.__setattr__(self, "bayes_error", between("bayes_error", error, 0, 0.5))

    def __lt__(self, other: "Cell") -> bool:
        return in_order(vars(self).values()) < in_order(vars(other).values())

    @property
    def dataset(self) -> tuple[Any, ...]:
        """The values of `DATASET_COLUMNS`: everything but the classifier."""
        return tuple(getattr(self, name) for name in DATASET_COLUMNS)

    @property
    def name(self) -> str:
        """Such as `sd7-continuous-d2-logreg-n25-b0.2-r0`, or `sonar-rf-n10-r3`."""
        parts = zip(("", "", "d", "", "n", "b", "r"), vars(self).values(), strict=True)
        return "-".join(f"{letter}{value}" for letter, value in parts if value is not None)


@dataclass(frozen=True)
class Protocol:
    """All that a study's cells share. docs/protocol.md gives the reason for each default.

    Attributes
    ----------
    methods : the arms beside the placebo and the random runs. Give names, `"module:attribute"`,
        strategies themselves, entries as in a study file, or a dict that names them; the field
        then holds their names.
    pool_size, test_size : the rows drawn from a task. A table is split by the next three.
    test_share, max_pool, max_test : the share of each class that a table holds out, and the most
        rows of its pool and of its test set that are used; None for all.
    budget, steps : the labels to buy (None: the whole pool), in at most `steps` equal batches.
    metric : any that `compare` takes.
    zone : whether a study's table gives the zone, whose GAM costs more than a short experiment.
    min_leaf : the smallest leaf of the classifier "rf". A committee's forest is grown to purity.
    definitions : what the names stand for that are neither built in nor import paths.
    """

    methods: tuple[str, ...] = ("entropy", "qbc")
    pool_size: int = 500
    steps: int = 100
    test_size: int = 2000
    n_random: int = 10
    levels: int = 5
    logreg_c: float = 1000.0
    qda_ridge: float = 0.01
    n_trees: int = 500
    svm: str = "cubic"
    svm_costs: tuple[float, ...] = (0.1, 1.0, 10.0)
    optimum_sets: int = 5
    optimum_train_size: int = 2000
    optimum_test_size: int = 10000
    forest: str = "r"
    metric: Any = "accuracy"
    budget: int | None = None
    test_share: float = 0.4
    max_pool: int | None = None
    max_test: int | None = None
    zone: bool = True
    min_leaf: int = 1
    definitions: tuple[Definition, ...] = field(default=(), hash=False)

    def __post_init__(self) -> None:
        _check_counts(self, may_be_none=("budget", "max_pool", "max_test"))
        checked: dict[str, Any] = {
            name: between(name, getattr(self, name), 0, most)
            for name, most in (("logreg_c", math.inf), ("qda_ridge", math.inf), ("test_share", 1))
        }
        one_of("svm", self.svm, ("cubic", "weka"))
        one_of("forest", self.forest, ("r", "sklearn"))
        if not isinstance(self.zone, bool):
            raise ValueError(f"zone must be true or false, not {self.zone!r}.")
        if not isinstance(self.metric, str) and not callable(self.metric):
            raise ValueError(f"metric must be one name, such as roc_auc; not {self.metric!r}.")
        for name, kinds in (("methods", list | tuple | dict), ("svm_costs", list | tuple)):
            if not isinstance(value := getattr(self, name), kinds) or not value:
                raise ValueError(f"{name} must be a list of one or more values, not {value!r}.")
        costs = {between("svm_costs", cost, 0, math.inf) for cost in self.svm_costs}
        checked["svm_costs"] = tuple(sorted(costs))
        known = [Definition(**d) if isinstance(d, dict) else d for d in self.definitions]
        named = {d.name: d for d in known if d.kind == "method"}
        methods = [
            named.get(d.name, d) if d.is_its_name else d for d in define_all("method", self.methods)
        ]
        checked["methods"] = tuple(dict.fromkeys(method.name for method in methods))
        checked["definitions"] = _distinct([*methods, *(d for d in known if d.kind != "method")])
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.budget is None and self.pool_size % self.steps:
            raise ValueError(
                f"A pool of {self.pool_size} does not divide into {self.steps} equal steps. "
                "Make pool_size a multiple of steps, or give a budget."
            )

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> "Protocol":
        """The default protocol with some settings changed; an unknown setting is refused."""
        for name in settings:
            one_of("protocol setting", name, [field.name for field in fields(cls)])
        return cls(**settings)

    def settings(self) -> dict[str, Any]:
        """Every setting, in a form that JSON and YAML can hold."""
        found = {k: list(v) if isinstance(v, tuple) else v for k, v in vars(self).items()}
        records = [definition.record() for definition in found.pop("definitions")]
        return found | ({"definitions": records} if records else {})

    @property
    def batch_size(self) -> int:
        """The labels bought at a step from a pool of `pool_size`."""
        return self.batches(self.pool_size)[0]

    def batches(self, pool_size: int) -> tuple[int, int]:
        """The batch size and the budget for a pool of this size. The last batch may be smaller."""
        budget = min(self.budget or pool_size, pool_size)
        return math.ceil(budget / self.steps), budget

    def definition(self, kind: str, name: str) -> Definition:
        """What the name of a task, a classifier or a method stands for."""
        named = (d for d in self.definitions if (d.kind, d.name) == (kind, name))
        return next(named, None) or Definition(kind, name, name)

    def entry(self, kind: str, given: Any) -> Definition:
        """The definition of a study file's entry, or of a name that this protocol defines."""
        if isinstance(given, str) and not (known := self.definition(kind, given)).is_its_name:
            return known
        return define(kind, given)

    def own_parts(self, cells: Iterable[Cell]) -> list[Definition]:
        """The definitions of all that `cells` use, but for what is built in and left as it is."""
        names = dict.fromkeys(("method", name) for name in self.methods)
        for cell in cells:
            names |= {("task", cell.task): None, ("classifier", cell.classifier): None}
        parts = [define("metric", self.metric), *(self.definition(*name) for name in names)]
        own = [part for part in parts if not (part.built_in and part.is_its_name)]
        return own + [member for part in own for member in _imported_members(part)]

    def defining(self, *definitions: Definition) -> "Protocol":
        """This protocol with some tasks or classifiers defined, in place of any of their names."""
        new = {(d.kind, d.name) for d in definitions}
        kept = (d for d in self.definitions if (d.kind, d.name) not in new)
        return replace(self, definitions=(*kept, *definitions))

    def after(self, earlier: "Protocol") -> "Protocol":
        """This protocol, with the methods and definitions of an earlier one kept before its own."""
        newest = {(d.kind, d.name): d for d in (*earlier.definitions, *self.definitions)}
        methods = (*earlier.methods, *self.methods)
        return replace(self, methods=methods, definitions=tuple(newest.values()))


def _check_counts(owner: Any, may_be_none: tuple[str, ...]) -> None:
    for name, value in vars(owner).items():
        if name in LIMITS and not (value is None and name in may_be_none):
            object.__setattr__(owner, name, whole_number(name, value, *LIMITS[name]))


def _imported_members(part: Definition) -> list[Definition]:
    """A committee's members that are import paths, whose code a store must watch.

    Each goes by the committee's name, since that is whose results a change outdates.
    """
    is_committee = part.kind == "method" and str(part.use).rpartition(":")[2] in ("qbc", "qbc_vote")
    members = part.arguments.get("members") if is_committee else None
    entries = members if isinstance(members, list | tuple) else ()
    paths = (define("member", entry).import_path for entry in entries)
    return [Definition(f"member#{n}", part.name, path) for n, path in enumerate(paths, 1) if path]


def _distinct(definitions: list[Definition]) -> tuple[Definition, ...]:
    """Those that say more than their names, each once, in order of kind and name."""
    found: dict[tuple[str, str], Definition] = {}
    for one in definitions:
        first = found.setdefault((one.kind, one.name), one)
        if first is not one and (first != one or first.folder != one.folder):
            raise ValueError(
                f"Two different {one.kind} entries are called {one.name!r}. Give each a `name`."
            )
    return tuple(found[key] for key in sorted(found) if not found[key].is_its_name)


_BY_ARM = ("scores", "picks", "tie_share", "notes", "query_seconds")


@dataclass(frozen=True)
class Experiment:
    """The curves of one cell.

    Attributes
    ----------
    n_labels : shape (steps + 1,).
    scores : each method's and the placebo's test score, of shape (steps + 1,).
    random_scores : shape (n_random, steps + 1).
    picks, random_picks : the same arms' training-row positions, in the order bought.
    tie_share : for each method, the share of picks that a tie decided.
    effective_bayes_error : NaN unless the task is built in.
    optimum_error : the classifier's error with plenty of data; NaN for a table, or if not asked.
    seconds : the processor time that this experiment took.
    notes : for each arm that needed a fallback, which, and how many times.
    table_rows : the rows in a table's pool and in its test set; None for a task that is drawn.
    whole_pool_score : the score with the whole pool labelled; None if the curves end there.
    query_seconds : for each method, the mean processor time to choose a batch, if it was stored.
    """

    cell: Cell
    protocol: Protocol
    n_labels: np.ndarray
    scores: dict[str, np.ndarray]
    random_scores: np.ndarray
    picks: dict[str, np.ndarray]
    random_picks: np.ndarray
    tie_share: dict[str, float]
    effective_bayes_error: float
    optimum_error: float
    seconds: float
    notes: dict[str, dict[str, int]] = field(default_factory=dict)
    table_rows: tuple[int, int] | None = None
    whole_pool_score: float | None = None
    query_seconds: dict[str, float] = field(default_factory=dict)

    @property
    def pool_size(self) -> int:
        return self.table_rows[0] if self.table_rows else self.protocol.pool_size

    @property
    def test_size(self) -> int:
        return self.table_rows[1] if self.table_rows else self.protocol.test_size

    @property
    def budget(self) -> int:
        """The labels that each arm bought."""
        return int(self.n_labels[-1] - self.n_labels[0])

    @property
    def s_initial(self) -> float:
        """The floor: the score on the initial labels."""
        return float(self.random_scores[0, 0])

    @property
    def s_all(self) -> float:
        """The ceiling: the score with the whole pool labelled."""
        score = self.whole_pool_score
        return float(self.random_scores[0, -1]) if score is None else score

    @property
    def space_for_al(self) -> float:
        """The share of the ceiling that is left to gain."""
        return (self.s_all - self.s_initial) / abs(self.s_all) if self.s_all else math.nan

    @property
    def mismatch(self) -> float:
        """How far the classifier's optimum error lies above the Bayes error of its input."""
        return self.optimum_error - self.effective_bayes_error

    def without(self, methods: Collection[str]) -> "Experiment":
        """The same experiment with some of its methods left out."""
        kept: dict[str, Any] = {
            name: {arm: x for arm, x in getattr(self, name).items() if arm not in methods}
            for name in _BY_ARM
        }
        left = tuple(method for method in self.protocol.methods if method not in methods)
        protocol = replace(self.protocol, methods=left) if left else self.protocol
        return replace(self, protocol=protocol, **kept)
