"""One experiment of a study (section 3 of the paper): every arm's curve on one cell's data."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from alnb.checks import imported, one_of
from alnb.classifiers import CLASSIFIERS, prepare
from alnb.classifiers.learners import Learner, Memory, resolve_classifier
from alnb.classifiers.logistic import NewtonLearner
from alnb.learning.committee import MEMBERS, check_members
from alnb.learning.curves import Curve, run_arm
from alnb.learning.metrics import Scorer, check_metric, resolve_metric, scorer
from alnb.learning.pool import Strategy
from alnb.learning.strategies import COMMITTEES, called, check_strategy, random, replay, resolve
from alnb.protocol import MODEL_SETTINGS, Cell, Experiment, Protocol
from alnb.protocol.definitions import SHAPE_FACTORS, Definition
from alnb.tasks import Task
from alnb.tasks.sources import Dataset, Source, open_source, stream


def run_experiment(
    task: Any = "sd7",
    input_type: str = "continuous",
    dimension: int = 2,
    classifier: Any = "logreg",
    n_initial: int = 25,
    bayes_error: float = 0.2,
    replicate: int = 0,
    protocol: Protocol | None = None,
    **settings: Any,
) -> Experiment:
    """Run one cell: the methods, the placebo and the random runs.

    The result depends on these arguments alone, so it equals the same cell of any sweep. Seeds
    derive from the names of the task and the methods; an object is called by its own name.

    Parameters
    ----------
    task : a built-in task's name, or what `make_task` gives; a function `(n, rng) -> (X, y)`; a
        table, as a path, `read_table`'s result or `(X, y)`; or an entry as in a study file.
    input_type, dimension, bayes_error : the shape of a built-in task. Other tasks ignore them.
    classifier : "logreg", "qda", "rf" or "svm"; a scikit-learn classifier, a class or function
        that makes one, or its import path; or an entry as in a study file.
    n_initial, replicate : the labels at the start, and which independent repetition this is.
    protocol, **settings : all the rest, such as `methods`, `metric` and `budget`. A keyword
        changes that setting of the protocol.
    """
    protocol = Protocol.from_settings(vars(protocol or Protocol()) | settings)
    values = {"input_type": input_type, "dimension": dimension, "bayes_error": bayes_error}
    if isinstance(task, Task):
        values = {name: getattr(task, name) for name in SHAPE_FACTORS}
        task, protocol = task.name, replace(protocol, levels=task.levels)
    source, model = protocol.entry("task", task), protocol.entry("classifier", classifier)
    factors = source.applied(values | {"n_initial": n_initial})
    cell = Cell(task=source.name, classifier=model.name, replicate=replicate, **factors)
    return run_cell(cell, protocol.defining(source, model))


def run_cell(cell: Cell, protocol: Protocol) -> Experiment:
    """`run_experiment`, for a `Cell`."""
    # A user's code and files may change between calls, so only built-in work is remembered.
    simulator = Simulator(protocol) if protocol.own_parts([cell]) else _built_in(protocol)
    simulator.check([cell])
    return simulator.run(cell)


class Simulator:
    """Runs cells of one protocol, and keeps what they share: tables, committees' picks, optima."""

    def __init__(self, protocol: Protocol) -> None:
        self.protocol = protocol
        self._sources: dict[str, Source] = {}
        self._committees: dict[tuple[Any, ...], Curve] = {}
        self._optima: dict[Cell, float] = {}

    def source(self, task: str) -> Source:
        if task not in self._sources:
            self._sources[task] = open_source(self.protocol.definition("task", task))
        return self._sources[task]

    def check(self, cells: Iterable[Cell]) -> None:
        """Refuse what cannot be simulated, without simulating."""
        cells = list(cells)
        self.check_methods()
        self.check_tasks(cells)
        self.check_classifiers(cells)

    def check_methods(self) -> None:
        resolve_metric(self.protocol.metric)
        for method in self.protocol.methods:
            _strategy(method, self.protocol)

    def check_tasks(self, cells: Iterable[Cell]) -> None:
        for cell in {cell.dataset[:-1]: cell for cell in cells}.values():  # replicates are alike
            self.source(cell.task).check(cell, self.protocol)

    def check_classifiers(self, cells: Iterable[Cell]) -> None:
        """Refuse one that is unknown, or lacks the probabilities that a method or metric needs."""
        for name, cell in {cell.classifier: cell for cell in cells}.items():
            if not isinstance(_classifier(name, self.protocol)[0], str):
                learner = make_learner(name, self.dataset(cell), self.protocol)
                check_metric(self.protocol.metric, learner)
                for method in self.protocol.methods:
                    check_strategy(_strategy(method, self.protocol), learner)

    def dataset(self, cell: Cell) -> Dataset:
        classifier = _classifier(cell.classifier, self.protocol)[0]
        return self.source(cell.task).dataset(cell, self.protocol, classifier)

    def run(self, cell: Cell, optimum: float | None = None) -> Experiment:
        """Every arm of a cell. `optimum` is its optimum error, if that is known already."""
        started, protocol, data = time.process_time(), self.protocol, self.dataset(cell)
        baseline = [f"random_{i}" for i in range(protocol.n_random)]
        curves = self._curves(cell, data, [*protocol.methods, "placebo", *baseline])
        notes = _by_arm(curves)["notes"]
        runs = [curves.pop(arm) for arm in baseline]
        source, is_short = self.source(cell.task), len(runs[0].queried) < data.pool_size
        return Experiment(
            cell=cell,
            protocol=protocol,
            n_labels=runs[0].n_labels,
            random_scores=np.array([curve.scores for curve in runs]),
            random_picks=np.array([curve.queried for curve in runs]),
            effective_bayes_error=source.effective_bayes_error(cell, protocol),
            optimum_error=self.optimum_error(cell) if optimum is None else optimum,
            table_rows=source.sizes(cell, protocol)[:2] if source.is_table else None,
            whole_pool_score=_whole_pool(cell.classifier, data, protocol) if is_short else None,
            seconds=time.process_time() - started,
            **_by_arm(curves) | {"notes": notes},
        )

    def extend(self, earlier: Experiment) -> Experiment:
        """An experiment with the methods that it lacks added. No other arm is run again."""
        started, cell = time.process_time(), earlier.cell
        lacking = [method for method in self.protocol.methods if method not in earlier.scores]
        curves = self._curves(cell, self.dataset(cell), lacking)
        return replace(
            earlier,
            protocol=self.protocol.after(earlier.protocol),
            seconds=earlier.seconds + time.process_time() - started,
            **{name: getattr(earlier, name) | new for name, new in _by_arm(curves).items()},
        )

    def optimum_error(self, cell: Cell) -> float:
        """The classifier's mean error over several large training sets, each with a test set."""
        cell = replace(cell, n_initial=4, replicate=0)  # neither matters
        if cell not in self._optima:
            errors = [self._error_with_plenty(cell, i) for i in range(self.protocol.optimum_sets)]
            self._optima[cell] = float(np.mean(errors)) if errors else math.nan
        return self._optima[cell]

    def _error_with_plenty(self, cell: Cell, i: int) -> float:
        rng = stream(cell.task, cell.input_type, cell.dimension, cell.bayes_error, "optimum", i)
        if (data := self.source(cell.task).plenty(cell, self.protocol, rng)) is None:
            return math.nan
        learner = make_learner(cell.classifier, data, self.protocol, int(rng.integers(2**31)))
        model = learner.fit(np.arange(len(data.y_train)), data.y_train, Memory())
        return float(np.mean(model.predict() != data.y_test))

    def _curves(self, cell: Cell, data: Dataset, arms: list[str]) -> dict[str, Curve]:
        committees = {}
        for method in arms:
            if _committee(self.protocol.definition("method", method)):
                if (key := (method, *cell.dataset)) not in self._committees:
                    rows = self.dataset(replace(cell, classifier="logreg"))
                    self._committees[key] = committee_curve(method, rows, self.protocol)
                committees[method] = self._committees[key]
        return arm_curves(cell.classifier, data, self.protocol, committees, arms)


