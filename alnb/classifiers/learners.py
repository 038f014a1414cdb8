"""What the labelling loop needs from a classifier, and the adapter for scikit-learn's.

A `Learner` is prepared once on the training and evaluation features, without labels. Each call of
`fit` gives a `Model`. Labels are always codes from 0 to `n_classes - 1`.
"""

import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import clone
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler
from sklearn.utils.validation import has_fit_parameter

from alnb.checks import imported, made
from alnb.tables.encoding import MAX_DENSE_CELLS, code

MOST_TRIAL_ROWS = 1000  # in finding out whether a classifier that failed needs more labels

Rows = np.ndarray | None
"""Positions of training rows; None stands for all the evaluation rows."""


class TooFewLabels(ValueError):
    """A classifier failed on the labels so far, and would fit `enough` of them."""

    def __init__(self, message: str, enough: int = 0) -> None:
        super().__init__(message)
        self.enough = enough


@dataclass
class Memory:
    """What one arm remembers between steps."""

    kept: dict[str, Any] = field(default_factory=dict)
    notes: Counter[str] = field(default_factory=Counter)  # fallbacks, and how often each was used
    last_step: bool = False
    weights: np.ndarray | None = None  # of every training row, if the strategy set any


class Model(ABC):
    """A classifier fitted to some labelled rows."""

    learner: "Learner"

    def predict(self, rows: Rows = None) -> np.ndarray:
        """Class codes, of shape (m,)."""
        values = self.decision(rows)
        return (values > 0).astype(int) if values.ndim == 1 else values.argmax(axis=1)

    @abstractmethod
    def probabilities(self, rows: Rows = None) -> np.ndarray:
        """Shape (m, n_classes); a class that has not been seen gets 0."""

    def decision(self, rows: Rows = None) -> np.ndarray:
        """Scores that rise with a class's plausibility: (m,) for two classes, else (m, k)."""
        p = self.probabilities(rows)
        return p[:, 1] - p[:, 0] if p.shape[1] == 2 else p

    def log_odds(self, rows: Rows = None) -> np.ndarray | None:
        """Two-class log-odds of shape (m,), if the model has them more exactly than log(p/q)."""
        return None


class LogitModel(Model):
    """A model that gives each class a logit, from which all else follows."""

    @abstractmethod
    def logits(self, rows: Rows) -> np.ndarray:
        """Log probabilities up to a constant, (m, n_classes); -inf for a class not yet seen."""

    def probabilities(self, rows: Rows = None) -> np.ndarray:
        return softmax(self.logits(rows), axis=1)

    def decision(self, rows: Rows = None) -> np.ndarray:
        return decision_from(self.logits(rows))

    def log_odds(self, rows: Rows = None) -> np.ndarray | None:
        return self.decision(rows) if self.learner.n_classes == 2 else None


def decision_from(logits: np.ndarray) -> np.ndarray:
    """The log-odds of two classes, or else the logits themselves."""
    return without_noise(logits[:, 1] - logits[:, 0]) if logits.shape[1] == 2 else logits


def without_noise(values: np.ndarray) -> np.ndarray:
    """Round, so that identical rows tie whichever way the linear algebra summed their terms."""
    return values.round(9)


