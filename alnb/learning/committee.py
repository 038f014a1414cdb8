"""A committee of classifiers: by default the paper's (section 4.2)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.neighbors import KDTree, KNeighborsClassifier

from alnb.classifiers import CLASSIFIERS, prepare
from alnb.classifiers.learners import (
    EstimatorLearner,
    Learner,
    Memory,
    Model,
    Rows,
    resolve_classifier,
    scaled,
)
from alnb.learning.pool import Pool
from alnb.protocol import Protocol
from alnb.protocol.definitions import define
from alnb.tables.encoding import as_numbers

MEMBERS = ("logreg", "5-nn", "21-nn", "svm", "rf")
NEIGHBOURS = re.compile(r"([1-9]\d*)-nn")
TREE_MAX_FEATURES = 15  # beyond this, or with few rows, scikit-learn compares all pairs


class _Neighbours(EstimatorLearner):
    """k nearest neighbours, with k capped at the number of rows labelled."""

    def _configured(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Any:
        return KNeighborsClassifier(min(self.estimator.n_neighbors, len(rows)))

    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        narrow = isinstance(self.features, np.ndarray) and self.X.shape[1] <= TREE_MAX_FEATURES
        if narrow and self.estimator.n_neighbors < len(rows) // 2:
            return _Tree(self, KDTree(self.take(rows), leaf_size=self.estimator.leaf_size), labels)
        return super()._fit(rows, labels, memory)


@dataclass
class _Tree(Model):
    """scikit-learn's own search, without the classifier's checks, which take longer than it."""

    learner: _Neighbours
    tree: KDTree
    labels: np.ndarray

    def probabilities(self, rows: Rows = None) -> np.ndarray:
        k = self.learner.estimator.n_neighbors
        nearest = self.tree.query(self.learner.take(rows), k, return_distance=False)
        return np.eye(self.learner.n_classes)[self.labels[nearest]].sum(axis=1) / k


def check_members(members: Any) -> list[Any]:
    """Each member as a built-in's name, or as an estimator that gives probabilities.

    A member is "logreg", "qda", "rf", "svm", or "5-nn" for any number of neighbours; a scikit-learn
    classifier or its import path; or an entry with `use` and `arguments`, as in a study file.
    """
    if not isinstance(members, list | tuple) or len(members) < 2:
        raise ValueError(
            f"members must list two or more classifiers, such as [qda, 5-nn]; not {members!r}."
        )
    entries = (define("member", member) for member in members)
    found = [resolve_classifier(entry.use, entry.arguments) for entry in entries]
    for member in found:
        if isinstance(member, str):
            if member not in CLASSIFIERS and not NEIGHBOURS.fullmatch(member):
                raise ValueError(
                    f"Unknown member {member!r}. Choose from {', '.join(CLASSIFIERS)} and 5-nn "
                    "(with any number), or give a scikit-learn classifier."
                )
        elif not hasattr(member, "predict_proba"):
            raise ValueError(
                f"The member {type(member).__name__} gives no probabilities. Use a classifier "
                "that does, or wrap it in sklearn.calibration.CalibratedClassifierCV."
            )
    return found


def _prepared(member: Any, X: Any, n_classes: int, seed: int, protocol: Protocol | None) -> Learner:
    """A member on the training features. It is never scored, so any row serves as its test set."""
    if isinstance(member, str) and member in CLASSIFIERS:
        return prepare(member, X, X[:1], n_classes, seed, protocol)
    standardised = scaled(X, X[:1])
    if isinstance(member, str):
        neighbours = KNeighborsClassifier(int(member.removesuffix("-nn")))
        return _Neighbours(neighbours, *standardised, n_classes, seed)
    return prepare(member, *standardised, n_classes, seed)


def committee_probabilities(
    pool: Pool, protocol: Protocol | None = None, members: Sequence[Any] = MEMBERS
) -> np.ndarray:
    """Refit the `members` (see `check_members`); shape (members, unlabelled, n_classes)."""
    kept, key = pool.memory.kept, f"committee {members!r}"
    if key not in kept:
        seed, X = int(pool.rng.integers(2**31)), as_numbers(pool.X)
        kept[key] = []
        for position, member in enumerate(found := check_members(members)):
            twins = sum(repr(other) == repr(member) for other in found[:position])
            learner = _prepared(member, X, pool.n_classes, seed + twins, protocol)
            kept[key].append((learner, Memory(notes=pool.memory.notes)))
    models = [learner.fit(pool.labelled, pool.labels, own) for learner, own in kept[key]]
    return np.stack([model.probabilities(pool.unlabelled) for model in models])