_built_in = lru_cache(maxsize=16)(Simulator)


def _by_arm(curves: dict[str, Curve]) -> dict[str, Any]:
    """The fields of an `Experiment` that have an entry for each arm."""
    return {
        "scores": {arm: curve.scores for arm, curve in curves.items()},
        "picks": {arm: curve.queried for arm, curve in curves.items()},
        "tie_share": {arm: curve.tie_share for arm, curve in curves.items()},
        "notes": {arm: curve.notes for arm, curve in curves.items() if curve.notes},
        "query_seconds": {arm: curve.query_seconds for arm, curve in curves.items()},
    }


def make_dataset(cell: Cell, protocol: Protocol) -> Dataset:
    """A cell's rows, in the form that its classifier takes. The initial ones hold every class."""
    return Simulator(protocol).dataset(cell)


def make_learner(name: str, data: Dataset, protocol: Protocol, seed: int | None = None) -> Learner:
    """The classifier called `name`, prepared on the data, by default with the seed of all arms."""
    classifier, own = _classifier(name, protocol)
    seed = int(stream(*data.key, "fit").integers(2**31)) if seed is None else seed
    given = data.X_train, data.X_test, data.n_classes, seed, own
    if classifier == "logreg" and data.classes is None:  # exact, however wide a built-in task is
        return NewtonLearner(*given)
    return prepare(classifier, *given, data.classes, data.shown)