class Learner(ABC):
    """A classifier prepared on one training set and one evaluation set.

    Attributes
    ----------
    X, X_eval : the features as given.
    shown : if alnb prepared the table, a function that gives what strategies see in place of `X`:
        the encoded, standardised training rows. Most strategies never ask.
    classes : the label that `estimator` knows each class code by.
    estimator, features : an equivalent scikit-learn estimator, unfitted, and the training features
        in the form that it takes.
    """

    estimator: Any
    features: Any
    shown: Any = None
    has_probabilities = True

    def __init__(self, X_train: Any, X_eval: Any, n_classes: int, seed: int) -> None:
        self.X, self.n_eval, self.n_classes, self.seed = X_train, X_eval.shape[0], n_classes, seed
        self.X_eval, self.classes = X_eval, np.arange(n_classes)

    @cached_property
    def points(self) -> Any:
        """The training rows as standardised numbers, on which distances mean something."""
        return code(self.X).points() if self.shown is None else self.shown()

    @cached_property
    def unscaled(self) -> Any:
        """The training rows as encoded, before they were standardised."""
        return self.X if self.shown is None else self.shown(scale=False)

    def fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        """Fit to the training rows at the ascending positions `rows`."""
        if (labels == labels[0]).all():
            memory.notes["only one class was labelled, so it was predicted everywhere"] += 1
            return _OneClass(self, int(labels[0]))
        if memory.weights is not None:
            return self._fit_weighted(rows, labels, memory.weights[rows])
        return self._fit(rows, labels, memory)

    def _fit_weighted(self, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Model:
        raise ValueError(
            f"The strategy weighs its rows, and {type(self.estimator).__name__} takes no weights. "
            "Use 'linear', 'logreg', or an estimator whose fit has a sample_weight."
        )

    @abstractmethod
    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        """Fit to rows that hold at least two classes."""


@dataclass
class _OneClass(Model):
    learner: Learner
    code: int

    def probabilities(self, rows: Rows = None) -> np.ndarray:
        n = self.learner.n_eval if rows is None else len(rows)
        return np.eye(self.learner.n_classes)[np.full(n, self.code)]


def copied(table: Any) -> Any:
    """A copy of an array, DataFrame or sparse matrix, for code of a user's that may edit it."""
    return table.copy(order="K") if isinstance(table, np.ndarray) else table.copy()


def resolve_classifier(classifier: Any, arguments: Mapping[str, Any] | None = None) -> Any:
    """A built-in's name as it is; else the estimator that an import path, class or function gives.

    `arguments` go to a class or a function, and are set on a copy of an estimator.
    """
    if isinstance(classifier, str) and ":" in classifier:
        classifier = imported("classifier", classifier)
    if isinstance(classifier, type) or (callable(classifier) and not hasattr(classifier, "fit")):
        return made("classifier", classifier, arguments)
    if arguments and not hasattr(classifier, "set_params"):
        raise ValueError(f"The classifier {classifier!r} takes no arguments. Leave them out.")
    return clone(classifier).set_params(**arguments) if arguments else classifier


class EstimatorLearner(Learner):
    """Any scikit-learn classifier or pipeline. The caller's estimator is never changed."""

    def __init__(
        self, estimator: Any, X_train: Any, X_eval: Any, n_classes: int, seed: int
    ) -> None:
        super().__init__(X_train, X_eval, n_classes, seed)
        self.features, self.eval_features = X_train, X_eval
        self.estimator = _quiet(seeded(estimator, seed))
        self.takes_codes = takes_only_codes(self.estimator)
        self.has_probabilities = hasattr(self.estimator, "predict_proba")

    def take(self, rows: Rows) -> Any:
        """A copy of some training rows, by position, or of the evaluation rows."""
        if rows is None:
            return copied(self.eval_features)
        if hasattr(self.features, "iloc"):
            return self.features.iloc[rows].copy()  # asked for every row, pandas gives a view
        return self.features[rows]

    def _configured(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Any:
        """The unfitted estimator for this step."""
        return clone(self.estimator)

    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        estimator = self._configured(rows, labels, memory)
        try:
            return self._fitted(estimator, rows, labels)
        except ValueError as error:
            raise self.explained(error, estimator, labels) from error

    def _fit_weighted(self, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Model:
        if not has_fit_parameter(self.estimator, "sample_weight"):
            return super()._fit_weighted(rows, labels, weights)
        return self._fitted(clone(self.estimator), rows, labels, sample_weight=weights)

    def _fitted(
        self, estimator: Any, rows: np.ndarray, labels: np.ndarray, **more: Any
    ) -> "_EstimatorModel":
        given = (
            np.unique(labels, return_inverse=True)[1] if self.takes_codes else self.classes[labels]
        )
        estimator.fit(self.take(rows), given, **more)
        return _EstimatorModel(self, _one_against_rest(estimator), labels)

    def explained(self, error: ValueError, estimator: Any, labels: np.ndarray) -> ValueError:
        """An estimator's error, with advice if a trial shows that more labels would mend it.

        The trial repeats the known labels over further training rows, so it reads no hidden one.
        """
        counts = np.bincount(labels)
        cause = (
            f"{type(estimator).__name__} failed on {len(labels):,} labels, "
            f"{counts[counts > 0].min():,} of them in the rarest class: "
            f"{' '.join(str(error).split()).rstrip('.')}."
        )
        n, most = len(labels), min(self.features.shape[0], MOST_TRIAL_ROWS)
        while n < most:
            n = min(2 * n, most)
            with suppress(ValueError), warnings.catch_warnings(record=True):  # a trial's own
                warnings.simplefilter("always")
                trial = self._fitted(clone(estimator), np.arange(n), np.resize(labels, n))
                trial.fitted.predict(self.take(None))
                return TooFewLabels(
                    f"{cause} It fits {n:,} rows with the same shares of the classes, so start "
                    f"with more labels: n_initial={n} or so, and more if a class is rare.",
                    n,
                )
        return ValueError(cause)


@dataclass
class _EstimatorModel(Model):
    learner: EstimatorLearner
    fitted: Any
    labels: np.ndarray

    def predict(self, rows: Rows = None) -> np.ndarray:
        return self._codes(self._call("predict", rows))

    def probabilities(self, rows: Rows = None) -> np.ndarray:
        return self._aligned(self._call("predict_proba", rows), 0.0)

    def decision(self, rows: Rows = None) -> np.ndarray:
        if not hasattr(self.fitted, "decision_function"):
            if not self.learner.has_probabilities:
                raise ValueError(
                    f"{type(self.fitted).__name__} gives neither probabilities nor decision "
                    "values. Use another classifier, or the strategy 'qbc' with 'accuracy'."
                )
            return super().decision(rows)
        values = self._call("decision_function", rows)
        if self.learner.n_classes == 2:
            return values
        return self._aligned(np.c_[-values, values] if values.ndim == 1 else values, -np.inf)

    def log_odds(self, rows: Rows = None) -> np.ndarray | None:
        last = self.fitted.steps[-1][1] if hasattr(self.fitted, "steps") else self.fitted
        has_them = getattr(last, "decides_by_log_odds", type(last).__name__ in _DECIDE_BY_LOG_ODDS)
        return self.decision(rows) if has_them and self.learner.n_classes == 2 else None

    def _call(self, method: str, rows: Rows) -> np.ndarray:
        try:
            return getattr(self.fitted, method)(self.learner.take(rows))
        except ValueError as error:  # 15-NN fits 10 rows, and only then fails
            raise self.learner.explained(error, self.fitted, self.labels) from error

    def _aligned(self, columns: np.ndarray, unseen: float) -> np.ndarray:
        aligned = np.full((len(columns), self.learner.n_classes), unseen)
        aligned[:, self._codes(self.fitted.classes_)] = columns
        return aligned

    def _codes(self, labels: np.ndarray) -> np.ndarray:
        if self.learner.takes_codes:
            return np.unique(self.labels)[np.ravel(labels)]
        return np.searchsorted(self.learner.classes, np.ravel(labels))


_DECIDE_BY_LOG_ODDS = {
    "LinearDiscriminantAnalysis",
    "LogisticRegression",
    "LogisticRegressionCV",
    "QuadraticDiscriminantAnalysis",
    "RidgeQDA",
}


def seeded(estimator: Any, seed: int) -> Any:
    """An unfitted copy in which every `random_state` left unset, however nested, is `seed`."""
    copy = clone(estimator)
    for name, value in copy.get_params().items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            copy.set_params(**{name: seed})
        elif hasattr(value, "get_n_splits") and getattr(value, "random_state", seed) is None:
            value.random_state = seed  # shuffled folds, which set_params does not reach
    return copy


def usable_labels(classes: Any, n_classes: int) -> np.ndarray:
    """The `classes` if they are all texts or all whole numbers, and otherwise their codes.

    scikit-learn refuses a label such as 0.5, or 1 beside "a".
    """
    labels = list(range(n_classes) if classes is None else classes)
    are_whole = all(isinstance(c, Real | np.bool_) and float(c).is_integer() for c in labels)
    is_usable = are_whole or all(isinstance(c, str) for c in labels)
    return np.array(labels) if is_usable else np.arange(n_classes)


def _parts_from(library: str, estimator: Any) -> list[Any]:
    """The estimator and those inside it, if their classes are or extend ones of `library`."""
    return [
        part
        for part in (estimator, *estimator.get_params().values())
        if any(base.__module__.partition(".")[0] == library for base in type(part).__mro__)
    ]


def takes_only_codes(estimator: Any) -> bool:
    """Whether the labels of a fit must be 0, 1, 2 and so on with no gap, as XGBoost demands."""
    return bool(_parts_from("xgboost", estimator))


def _quiet(estimator: Any) -> Any:
    """Stop LightGBM printing up to a hundred lines at every fit, unless the user set its level."""
    for part in _parts_from("lightgbm", estimator):
        if not {"verbose", "verbosity"} & set(part.get_params()):
            part.set_params(verbose=-1)
    return estimator


def _one_against_rest(fitted: Any) -> Any:
    """Have an SVM give a decision value for each class, where it would for each pair of classes.

    With three classes the two look alike. Its predictions are the same either way.
    """
    last = fitted
    while last is not None:
        if getattr(last, "decision_function_shape", None) == "ovo":
            last.decision_function_shape = "ovr"
        if hasattr(last, "steps"):
            last = last.steps[-1][1]
        else:  # a search's best, or what a feature selector wraps
            last = getattr(last, "best_estimator_", getattr(last, "estimator_", None))
    return fitted


def numeric(X_train: Any, X_eval: Any) -> tuple[Any, Any]:
    """Both tables as finite floats: arrays, or CSR matrices if they are large and sparse."""
    rows = X_train.shape[0] + X_eval.shape[0]
    keep_sparse = sparse.issparse(X_train) and rows * X_train.shape[1] > MAX_DENSE_CELLS
    return _numeric(X_train, keep_sparse), _numeric(X_eval, keep_sparse)


def _numeric(X: Any, keep_sparse: bool) -> Any:
    mend = "Encode and impute them first, or pass a scikit-learn pipeline that does."
    if keep_sparse:
        X = sparse.csr_matrix(X, dtype=float)
    else:
        try:
            X = np.ascontiguousarray(X.toarray() if sparse.issparse(X) else X, dtype=float)
        except (TypeError, ValueError) as error:
            raise ValueError(f"Some features are not numbers ({error}). {mend}") from error
    if X.ndim != 2 or not X.shape[1]:
        raise ValueError(f"Features must have the shape (rows, columns), not {X.shape}.")
    if not np.isfinite(X.data if keep_sparse else X).all():
        raise ValueError(f"Some features are missing or infinite. {mend}")
    return X


def scaled(X_train: Any, X_eval: Any, unit_range: bool = False) -> tuple[Any, Any]:
    """Both tables standardised, or mapped to [0, 1], by the training rows.

    Large sparse tables are divided by each column's largest magnitude, which keeps them sparse.
    """
    X_train, X_eval = numeric(X_train, X_eval)
    dense_scaler = MinMaxScaler() if unit_range else StandardScaler()
    scaler = MaxAbsScaler() if sparse.issparse(X_train) else dense_scaler
    return scaler.fit_transform(X_train), scaler.transform(X_eval)
