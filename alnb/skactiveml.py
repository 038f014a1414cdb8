"""scikit-activeml's pool strategies as strategies of ours.

`alnb.compare` and `alnb.learning_curve` adapt them unasked. Call `adapt` yourself to pass further
arguments to `query`, such as a committee of your own.
"""

import inspect
import warnings
from copy import deepcopy
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import has_fit_parameter

from alnb.classifiers.learners import MAX_DENSE_CELLS, seeded, takes_only_codes
from alnb.learning.pool import Pool, Strategy
from alnb.tables.encoding import as_numbers

COMMITTEE_SIZE = 10

_COULD_NOT_FIT = ".*'base_estimator' could not be fitted"


def adapt(strategy: Any, **query_arguments: Any) -> Strategy:
    """A function of a `Pool` that asks a scikit-activeml pool strategy for the batch.

    The strategy gets all training rows, the labels bought so far, and the classifier under test.
    One that needs a committee gets that classifier if it is a forest or a bagging ensemble, and
    otherwise ten copies, each fitted to a bootstrap sample. The caller's object is not changed.

    Parameters
    ----------
    strategy : a single-annotator pool strategy for classification
    **query_arguments : passed to its `query`, in place of ours where the names meet
    """
    try:
        from skactiveml.base import SingleAnnotatorPoolQueryStrategy
    except ImportError as error:
        raise ValueError(
            "A strategy with a query method needs scikit-activeml. Install alnb[skactiveml]."
        ) from error
    if not isinstance(strategy, SingleAnnotatorPoolQueryStrategy):
        raise ValueError(
            f"{type(strategy).__name__} is not one of scikit-activeml's single-annotator pool "
            "strategies. Take one from skactiveml.pool, or write a function of a Pool."
        )
    return _Adapted(strategy, query_arguments)


class _Adapted:
    def __init__(self, strategy: Any, given: dict[str, Any]) -> None:
        self.strategy, self.given, self.inner = strategy, given, _innermost(strategy)
        self.__name__ = type(strategy).__name__
        wanted = set(inspect.signature(self.inner.query).parameters) - set(given)
        if "reg" in wanted:
            raise ValueError(f"{self.__name__} is for regression. Take a strategy for classes.")
        self.roles = wanted & {"clf", "estimator", "ensemble", "discriminator"}
        self.needs_probabilities = bool(self.roles)

    def __call__(self, pool: Pool) -> np.ndarray:
        batch = self._query(pool, pool.batch_size)
        # Where rows tie or repeat, BatchBALD, Badge and others can name one of them again.
        while len(set(batch)) < len(batch):
            pool.memory.notes[f"{self.__name__} named a row twice, and was asked for another"] += 1
            batch = list(dict.fromkeys(batch))
            others = np.setdiff1d(pool.unlabelled, batch)
            more = self._query(pool, pool.batch_size - len(batch), candidates=others)
            if set(more) & set(batch):
                raise ValueError("it names the same row again. Use batch_size=1.")
            batch += more
        return np.array(batch)

    def _query(self, pool: Pool, size: int, **more: Any) -> list[int]:
        from skactiveml.utils import call_func

        if (key := f"skactiveml {id(self)}") not in pool.memory.kept:
            pool.memory.kept[key] = self._start(pool)
        strategy, X, arguments = pool.memory.kept[key]
        y = np.full(len(X), np.nan)
        y[pool.labelled] = pool.labels
        with warnings.catch_warnings():
            # If the model cannot fit, the library warns and goes on to pick at random.
            one_class = len(set(pool.labels.tolist())) == 1  # the loop has counted this already
            warnings.filterwarnings("ignore" if one_class else "error", _COULD_NOT_FIT)
            try:
                batch = call_func(strategy.query, X=X, y=y, batch_size=size, **arguments | more)
            except (UserWarning, TypeError) as error:
                raise ValueError(str(error).split(" Therefore")[0]) from error
            except UnboundLocalError as error:
                # Repeated rows can leave TypiClust no cluster without a label. It picks at random
                # if that happens within a batch, and in version 1.0 fails if it does at the start.
                if type(self.inner).__name__ != "TypiClust" or "cluster_id" not in str(error):
                    raise
                pool.memory.notes["TypiClust had no cluster left, so it picked at random"] += 1
                batch = pool.rng.choice(more.get("candidates", pool.unlabelled), size, False)
        return np.ravel(batch).tolist()

    def _start(self, pool: Pool) -> tuple[Any, np.ndarray, dict[str, Any]]:
        """A fresh strategy for one run, the features that it sees, and its models."""
        seed, classes = int(pool.rng.integers(2**31)), list(range(pool.n_classes))
        strategy = seeded(self.strategy, seed)
        ours = {"missing_label": np.nan, "classes": classes}
        names = {name: name.rpartition("__")[2] for name in strategy.get_params()}
        strategy.set_params(**{name: ours[end] for name, end in names.items() if end in ours})
        inner = _innermost(strategy)
        is_unseeded = type(inner).__name__ in ("Clue", "DropQuery")  # their clustering gets no seed
        if is_unseeded and "random_state" in inspect.signature(inner.cluster_algo).parameters:
            given = inner.cluster_algo_dict or {}
            inner.cluster_algo_dict = {"random_state": inner.random_state} | given
        X = _dense(pool.X if pool.is_prepared else as_numbers(pool.features))
        models = {role: self._model(role, pool, X, seed) for role in self.roles}
        return strategy, X, models | deepcopy(self.given)

    def _model(self, role: str, pool: Pool, X: np.ndarray, seed: int) -> Any:
        from skactiveml import classifier

        common = {"classes": list(range(pool.n_classes)), "random_state": seed}
        estimator = pool.estimator
        if own := _required_model(self.inner, estimator):
            pool.memory.notes[
                f"{self.__name__} chose rows by a {own.__name__}, as it requires"
            ] += 1
            return own(**common)
        name, features = type(self.inner).__name__, pool.features
        if name == "DropQuery" and (
            pool.is_prepared or sparse.issparse(features)
        ):  # it makes up rows, which have no originals
            features = X
        originals = _Originals(X, features)
        if role == "discriminator":  # it tells labelled rows from unlabelled ones
            member = _Member(estimator, originals, np.arange(2), None)
            return classifier.SklearnClassifier(member, random_state=seed)
        is_ensemble = isinstance(
            estimator, RandomForestClassifier | ExtraTreesClassifier | BaggingClassifier
        )
        is_coded = pool.classes.tolist() == common["classes"] and not takes_only_codes(estimator)
        weighs = has_fit_parameter(estimator, "sample_weight") or not name.endswith("EER")
        is_plain = is_coded and weighs and not originals.positions
        if role == "ensemble" and not is_ensemble:
            seeds = pool.rng.integers(2**31, size=COMMITTEE_SIZE).tolist()
            members = [_Member(estimator, originals, pool.classes, seed) for seed in seeds]
            return [classifier.SklearnClassifier(member, **common) for member in members]
        looks_inside = role == "ensemble" or "Epistemic" in name
        if not (is_plain or looks_inside):
            estimator = _Member(estimator, originals, pool.classes, None)
        return classifier.SklearnClassifier(estimator, **common)