def arm_curves(
    classifier: str,
    data: Dataset,
    protocol: Protocol,
    committees: dict[str, Curve],
    arms: Iterable[str] | None = None,
) -> dict[str, Curve]:
    """The curves of some arms; by default of the methods, "placebo", "random_0" and so on.

    A method in `committees` replays the picks of that `committee_curve`.
    """
    learner, curves = make_learner(classifier, data, protocol), {}
    baseline = ["placebo", *(f"random_{i}" for i in range(protocol.n_random))]
    for arm in [*protocol.methods, *baseline] if arms is None else arms:
        if first := committees.get(arm):
            curve = arm_curve(learner, arm, replay(first.queried), data, protocol)
            notes = dict(Counter(curve.notes) + Counter(first.notes))
            curves[arm] = replace(first, scores=curve.scores, notes=notes)
        else:
            strategy = random if arm in baseline else _strategy(arm, protocol)
            curves[arm] = arm_curve(learner, arm, strategy, data, protocol)
    return curves


def committee_curve(method: str, data: Dataset, protocol: Protocol) -> Curve:
    """A committee's picks, which serve every classifier because they depend on none."""
    learner, strategy = make_learner("logreg", data, protocol), _strategy(method, protocol)
    return arm_curve(learner, method, strategy, data, replace(protocol, metric="accuracy"))


def arm_curve(
    learner: Learner, arm: str, strategy: Strategy, data: Dataset, protocol: Protocol
) -> Curve:
    """One arm through the protocol's budget, on the random stream that its name selects."""
    score, rng = _scorer(data, protocol), stream(*data.key, "arm", arm)
    batch, budget = protocol.batches(data.pool_size)
    return run_arm(learner, strategy, data.y_train, score, data.initial, batch, budget, rng)


def _scorer(data: Dataset, protocol: Protocol) -> Scorer:
    return scorer(protocol.metric, data.y_test, data.n_classes, data.classes)


def _whole_pool(classifier: str, data: Dataset, protocol: Protocol) -> float:
    learner, rows = make_learner(classifier, data, protocol), np.arange(len(data.y_train))
    return float(_scorer(data, protocol)(learner.fit(rows, data.y_train, Memory(last_step=True))))


def _classifier(name: str, protocol: Protocol) -> tuple[Any, Protocol]:
    """A built-in classifier's name with the protocol that holds its settings, or an estimator."""
    definition = protocol.definition("classifier", name)
    if definition.built_in:
        return one_of("classifier", definition.use, CLASSIFIERS), _with(definition, protocol)
    return resolve_classifier(definition.use, definition.arguments), protocol


def _strategy(method: str, protocol: Protocol) -> Strategy:
    """A method's strategy, made anew, under the name that its errors should use."""
    definition = protocol.definition("method", method)
    if committee := _committee(definition):
        members = check_members(definition.arguments.get("members", MEMBERS))
        own = _with(definition, protocol, "members")
        return called(method, partial(committee, protocol=own, members=members))
    return called(method, resolve(definition.use, definition.arguments))


def _committee(definition: Definition) -> Any:
    """The built-in committee that a method is, however it was named; else None."""
    path = definition.import_path
    use = imported("strategy", path) if path else definition.use
    return next((c for name, c in COMMITTEES.items() if use is c or use == name), None)


def _with(definition: Definition, protocol: Protocol, *others: str) -> Protocol:
    """The protocol with the settings among an entry's arguments, which may also be `others`."""
    for name in definition.arguments:
        one_of(f"argument of {definition.name}", name, [*others, *MODEL_SETTINGS])
    settings = {name: value for name, value in definition.arguments.items() if name not in others}
    return replace(protocol, **settings) if settings else protocol
