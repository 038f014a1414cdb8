"""Turn a table with text, dates and gaps into numbers, learning only from training rows."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MaxAbsScaler, OneHotEncoder, StandardScaler

from alnb.classifiers.features import MAX_DENSE_CELLS

MAX_CATEGORIES = 30
"""Of one column; rarer ones share an indicator."""


@dataclass(frozen=True)
class Coded:
    """A table as `numbers` (NaN where missing) and `categories` (integer codes, -1 if missing).

    Coding uses no statistic of the values, so it is done once for all splits.
    """

    numbers: Any
    categories: np.ndarray

    def encode(self, train: Any, test: Any, scale: bool) -> tuple[Any, Any]:
        """The rows at `train` and at `test`, imputed, one-hot encoded and perhaps standardised.

        A gap takes the training rows' median, and a column of its own marks it. A sparse table
        is not centred, so that it stays sparse.
        """
        blocks = []
        if self.numbers.shape[1]:
            parts, is_sparse = (self.numbers[train], self.numbers[test]), self.is_sparse
            if np.isnan(self.numbers.data if is_sparse else self.numbers).any():
                imputer = SimpleImputer(
                    strategy="median", add_indicator=True, keep_empty_features=True
                )
                parts = _applied(imputer, *parts)
            if scale:
                parts = _applied(MaxAbsScaler() if is_sparse else StandardScaler(), *parts)
            blocks.append(parts)
        if self.categories.shape[1]:
            encoder = OneHotEncoder(
                handle_unknown="infrequent_if_exist", max_categories=MAX_CATEGORIES
            )
            blocks.append(_applied(encoder, self.categories[train], self.categories[test]))
            if sum(part.shape[0] * part.shape[1] for part in blocks[-1]) > MAX_DENSE_CELLS:
                X_train, X_test = (
                    sparse.hstack(side, format="csr") for side in zip(*blocks, strict=True)
                )
                return X_train, X_test
            blocks[-1] = blocks[-1][0].toarray(), blocks[-1][1].toarray()
        if len(blocks) == 1:
            return blocks[0]
        return np.hstack([blocks[0][0], blocks[1][0]]), np.hstack([blocks[0][1], blocks[1][1]])

    @property
    def is_sparse(self) -> bool:
        return bool(sparse.issparse(self.numbers))


def _applied(step: Any, train: Any, test: Any) -> tuple[Any, Any]:
    return step.fit_transform(train), step.transform(test)


def code(X: Any) -> Coded:
    """Code an array, DataFrame or sparse matrix of shape (n, p).

    Named columns are taken in order of name, so their order in a file cannot change a result.
    """
    none = np.empty((X.shape[0], 0), dtype=int)
    if sparse.issparse(X):
        return _checked(Coded(sparse.csr_matrix(X, dtype=float), none), None)
    if X.ndim != 2:
        raise ValueError(
            f"X has shape {X.shape}, not (rows, columns). Reshape it; or, for raw text, pass a "
            "scikit-learn pipeline that starts with a vectoriser."
        )
    if isinstance(X, np.ndarray) and X.dtype.kind in "biuf":
        return _checked(Coded(np.asarray(X, dtype=float), none), None)
    numbers, names, categories = [], [], []
    for name, column in sorted(pd.DataFrame(X).items(), key=lambda item: _natural(item[0])):
        if (values := _as_numbers(column)) is not None:
            numbers.append(values)
            names.append(name)
        else:
            texts = column.astype(object).map(str, na_action="ignore")
            levels = sorted(texts.dropna().unique(), key=lambda text: (text.casefold(), text))
            categories.append(pd.Index(levels, dtype=object).get_indexer(texts))
    stacked = (np.column_stack(columns) if columns else none for columns in (numbers, categories))
    return _checked(Coded(*stacked), names)


def _natural(name: object) -> list[Any]:
    """A sort key under which x2 comes before x10."""
    parts = re.split(r"(\d+)", str(name).casefold())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)]


def _as_numbers(column: pd.Series) -> np.ndarray | None:
    """A column of numbers, dates (as days) or durations as floats; None for categories."""
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind in ("datetime64", "datetime", "date"):
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")
        kind = "timedelta"
    if kind in ("timedelta64", "timedelta"):
        return (pd.to_timedelta(column) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
    if kind in ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"):
        return column.to_numpy(float, na_value=np.nan)
    if kind != "categorical" and column.nunique() > MAX_CATEGORIES:  # numbers held as text
        values = pd.to_numeric(column, errors="coerce")
        if values.count() == column.count():
            return values.to_numpy(float, na_value=np.nan)
    return None


def _checked(coded: Coded, names: list[Any] | None) -> Coded:
    values = coded.numbers.tocoo() if coded.is_sparse else None
    infinite = np.isinf(coded.numbers if values is None else values.data)
    if infinite.any():
        position = int(np.nonzero(infinite)[1][0] if values is None else values.col[infinite][0])
        raise ValueError(
            f"Column {names[position] if names else position!r} has an infinite value. "
            "Replace it with a number, or with NaN for a missing value."
        )
    return coded


def as_numbers(X: Any) -> Any:
    """Training features in a form on which distances can be measured: as they are, if they can."""
    if isinstance(X, np.ndarray) and X.dtype.kind in "biuf" and np.isfinite(X).all():
        return X
    coded = code(X)
    has_gaps = np.isnan(coded.numbers.data if coded.is_sparse else coded.numbers).any()
    scale = bool(has_gaps or coded.categories.shape[1])
    return coded.encode(slice(None), slice(1), scale)[0]
