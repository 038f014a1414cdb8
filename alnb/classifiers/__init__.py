"""The paper's four classifiers and the default ones, by name, as the labelling loop's learners."""

from typing import Any

from sklearn.base import BaseEstimator, is_classifier

from alnb.checks import one_of
from alnb.classifiers.forest import ForestLearner
from alnb.classifiers.learners import EstimatorLearner, Learner, usable_labels
from alnb.classifiers.logistic import BalancedLearner, LinearLearner, logistic_learner, standardised
from alnb.classifiers.qda import QDALearner
from alnb.classifiers.svm import svm_learner
from alnb.protocol import Protocol
from alnb.tables.encoding import LINEAR

CLASSIFIERS: dict[str, Any] = {
    "logreg": logistic_learner,
    "qda": QDALearner,
    "rf": ForestLearner,
    "svm": svm_learner,
    "linear": LinearLearner,
    "linear_balanced": BalancedLearner,
}
"""Name -> a function of (X_train, X_eval, n_classes, seed, protocol) that returns a `Learner`."""


def prepare(
    classifier: Any,
    X_train: Any,
    X_eval: Any,
    n_classes: int,
    seed: int,
    protocol: Protocol | None = None,
    classes: Any = None,
    shown: Any = None,
) -> Learner:
    """Prepare a classifier, named or from scikit-learn, on features alone. All runs start here.

    A named classifier takes its settings from `protocol`, by default the paper's, and scales its
    own inputs, by the training rows only. A scikit-learn estimator gets the features as they are,
    and its labels from `classes` (ascending; default: the codes), so that a `class_weight` means
    what it says. `shown` comes from `Features.at` with a table that alnb prepared, which "linear"
    does not scale again.
    """
    if isinstance(classifier, str):
        make = CLASSIFIERS[one_of("classifier", classifier, CLASSIFIERS)]
        is_raw = classifier in LINEAR and shown is None
        features = standardised(X_train, X_eval) if is_raw else (X_train, X_eval)
        learner = make(*features, n_classes, seed, protocol or Protocol())
    elif isinstance(classifier, BaseEstimator) and is_classifier(classifier):
        learner = EstimatorLearner(classifier, X_train, X_eval, n_classes, seed)
        learner.classes = usable_labels(classes, n_classes)
    else:
        raise ValueError(
            f"The classifier must be one of {', '.join(CLASSIFIERS)}, or an instance of a "
            f"scikit-learn classifier such as SVC(); not {classifier!r}."
        )
    learner.X, learner.shown = X_train, shown
    return learner
