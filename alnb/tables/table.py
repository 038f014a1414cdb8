"""`read_table`, and the account it gives of what it read."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alnb.tables import files
from alnb.tables.columns import Column, reason_to_leave_out
from alnb.tables.layout import TEXT, tabulate
from alnb.tables.options import MAX_CELLS, ReadOptions, check_size
from alnb.tables.spelling import counted, find, key, listed, missing_keys


@dataclass(frozen=True, repr=False)
class Table:
    """A file's labelled rows, ready for `alnb.compare(table.X, table.y)`. Print it for an account.

    Attributes
    ----------
    X : DataFrame of floats, datetimes and text, or a sparse matrix, shape (n_rows, n_features)
    y : Series, shape (n_rows,), named after the label column
    name, source : the file's name, and its format as detected
    n_unlabelled : rows set aside because they have no label
    left_out : column -> the reason why it is not in `X`
    notes : whatever else was passed over or interpreted
    """

    X: Any
    y: pd.Series
    name: str
    source: str
    n_unlabelled: int = 0
    left_out: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def types(self) -> dict[str, str]:
        """Column -> "number", "date" or "category". Empty for a sparse matrix."""
        kinds = {"f": "number", "M": "date", "O": "category"}
        dtypes = self.X.dtypes if isinstance(self.X, pd.DataFrame) else {}
        return {name: kinds[dtype.kind] for name, dtype in dtypes.items()}

    def describe(self) -> list[str]:
        """What was read, a line for each matter."""
        rows, columns = self.X.shape
        classes = [f"{name} ({n:,})" for name, n in self.y.value_counts().sort_index().items()]
        more = f" and {len(classes) - 30:,} more" if len(classes) > 30 else ""
        lines = [
            f"Read {self.name} ({self.source}): "
            f"{counted(rows, 'labelled row')}, {counted(columns, 'feature column')}.",
            f"Classes in {self.y.name!r}: {', '.join(classes[:30])}{more}.",
        ]
        for kind, title in (("number", "Numeric"), ("category", "Categorical"), ("date", "Date")):
            if names := [name for name, found in self.types.items() if found == kind]:
                lines.append(f"{title} columns ({len(names):,}): {listed(names, 8)}.")
        if self.types and (gaps := self.X.isna().sum()).any():
            lines.append(f"Missing cells: {gaps.sum():,}, in {listed([*gaps.index[gaps > 0]])}.")
        if self.n_unlabelled:
            lines.append(f"Set aside: {counted(self.n_unlabelled, 'unlabelled row')}.")
        for reason in dict.fromkeys(self.left_out.values()):
            names = [name for name, why in self.left_out.items() if why == reason]
            lines.append(f"Left out ({reason}): {listed(names, 20)}.")
        return [*lines, *self.notes]

    def __repr__(self) -> str:
        return "\n".join(self.describe())


def read_table(path: str | PathLike[str], label: str | None = None, **options: Any) -> Table:
    """Read a CSV, TSV, Excel, Parquet or LIBSVM file as people save them.

    Parameters
    ----------
    path : the file
    label : the column of classes, in any letter case. A LIBSVM file needs none.
    **options : the fields of `alnb.tables.ReadOptions`, for a file that is ambiguous

    Raises
    ------
    ValueError
        With the line, the value and the mend, where the file can be read in two ways or in none.
    """
    chosen, path = ReadOptions(**options), Path(path).expanduser()
    label = None if label is None else str(label)
    data = files.contents(path)
    if files.is_libsvm(data, path.suffix, label):
        return _from_libsvm(data, path.name, chosen)
    presumed: str | None
    if files.is_parquet(data):
        (frame, left_out), notes = files.read_parquet(data), list[str]()
        source, place, presumed = "Parquet", "row", "."
    else:
        grid = files.read_grid(data, label, chosen)
        (frame, notes), left_out = tabulate(grid, label, chosen.header), {}
        source, place, presumed = grid.source, grid.place, grid.decimal
        del grid
    del data
    check_size(rows=len(frame), cells=frame.size)
    names = list(frame.columns)
    if label is None:
        raise ValueError(f"Name the column of classes with --label: one of {listed(names, 12)}.")
    label = find("column", label, names)
    drop, keep, categorical = (
        [find("column", name, names) for name in given]
        for given in (chosen.drop, chosen.keep, chosen.categorical)
    )

    y = _labels(frame[label], place, chosen, notes)
    if y.empty:
        raise ValueError(f"Column {label!r} has no labels. Name a column of classes with --label.")
    features = frame.loc[y.index, [name for name in names if name not in (label, *drop)]]
    columns = _convert(features, place, presumed, categorical, chosen, notes)
    left_out |= dict.fromkeys(drop, "as asked")
    for name, values in columns.items():
        if name not in (*keep, *categorical) and (reason := reason_to_leave_out(name, values)):
            left_out[name] = reason
    X = pd.DataFrame({name: values for name, values in columns.items() if name not in left_out})
    if X.empty:
        reasons = "".join(
            f" {name!r} is left out ({why})." for name, why in [*left_out.items()][:5]
        )
        raise ValueError(
            f"The table has no feature column beside {label!r}.{reasons} "
            "Add one, or use a column that was left out by naming it in --keep."
        )
    X, y = X.reset_index(drop=True), y.reset_index(drop=True).rename(label)
    return Table(X, y, path.name, source, len(frame) - len(y), left_out, (*dict.fromkeys(notes),))


def _from_libsvm(data: bytes, name: str, options: ReadOptions) -> Table:
    if options != ReadOptions(encoding=options.encoding):
        raise ValueError("A LIBSVM file has no named columns: of the options only --encoding fits.")
    X, y = files.read_libsvm(data, options.encoding)
    labelled = ~np.isnan(y)
    X, labels = X[labelled], _whole_if_possible(pd.Series(y[labelled], name="label"))
    rows, columns = X.shape
    if columns > 1000 or rows * columns > MAX_CELLS:
        return Table(X, labels, name, "LIBSVM, kept sparse", int((~labelled).sum()))
    dense = pd.DataFrame(X.toarray(), columns=[str(i + 1) for i in range(columns)])
    return Table(dense, labels, name, "LIBSVM", int((~labelled).sum()))


def _labels(cells: pd.Series, place: str, options: ReadOptions, notes: list[str]) -> pd.Series:
    """The labels of the rows that have one. 1, 1.0 and +1 are one class, as are yes and Yes."""
    if cells.dtype != TEXT:
        return _whole_if_possible(_without_codes(cells, options).dropna())
    column = Column(cells, place, options)
    markers = [text for text in cells.unique() if text and key(text) in missing_keys(options)]
    if markers:
        notes.append(
            f"A label of {listed(markers)} counts as none; --not-missing makes it a class."
        )
    numerals = column.numerals.values()
    words = set(column.counts) - set(column.numerals)
    is_numeric = not words or (len(numerals) > 1 and words <= {"-", "\u2013", "\u2014"})
    if is_numeric and not any(found.unit for found in numerals):
        labels = _without_codes(column.convert(".", None, "."), options)
        return _whole_if_possible(labels.dropna())
    labels = column.as_categories().dropna()
    notes += column.notes
    return labels


def _whole_if_possible(labels: pd.Series) -> pd.Series:
    is_whole = labels.dtype.kind == "f" and ((labels % 1 == 0) & (labels.abs() < 2**53)).all()
    return labels.astype(int) if is_whole else labels


def _without_codes(values: pd.Series, options: ReadOptions) -> pd.Series:
    """Blank the numbers, such as -999, that the user says stand for a missing value."""
    if values.dtype.kind != "f" or not options.missing:
        return values
    return values.mask(values.isin(pd.to_numeric([*options.missing], errors="coerce")))


def _convert(
    frame: pd.DataFrame,
    place: str,
    presumed: str | None,
    categorical: list[str],
    options: ReadOptions,
    notes: list[str],
) -> dict[str, pd.Series]:
    """Convert every column. One that is ambiguous follows the others, if they agree."""
    texts = {
        name: Column(cells.astype(TEXT).fillna(""), place, options)
        for name, cells in frame.items()
        if cells.dtype == TEXT or name in categorical
    }
    witnesses = [column for name, column in texts.items() if name not in categorical]
    marks = {mark for column in witnesses for mark in column.marks()}
    orders = {order for column in witnesses for order in column.orders()}
    mark, order = (found.pop() if len(found) == 1 else None for found in (marks, orders))
    converted = {}
    for name, values in frame.items():
        if (column := texts.pop(name, None)) is not None:
            as_asked = name in categorical
            values = column.as_categories() if as_asked else column.convert(mark, order, presumed)
            notes += column.notes
        if values.dtype.kind == "f" and (infinite := np.isinf(values)).any():
            raise ValueError(
                f"Column {name!r} is infinite in {place} {infinite.idxmax()}. "
                "Mend the cell or empty it; or name the column in --drop."
            )
        converted[name] = _without_codes(values, options)
    return converted
