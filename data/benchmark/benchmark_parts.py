"""The benchmark's SVM, and its five tables that need no download."""

from runpy import run_path

import numpy as np
from scipy.special import expit
from sklearn.svm import SVC

from alnb.resources import data_folder


class LogisticSVC(SVC):
    """A two-class SVC whose log-odds are the SVM's decision values divided by `scale`.

    They are not calibrated. They keep the SVM's own boundary and its order of doubt, which Platt's
    scaling on a few labels does not, and let every strategy run that asks for probabilities.
    """

    decides_by_log_odds = True  # so margin keeps its order where the probabilities round to 1

    def __init__(self, C: float, gamma: float | str, scale: float) -> None:
        super().__init__(C=C, gamma=gamma)
        self.scale = scale

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return super().decision_function(X) / self.scale

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return expit(np.outer(self.decision_function(X), [-1, 1]))


def shipped(name: str) -> tuple[np.ndarray, np.ndarray]:
    """A table of scikit-learn's or statsmodels', posed as a yes-or-no question."""
    return run_path(str(data_folder() / "real_tables" / "shipped_tables.py"))[name]()
