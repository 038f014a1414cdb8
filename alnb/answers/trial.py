"""Run the baseline and every strategy on one split, and on many splits at once."""

import sys
import time
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from multiprocessing import parent_process
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed, parallel_config
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import UndefinedMetricWarning
from threadpoolctl import threadpool_limits
from tqdm.auto import tqdm

from alnb.classifiers import prepare
from alnb.classifiers.forest import MAX_FEATURES, SlowForestWarning
from alnb.classifiers.learners import Learner, Memory, Model
from alnb.learning.curves import Curve, check_strategy, run_arm
from alnb.learning.metrics import check_metric, scorer
from alnb.learning.pool import Strategy
from alnb.learning.strategies import COMMITTEES, called, random
from alnb.tables.encoding import Features
from alnb.tables.splits import Split, draw_split

SPLIT, MODEL, BASELINE, STRATEGY, RESAMPLING = range(5)
WORKER_START = 3.0
"""Seconds that a new process takes to import the libraries."""


def stream(seed: int, *key: int) -> np.random.Generator:
    """The random stream for one purpose. No two keys share any draws."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))


def prepared(
    classifier: Any,
    features: Features,
    train: np.ndarray,
    test: np.ndarray,
    classes: np.ndarray,
    rng: np.random.Generator,
) -> Learner:
    """The classifier, ready to be fitted to some of the rows at `train`."""
    X_train, X_test, shown = features.at(train, test)
    seed = int(rng.integers(2**31))
    return prepare(classifier, X_train, X_test, len(classes), seed, None, classes, shown)


@dataclass(frozen=True)
class Arm:
    """One curve, the rows of each class that it bought, and the labels it had when it first learnt.

    A model has learnt once it gives two test rows different answers; infinity stands for never.
    """

    curve: Curve
    found: np.ndarray
    learns_from: float


Outcome = tuple[list[Arm], Counter[str]]
"""One split's arms, the baseline last, and its fallbacks and warnings with their counts."""


@dataclass(frozen=True)
class Trial:
    """Everything that a worker needs."""

    features: Features
    codes: np.ndarray
    classes: np.ndarray
    groups: np.ndarray | None
    classifier: Any
    strategies: dict[str, Strategy]
    metric: Any
    test_share: float
    n_initial: int
    batch_size: int
    budget: int
    seed: int

    def check(self) -> None:
        """Refuse a classifier that does not suit the strategies or the metric, before any fit."""
        learner = self._prepare(0)[0]
        check_metric(self.metric, learner)
        for strategy in self.strategies.values():
            check_strategy(strategy, learner)
        has_committee = any(x in COMMITTEES.values() for x in self.strategies.values())
        is_wide = learner.X.ndim == 2 and learner.X.shape[1] > MAX_FEATURES
        if (has_committee or self.classifier == "rf") and is_wide:
            warnings.warn(
                f"With more than {MAX_FEATURES} features, 'rf' and the committee "
                "use scikit-learn's forest of 500 trees, which is much slower: up to a second a "
                "step. Larger batches or fewer repeats will shorten the wait.",
                SlowForestWarning,
                stacklevel=3,
            )

    def constant_score(self) -> float:
        """The score of always giving the commonest class, on test rows in the table's shares."""
        split = draw_split(self.codes, self.test_share, 0, stream(self.seed, SPLIT, 0))
        dummy = DummyClassifier(), self.features, split.train, split.test, self.classes
        learner = prepared(*dummy, stream(self.seed, MODEL, 0))
        model = learner.fit(np.arange(len(split.train)), self.codes[split.train], Memory())
        score = scorer(self.metric, self.codes[split.test], len(self.classes), self.classes)
        with warnings.catch_warnings(action="ignore", category=UndefinedMetricWarning):
            return float(score(model))  # the precision of a class that is never given counts as 0

    def run(self, repeat: int) -> Outcome:
        """One split. It depends on the seed and `repeat` alone, and an arm on its name too."""
        # What a user's code prints in a worker must not end up in the output of --json.
        printing = redirect_stdout(sys.stderr) if parent_process() else nullcontext()
        with printing, warnings.catch_warnings(record=True) as caught:
            # A worker's warnings would otherwise be lost, or printed at every step.
            for category in (UserWarning, RuntimeWarning, FutureWarning):
                warnings.simplefilter("always", category)
            learner, split = self._prepare(repeat)
            arms = [
                self._arm(learner, split, called(name, select), repeat, STRATEGY, _key(name))
                for name, select in self.strategies.items()
            ]
            arms.append(self._arm(learner, split, random, repeat, BASELINE))
        notes: Counter[str] = Counter()
        for arm in arms:
            notes.update(arm.curve.notes)
        for warning in caught:
            if (text := str(warning.message)) not in notes:
                first_line = text.strip().partition("\n")[0][:200]
                notes[f"{warning.category.__name__}: {first_line}"] += 1
        return arms, notes

    def _prepare(self, repeat: int) -> tuple[Learner, Split]:
        splitting, fitting = (stream(self.seed, key, repeat) for key in (SPLIT, MODEL))
        split = draw_split(self.codes, self.test_share, self.n_initial, splitting, self.groups)
        rows = split.train, split.test
        return prepared(self.classifier, self.features, *rows, self.classes, fitting), split

    def _arm(self, learner: Learner, split: Split, select: Strategy, repeat: int, *key: int) -> Arm:
        labels, n_classes = self.codes[split.train], len(self.classes)
        score = scorer(self.metric, self.codes[split.test], n_classes, self.classes)
        learnt: list[bool] = []

        def watched(model: Model) -> float:
            learnt.append(learnt[-1:] == [True] or _tells_rows_apart(model))
            return score(model)

        sizes, rng = (self.batch_size, self.budget), stream(self.seed, *key, repeat)
        curve = run_arm(learner, select, labels, watched, split.initial, *sizes, rng)
        found = np.bincount(labels[curve.queried], minlength=n_classes)
        return Arm(curve, found, min(curve.n_labels[learnt], default=np.inf))


def _tells_rows_apart(model: Model) -> bool:
    learner = model.learner
    is_graded = learner.has_probabilities or hasattr(learner.estimator, "decision_function")
    answers = model.decision() if is_graded else model.predict()
    return bool((answers != answers[0]).any())


def _key(name: str) -> int:
    return zlib.crc32(name.encode())


def run_splits(trial: Trial, repeats: int, n_jobs: int, progress: bool | None) -> list[Outcome]:
    """All the splits, in order. Each process uses one thread: more only slow such small fits."""
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
        outcomes = _outcomes(trial, repeats, n_jobs)
        if progress is False:
            return list(outcomes)
        hidden = None if progress is None else False  # None: unless someone is watching
        return list(tqdm(outcomes, "Splits", repeats, leave=False, disable=hidden, unit="split"))


def _outcomes(trial: Trial, repeats: int, n_jobs: int) -> Iterator[Outcome]:
    """With `n_jobs` at -1, workers start only once the splits so far show that they will pay."""
    done, began = 0, time.perf_counter()
    while n_jobs == -1 and done < repeats:
        last = time.perf_counter()
        yield trial.run(done)
        done, now = done + 1, time.perf_counter()
        if now - began > WORKER_START / 2 and (now - last) * (repeats - done) > 2 * WORKER_START:
            break
    if done < repeats:
        workers = min(repeats - done, cpu_count() if n_jobs == -1 else n_jobs)
        tasks = (delayed(trial.run)(repeat) for repeat in range(done, repeats))
        yield from Parallel(workers, return_as="generator", batch_size=1)(tasks)