def _innermost(strategy: Any) -> Any:
    """What a wrapper, such as SubSamplingWrapper, holds."""
    return _innermost(strategy.query_strategy) if hasattr(strategy, "query_strategy") else strategy


def _required_model(strategy: Any, estimator: Any) -> Any:
    """The library's own classifier that `strategy` is defined for, if it cannot use ours."""
    from skactiveml import classifier, pool

    if isinstance(strategy, pool.FourDs):
        return classifier.MixtureModelClassifier
    needs_counts = isinstance(strategy, pool.ProbabilisticAL) and strategy.metric is None
    is_epistemic = isinstance(strategy, pool.EpistemicUncertaintySampling)
    if needs_counts or (is_epistemic and not isinstance(estimator, LogisticRegression)):
        return classifier.ParzenWindowClassifier
    return None


def _dense(X: Any) -> np.ndarray:
    if not sparse.issparse(X):
        return X
    if X.shape[0] * X.shape[1] > MAX_DENSE_CELLS:
        raise ValueError(
            f"scikit-activeml takes dense features, and {X.shape} is too large to make dense. "
            "Reduce the columns first, or use a built-in strategy."
        )
    return X.toarray()


class _Originals:
    """Finds the rows of the user's features that rows of the array X stand for."""

    def __init__(self, X: np.ndarray, features: Any) -> None:
        self.features = features
        is_same = isinstance(features, np.ndarray) and np.array_equal(X, features)
        rows: Any = [] if is_same else np.asarray(X, dtype=float)
        self.positions = {row.tobytes(): position for position, row in enumerate(rows)}

    def __call__(self, X: np.ndarray) -> Any:
        if not self.positions:
            return X
        rows = [self.positions.get(row.tobytes()) for row in np.asarray(X, dtype=float)]
        if None in rows:
            raise ValueError(
                "it makes up rows of numbers, which a classifier of the table's own columns cannot "
                "take. Encode the table first, or use a classifier that is not a pipeline."
            )
        return getattr(self.features, "iloc", self.features)[rows]

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Originals":
        return self  # the library copies its model at every step


class _Member(ClassifierMixin, BaseEstimator):
    """Takes arrays and class codes, and fits `estimator` to the user's own rows and labels.

    With a `bootstrap` seed the rows are first resampled within each class, so that none is lost.
    """

    def __init__(
        self, estimator: Any, originals: _Originals, names: np.ndarray, bootstrap: int | None
    ) -> None:
        self.estimator, self.originals = estimator, originals
        self.names, self.bootstrap = names, bootstrap

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: Any = None) -> "_Member":
        rows = np.arange(len(y))
        if self.bootstrap is not None:
            rng = np.random.default_rng([self.bootstrap, len(y)])
            for code in np.unique(y):
                members = np.flatnonzero(y == code)
                rows[members] = rng.choice(members, len(members))
        self.classes_, codes = np.unique(y[rows].astype(int), return_inverse=True)
        is_coded = takes_only_codes(self.estimator)
        self.names_ = np.arange(len(self.classes_)) if is_coded else self.names[self.classes_]
        weighs = sample_weight is not None and has_fit_parameter(self.estimator, "sample_weight")
        weights = {"sample_weight": np.asarray(sample_weight)[rows]} if weighs else {}
        self.fitted_ = clone(self.estimator).fit(
            self.originals(X[rows]), self.names_[codes], **weights
        )
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.fitted_.predict_proba(self.originals(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[np.searchsorted(self.names_, self.fitted_.predict(self.originals(X)))]
