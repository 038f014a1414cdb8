"""A model's score with no test set, from rows that were drawn with known chances.

docs/no-test-set.md gives the method, and the study that judged it.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaincinv
from sklearn.linear_model import LogisticRegression

from alnb.checks import one_of
from alnb.classifiers.learners import Learner, Memory
from alnb.stats.estimates import Estimate

DRAWN_SHARE = 0.5  # of each batch; the strategy chooses the rest
EVEN_SHARE = 0.2  # of the chances is spread evenly, in case the model is sure and wrong
FEWEST_DRAWN = 10  # labelled rows, below which nothing is estimated
FOLDS = 10
INFLATION = 1.5  # of the variance, since the folds' models differ from the one that is judged
METRICS = ("accuracy", "balanced_accuracy")
SETTLED_LABELS, SETTLED_SHARE = 50, 0.008  # stop once so many labels change so few predictions


def n_drawn(size: int, offered: int) -> int:
    """How many rows of a batch to draw, after `offered` rows. Batches of 1 get their share too."""
    return int(np.ceil(DRAWN_SHARE * (offered + size)) - np.ceil(DRAWN_SHARE * offered))


def chances_of(probabilities: np.ndarray, size: int, counts: Any = 1) -> np.ndarray:
    """Each row's chance of being among `size` drawn: higher if its two best classes are close."""
    second, best = np.sort(probabilities, axis=1)[:, -2:].T
    even = counts * np.ones(len(best))
    doubt = counts * (best * second / (best + second) ** 2 + 1e-9)
    chances = size * (EVEN_SHARE * even / even.sum() + (1 - EVEN_SHARE) * doubt / doubt.sum())
    while chances.max() > 1:  # what a certain row cannot use goes to the others
        chances = np.minimum(chances, 1)
        unsure = chances < 1
        chances[unsure] *= (size - (~unsure).sum()) / chances[unsure].sum()
    return chances


