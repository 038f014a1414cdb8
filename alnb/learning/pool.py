"""What a strategy may see at one step: never a hidden label, never the test set."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone

from alnb.classifiers.learners import Learner, Memory, Model, copied


class Pool:
    """The argument of every strategy, which returns the positions of the rows to buy.

    Every array and table is the strategy's own copy, made at this step: editing one changes
    nothing for the classifier, for another arm or for the caller.

    Attributes
    ----------
    X : the features of all training rows. A table that alnb prepared comes encoded and
        standardised, whatever the classifier, and `unscaled` is the same before standardising.
    points : the rows as standardised numbers, however they were given: measure distances here.
    labelled, labels : positions, ascending, and their class codes (0 to `n_classes - 1`).
    unlabelled : the positions that can be bought, ascending.
    batch_size : how many to return.
    rng : this arm's own random stream.
    memory : `memory.kept` is a dict that lasts from step to step within one run.
    estimator, features : an unfitted scikit-learn copy of the classifier, and the form of `X`
        that it takes. Fit it to `classes[labels]`, the labels in the form that it takes.

    Examples
    --------
    >>> def least_confident(pool):
    ...     return pool.top(1 - pool.probabilities().max(axis=1))
    """

    def __init__(
        self,
        learner: Learner,
        model: Model,
        known: np.ndarray,
        labels: np.ndarray,
        batch_size: int,
        rng: np.random.Generator,
        memory: Memory,
    ) -> None:
        self.n_classes, self.has_probabilities = learner.n_classes, learner.has_probabilities
        self.labelled, self.labels = known.nonzero()[0], labels.copy()
        self.unlabelled = unlabelled = (~known).nonzero()[0]
        self.batch_size, self.rng, self.memory = batch_size, rng, memory
        self.is_prepared, self.n_tied = learner.shown is not None, 0
        # The model and its learner also reach the evaluation rows, so only narrow doors are kept.
        self._ask: Callable[[str], Any] = lambda what: getattr(model, what)(unlabelled)
        self._read: Callable[[str], Any] = lambda what: getattr(learner, what)

    @cached_property
    def X(self) -> Any:
        return copied(self._read("points" if self.is_prepared else "X"))

    @cached_property
    def unscaled(self) -> Any:
        return copied(self._read("unscaled"))

    @cached_property
    def points(self) -> Any:
        return copied(self._read("points"))

    @cached_property
    def features(self) -> Any:
        return copied(self._read("features"))

    @cached_property
    def classes(self) -> np.ndarray:
        return copied(self._read("classes"))

    @property
    def estimator(self) -> Any:
        return clone(self._read("estimator"))

    def probabilities(self) -> np.ndarray:
        """The current model's class probabilities, of shape (unlabelled, n_classes)."""
        if not self.has_probabilities:
            raise ValueError(
                "The classifier gives no probabilities. Use pool.decision(), or wrap the "
                "classifier in sklearn.calibration.CalibratedClassifierCV."
            )
        return self._ask("probabilities")

    def decision(self) -> np.ndarray:
        """Its decision values: shape (unlabelled,) for two classes, else a column a class."""
        return self._ask("decision")

    def log_odds(self) -> np.ndarray | None:
        """Its log-odds of class 1, or None unless it is a two-class model that has them."""
        return self._ask("log_odds")

    def weigh(self, weights: Any) -> None:
        """Give every training row a weight in this arm's later fits, for importance sampling."""
        weights, n = np.array(weights, dtype=float), len(self.labelled) + len(self.unlabelled)
        if weights.shape != (n,) or not (np.isfinite(weights) & (weights >= 0)).all():
            raise ValueError(f"weigh() takes a weight of 0 or more for each of the {n} rows of X.")
        self.memory.weights = weights

    def top(self, scores: Any, size: int | None = None) -> np.ndarray:
        """The batch, or `size` rows, with the highest `scores`, given one for each unlabelled row.

        Ties break at random. `n_tied` is set to the number of picks that a tie decided.
        """
        scores, size = np.asarray(scores, dtype=float), size or self.batch_size
        if scores.shape != self.unlabelled.shape:
            raise ValueError(
                f"top() takes one score for each of the {len(self.unlabelled)} unlabelled rows, "
                f"not an array of shape {scores.shape}."
            )
        if np.isnan(scores).any():
            raise ValueError("some scores are NaN. Give -inf to a row that should come last.")
        shuffled = self.rng.permutation(len(scores))
        cutoff = np.partition(scores, -size)[-size]
        leaders = shuffled[scores[shuffled] >= cutoff]
        best = leaders[np.argsort(-scores[leaders], kind="stable")[:size]]
        at_cutoff = scores == cutoff
        taken = int(at_cutoff[best].sum())
        self.n_tied = taken if at_cutoff.sum() > taken else 0
        return self.unlabelled[best]


Strategy = Callable[[Pool], Any]
