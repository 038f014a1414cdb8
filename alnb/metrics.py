"""Scores of a model on the evaluation rows. Higher is always better."""

from collections.abc import Callable

import numpy as np
from sklearn.metrics import f1_score, log_loss, recall_score, roc_auc_score

from alnb.checks import one_of
from alnb.learners import Learner, Model

METRICS = ("accuracy", "balanced_accuracy", "roc_auc", "f1_macro", "neg_log_loss")

Scorer = Callable[[Model], float]


def scorer(metric: str, y: np.ndarray, n_classes: int) -> Scorer:
    """A function that scores a model against the evaluation rows' class codes `y`.

    Averages over classes cover those that occur in `y`; ROC AUC is one class against the rest.
    """
    one_of("metric", metric, METRICS)
    present = np.unique(y)
    if metric == "roc_auc" and len(present) < 2:
        raise ValueError("roc_auc needs two classes among the test rows. Use a larger test set.")

    def roc_auc(model: Model) -> float:
        values = model.decision()
        if values.ndim == 1:
            return roc_auc_score(y, values)
        if model.learner.has_probabilities:
            values = model.probabilities()
        values = np.maximum(values, -1e30)  # a class that has not been seen scores -inf
        return float(np.mean([roc_auc_score(y == code, values[:, code]) for code in present]))

    scorers: dict[str, Scorer] = {
        "accuracy": lambda model: np.count_nonzero(model.predict() == y) / len(y),
        "balanced_accuracy": lambda model: recall_score(
            y, model.predict(), labels=present, average="macro"
        ),
        "f1_macro": lambda model: f1_score(y, model.predict(), labels=present, average="macro"),
        "neg_log_loss": lambda model: -log_loss(y, model.probabilities(), labels=range(n_classes)),
        "roc_auc": roc_auc,
    }
    return scorers[metric]


def check_metric(metric: str, learner: Learner) -> None:
    """Refuse a metric that the classifier cannot be scored by."""
    if metric == "neg_log_loss" and not learner.has_probabilities:
        raise ValueError(
            "neg_log_loss needs probabilities, which this classifier does not give. "
            "Choose another metric, or wrap it in sklearn.calibration.CalibratedClassifierCV."
        )