def draw(
    candidates: np.ndarray,
    size: int,
    rng: np.random.Generator,
    probabilities: np.ndarray | None = None,
    counts: Any = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """Draw `size` of the candidates, and give the chance that each had of being among them.

    Given a model's `probabilities` for them, they have `chances_of` those, and the draw is spread
    evenly over the predicted classes and the degrees of doubt. A candidate that stands for `counts`
    copies has the chances of them all.
    """
    n = len(candidates)
    if size in (0, n) or (probabilities is None and np.all(counts == 1)):
        return rng.choice(candidates, size, replace=False), np.full(size, size / max(n, 1))
    probabilities = np.ones((n, 2)) if probabilities is None else probabilities
    chances = chances_of(probabilities, size, counts)
    order = np.lexsort((rng.random(n), chances, probabilities.argmax(axis=1)))
    drawn = order[np.searchsorted(np.cumsum(chances[order]), rng.random() + np.arange(size))]
    return candidates[drawn], chances[drawn]


class Outlook(NamedTuple):
    """The latest `labels`, their `gain` in accuracy, and the share of predictions `changed`.

    `stop` says whether the predictions have settled, and is None where that cannot be told.
    """

    labels: int
    gain: Estimate
    changed: float
    stop: bool | None


@dataclass
class Evidence:
    """What the labels so far say about the model that is fitted to them.

    Attributes
    ----------
    learner : prepared on all n rows of the table
    rows, labels, rounds : shape (m,); ascending positions, class codes, and when each was offered
    chances : shape (m,); what `draw` gave, and NaN for a row that was not drawn
    counts : shape (n,); how many rows each stands for, if the table holds copies
    learnt : shape (m,); which labels the model is fitted to, if not all. All of them judge it.
    """

    learner: Learner
    rows: np.ndarray
    labels: np.ndarray
    rounds: np.ndarray
    chances: np.ndarray
    counts: Any = None
    learnt: Any = None

    def __post_init__(self) -> None:
        self.counts = np.ones(self.learner.X.shape[0]) if self.counts is None else self.counts
        self.learnt = np.ones(len(self.rows), bool) if self.learnt is None else self.learnt

    def score(self, metric: str = "accuracy") -> Estimate:
        """The model's score on new rows like the table's. NaN until enough rows were drawn."""
        one_of("metric", metric, METRICS)
        if self.weights is None:
            return Estimate()
        is_top = self._one_hot(self.held_out[0])
        hits, likely_hits = self._by_class(is_top)
        if metric == "accuracy":
            return _proportion(hits.sum(), likely_hits.sum(), self._variance(is_top[self.rows]))
        shares, likely = self._by_class(np.ones_like(is_top))
        seen = np.isin(range(len(shares)), self.labels)
        recall, likely_recall = np.minimum(hits[seen] / shares[seen], 1), likely_hits / likely
        # To first order, a row moves its class's recall in inverse proportion to the class's size.
        worth = seen / seen.sum() * (is_top[self.rows] - likely_recall) / likely
        one_row = 1 / (len(is_top) * shares[seen] * seen.sum())  # no recall is known more finely
        variance = self._variance(worth) + one_row @ one_row
        value, low, high = _proportion(recall.mean(), likely_recall[seen].mean(), variance)
        # A class with no label is never predicted; but then the table may lack it.
        return Estimate(value * float(seen.mean()), low * float(seen.mean()), high)

    def shares(self) -> list[Estimate]:
        """Each class's share of the table, by class code."""
        if self.weights is None:
            return [Estimate()] * self.learner.n_classes
        shares, likely = self._by_class(np.ones_like(self.calibrated))
        variances = map(self._variance, np.eye(len(shares)))
        return list(map(_proportion, shares / shares.sum(), likely, variances))

    def outlook(self, labels: int = 100) -> Outlook | None:
        """What the last rounds, of about so many labels, added. None if it is too early to say."""
        if self.weights is None or len(np.unique(self.rounds[self.learnt])) < 2:
            return None
        earlier, added, changed = self._before(labels)
        gain = self.score().value - earlier.score().value
        now, then = (self._one_hot(one.held_out[0][self.rows]) for one in (self, earlier))
        margin = 1.96 * self._variance(now - then) ** 0.5
        _, latest, moved = self._before(SETTLED_LABELS)
        # A class that is predicted more rarely than the threshold could change wholly, unnoticed.
        rarest = np.average(self._one_hot(self.fitted[0]), axis=0, weights=self.counts).min()
        stop = (
            moved <= SETTLED_SHARE if latest >= SETTLED_LABELS and rarest > SETTLED_SHARE else None
        )
        return Outlook(added, Estimate(gain, gain - margin, gain + margin), changed, stop)

    @cached_property
    def weights(self) -> np.ndarray | None:
        """The share of the table that each labelled row stands for; None with too few drawn.

        In any one round, a drawn row stands for 1 / chance rows, and one that was chosen or known
        by then for itself. The rounds are averaged by how many rows each drew.
        """
        drawn, weights = ~np.isnan(self.chances), np.zeros(len(self.rows))
        if drawn.sum() < FEWEST_DRAWN:
            return None
        for number, n in zip(*np.unique(self.rounds[drawn], return_counts=True), strict=True):
            own = drawn & (self.rounds == number)
            weights += n * np.where(own, 1 / self.chances, self.rounds <= number)
        weights *= self.counts[self.rows]
        return weights / weights.sum()

    @cached_property
    def fitted(self) -> tuple[np.ndarray, np.ndarray]:
        """The model's class and probabilities for every row."""
        return self._answers(self.learnt, np.arange(self.learner.X.shape[0]))

    @cached_property
    def held_out(self) -> tuple[np.ndarray, np.ndarray]:
        """The same, but cross-validated for the rows that it learnt from."""
        predicted, probabilities = (answers.copy() for answers in self.fitted)
        folds = np.lexsort((self.rounds, self.labels, ~self.learnt)).argsort() % FOLDS
        for fold in np.unique(folds[self.learnt]):
            out = self.rows[self.learnt & (folds == fold)]
            predicted[out], probabilities[out] = self._answers(self.learnt & (folds != fold), out)
        return predicted, probabilities

    @cached_property
    def calibrated(self) -> np.ndarray:
        """Every row's chance of each class, going by how often the model is right when so sure."""
        predicted, probabilities = self.held_out
        is_top = self._one_hot(predicted) > 0
        others = np.where(is_top, 0, probabilities + 1e-6)
        rivals = np.c_[others.max(axis=1), others.sum(axis=1)]
        sureness = np.c_[np.log((probabilities[is_top, None] + 0.01) / (rivals + 0.01)), is_top / 2]
        # Half a row of each outcome is added, so that a model with no mistake yet can be fitted.
        known = np.vstack([sureness[self.rows], *[sureness[self.rows].mean(axis=0)] * 2])
        was_right = np.r_[predicted[self.rows] == self.labels, True, False]
        fit = LogisticRegression(solver="newton-cholesky")
        fit.fit(known, was_right, np.r_[np.ones(len(self.rows)), 0.5, 0.5])
        right = fit.predict_proba(sureness)[:, 1:].clip(1e-6, 1 - 1e-6)
        return np.where(is_top, right, (1 - right) * others / rivals[:, 1:])

    def _before(self, labels: int) -> tuple["Evidence", int, float]:
        """The model some whole rounds ago, the labels since, and the predictions' share changed."""
        rounds = np.sort(self.rounds[self.learnt])
        start = rounds[rounds > rounds[0]][-labels:][0]
        earlier = replace(self, learnt=self.learnt & (self.rounds < start))
        changed = np.average(self.fitted[0] != earlier.fitted[0], weights=self.counts)
        return earlier, int((rounds >= start).sum()), float(changed)

    def _one_hot(self, codes: np.ndarray) -> np.ndarray:
        return np.eye(self.learner.n_classes)[codes]

    def _answers(self, known: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The class and probabilities of `rows`, from the `known` labels."""
        if not known.any():
            k = self.learner.n_classes
            return np.zeros(len(rows), int), np.full((len(rows), k), 1 / k)
        model = self.learner.fit(self.rows[known], self.labels[known], Memory())
        codes, has_any = model.predict(rows), self.learner.has_probabilities
        return codes, model.probabilities(rows) if has_any else self._one_hot(codes)

    def _by_class(self, counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The share of the rows that are of a class and `counted[row, class]`, for each class.

        The second result is what the calibration expects. The first corrects that by its weighted
        errors on the labelled rows, and is at least the share that was seen.
        """
        expected, found = counted * self.calibrated, counted[self.rows] * self._one_hot(self.labels)
        likely = np.average(expected, axis=0, weights=self.counts)
        correction = np.average(found - expected[self.rows], axis=0, weights=self.weights)
        seen = self.counts[self.rows] @ found / self.counts.sum()
        return np.maximum(likely + correction, seen), likely

    def _variance(self, worth: np.ndarray) -> float:
        """Of a corrected mean, given what each labelled row would be `worth` in each class.

        The errors that were seen can miss a rare and heavy one, and those that the calibration
        expects can be wrong, so both count. The table is itself a sample of new rows.
        """
        assert self.weights is not None
        chances, weights = self.calibrated[self.rows], self.weights
        expected = (worth * chances).sum(axis=1)
        errors = (worth - expected[:, None]) ** 2 * (self._one_hot(self.labels) + chances) / 2
        table = weights @ (expected - weights @ expected) ** 2 / len(self.calibrated)
        return float(INFLATION * weights**2 @ errors.sum(axis=1) + table)


def _proportion(value: float, likely: float, variance: float) -> Estimate:
    """Clopper and Pearson's interval, for as many rows as would give this variance."""
    value, n = min(value, 1.0), likely * (1 - likely) / variance
    low = betaincinv(n * value, n * (1 - value) + 1, 0.025) if value > 0 else 0
    high = betaincinv(n * value + 1, n * (1 - value), 0.975) if value < 1 else 1
    return Estimate(float(value), float(low), float(high))
