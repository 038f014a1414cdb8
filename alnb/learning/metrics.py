"""Scores of a model on the evaluation rows. Higher is always better."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from alnb.checks import imported, one_of
from alnb.classifiers.learners import Learner, Model, copied, usable_labels

METRICS = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "roc_auc": "ROC AUC",
    "average_precision": "average precision",
    "f1_macro": "macro F1",
    "neg_log_loss": "negative log loss",
}
"""Those that alnb computes itself, with their names in words. scikit-learn's work too."""

_OF_ONE_CLASS = ("f1", "jaccard", "precision", "recall")
_NEED_PROBABILITIES = ("neg_log_loss", "neg_brier_score", "roc_auc_ov", "d2_log_loss", "d2_brier")

Scorer = Callable[[Model], float]


def resolve_metric(metric: Any) -> Any:
    """A metric's name, or a scorer: an object, or what `"module:attribute"` names. Else raise."""
    if isinstance(metric, str) and ":" in metric:
        metric = imported("metric", metric)
    if not callable(metric):
        return one_of("metric", metric, [*METRICS, *metrics.get_scorer_names()], shown=len(METRICS))
    try:
        inspect.signature(metric).bind("estimator", "X", "y")
    except TypeError as error:
        raise ValueError(
            f"The metric {metric_name(metric)!r} is not a scorer, which takes (estimator, X, y). "
            "Wrap a function of (y_true, y_pred) in sklearn.metrics.make_scorer."
        ) from error
    return metric


def metric_name(metric: Any) -> str:
    """A metric in words, for a sentence or an axis."""
    if isinstance(metric, str):
        return METRICS.get(metric, metric)
    if wrapped := re.match(r"make_scorer\((\w+)", text := repr(metric)):
        return ("negative " if "greater_is_better=False" in text else "") + wrapped[1]
    return getattr(metric, "__name__", type(metric).__name__)


def positive_class(metric: Any, y: np.ndarray, classes: Any) -> Any:
    """The one of two `classes` whose rows a named metric looks for; None if it favours neither.

    Average precision looks for the class that is rarer among the codes `y`. Precision, recall, F1
    and Jaccard look for the label 1, as in scikit-learn, and without one for the rarer class too.
    """
    labels = np.asarray(classes).tolist()
    if len(labels) != 2 or metric not in ("average_precision", *_OF_ONE_CLASS):
        return None
    if metric != "average_precision" and 1 in labels:
        return labels[labels.index(1)]
    return labels[int(np.mean(y) <= 0.5)]


def scorer(metric: Any, y: np.ndarray, n_classes: int, classes: Any = None) -> Scorer:
    """A function that scores a model against the evaluation rows' class codes `y`.

    Averages over classes cover those that occur in `y`. With more than two, ROC AUC and average
    precision set each against the rest. A scikit-learn scorer sees the labels in `classes`.
    """
    metric, (present, sizes) = resolve_metric(metric), np.unique(y, return_counts=True)
    if not isinstance(metric, str) or metric not in METRICS:
        return _library_scorer(metric, y, usable_labels(classes, n_classes))
    if metric in ("roc_auc", "average_precision") and len(present) < 2:
        raise ValueError(f"{metric} needs two classes among the test rows. Use a larger test set.")

    def ranking(model: Model, area: Callable[..., float], positive: int) -> float:
        values = model.decision()
        if values.ndim == 1:
            return area(y == positive, values if positive else -values)
        if model.learner.has_probabilities:
            values = model.probabilities()
        return float(np.mean([area(y == code, _finite(values[:, code])) for code in present]))

    macro = {"labels": present, "average": "macro"}
    rarer = positive_class("average_precision", y, [0, 1])
    scorers: dict[str, Scorer] = {
        "accuracy": lambda model: np.count_nonzero(model.predict() == y) / len(y),
        "balanced_accuracy": lambda model: float(
            np.mean(np.bincount(y, model.predict() == y)[present] / sizes)
        ),
        "f1_macro": lambda model: metrics.f1_score(y, model.predict(), **macro),
        "neg_log_loss": lambda model: (
            -metrics.log_loss(y, model.probabilities(), labels=range(n_classes))
        ),
        "roc_auc": lambda model: ranking(model, metrics.roc_auc_score, 1),
        "average_precision": lambda model: ranking(model, metrics.average_precision_score, rarer),
    }
    return scorers[metric]


def check_metric(metric: Any, learner: Learner) -> None:
    """Refuse a metric that the classifier cannot be scored by."""
    if str(metric).startswith(_NEED_PROBABILITIES) and not learner.has_probabilities:
        raise ValueError(
            f"{metric} needs probabilities, which this classifier does not give. "
            "Choose another metric, or wrap it in sklearn.calibration.CalibratedClassifierCV."
        )


def _finite(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, -1e30)  # a class that has not been seen scores -inf


def _library_scorer(metric: Any, y: np.ndarray, classes: np.ndarray) -> Scorer:
    name, function = metric_name(metric), metrics.get_scorer(metric)
    if metric in _OF_ONE_CLASS:
        if len(classes) > 2:
            raise ValueError(
                f"{metric} is for two classes, not {len(classes)}. Use {metric}_macro."
            )
        positive, of_labels = (
            positive_class(metric, y, classes),
            getattr(metrics, f"{metric}_score"),
        )
        function = metrics.make_scorer(of_labels, pos_label=positive, zero_division=0)

    def score(model: Model) -> float:
        X = copied(model.learner.X_eval)
        try:
            value = float(function(_AsEstimator(model, X, classes.copy()), X, classes[y]))
        except (AttributeError, TypeError, ValueError) as error:
            raise ValueError(f"The metric {name!r} failed: {error}") from error
        if not np.isfinite(value):
            raise ValueError(
                f"The metric {name!r} gave {value}. Choose one that is always defined."
            )
        return value

    return score


class _AsEstimator(ClassifierMixin, BaseEstimator):
    """A model as a scorer expects one. It answers only for `X`, the evaluation rows."""

    def __init__(self, model: Model, X: Any, classes: np.ndarray) -> None:
        self.model, self.X, self.classes = model, X, classes
        self.classes_ = classes

    def _for(self, X: Any) -> Model:
        if X is not self.X:
            raise ValueError("a scorer must predict X as it was given. Select from the answers.")
        return self.model

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self._for(X).predict()]

    @available_if(lambda self: self.model.learner.has_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        return self._for(X).probabilities()

    def decision_function(self, X: Any) -> np.ndarray:
        return _finite(self._for(X).decision())
