"""Read a user's table as it was saved, and say what was read.

A file becomes rows of cells (`formats`), the rows a header and data (`layout`), and each column
numbers, dates, categories or text (`columns`). A guess that drops a row or changes a value leaves a
note. `screening` then looks for leaks, `splits` draws training and test rows, and `encoding` makes
them numbers.
"""

import re
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from alnb.checks import counted, few, listed
from alnb.tables import formats
from alnb.tables.columns import FEW, Column, is_prose, reason_to_leave_out, serials_as_dates
from alnb.tables.layout import TEXT, Grid
from alnb.tables.options import MAX_CELLS, ReadOptions, check_size, key, missing_keys, tidy

_LIBSVM_LINE = re.compile(rb"[-+]?[\d.]+( +\d+:[-+.\deE]+)+\s")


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
    unused : the cells of the columns in `left_out`, row for row with `X`
    options : what the file was read with
    """

    X: Any
    y: pd.Series
    name: str
    source: str
    n_unlabelled: int = 0
    left_out: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    unused: pd.DataFrame = field(default_factory=pd.DataFrame)
    options: ReadOptions = field(default_factory=ReadOptions)

    @property
    def types(self) -> dict[str, str]:
        """Column -> "number", "date", "category" or "text". Empty for a sparse matrix."""
        kinds = {"f": "number", "M": "date", "O": "category"}
        columns = self.X if isinstance(self.X, pd.DataFrame) else {}
        return {name: "text" if is_prose(c) else kinds[c.dtype.kind] for name, c in columns.items()}

    def describe(self) -> list[str]:
        """What was read, a line for each matter."""
        rows, columns, types = self.y.count(), self.X.shape[1], self.types
        classes = [f"{name} ({n:,})" for name, n in self.y.value_counts().sort_index().items()]
        lines = [
            f"Read {self.name} ({self.source}): "
            f"{counted(rows, 'labelled row')}, {counted(columns, 'feature column')}.",
            f"Classes in {self.y.name!r}: {few(classes, 30)}.",
        ]
        titles = {"number": "Numeric", "category": "Categorical", "date": "Date", "text": "Text"}
        for kind, title in titles.items():
            if names := [name for name, found in types.items() if found == kind]:
                lines.append(f"{title} columns ({len(names):,}): {listed(names, 8)}.")
        if types and (gaps := self.X.isna().sum()).any():
            lines.append(f"Missing cells: {gaps.sum():,}, in {listed([*gaps.index[gaps > 0]])}.")
        if self.n_unlabelled:
            lines.append(f"Set aside: {counted(self.n_unlabelled, 'unlabelled row')}.")
        for reason in dict.fromkeys(self.left_out.values()):
            names = [name for name, why in self.left_out.items() if why == reason]
            lines.append(f"Left out ({reason}): {listed(names, 20)}.")
        return [*lines, *self.notes]

    def __repr__(self) -> str:
        return "\n".join(self.describe())


@dataclass(frozen=True, kw_only=True)
class Cells(Grid):
    """A file's data rows before any value is interpreted. The `label` column is always text."""

    name: str
    label: str
    options: ReadOptions

    def table(self, all_rows: bool = False) -> Table:
        """The labelled rows; or all of `frame`'s, in order, with NaN for a missing label."""
        frame, label, options, notes = self.frame, self.label, self.options, list(self.notes)
        drop, keep, categorical = (
            [self.column(name) for name in given]
            for given in (options.drop, options.keep, options.categorical)
        )
        y = read_labels(frame[label].fillna(""), self.place, options, label in categorical, notes)
        if all_rows:
            y = y.astype(object).reindex(frame.index)
        elif y.empty:
            raise ValueError(f"Column {label!r} has no labels. Name another with --label.")
        rows = frame.loc[y.index] if len(y) < len(frame) else frame
        cells = {name: column for name, column in rows.items() if name not in (label, *drop)}
        columns = self._convert(cells, {*categorical, *self.declared}, notes)
        left_out = dict.fromkeys(self.nested, "not single values") | dict.fromkeys(drop, "as asked")
        for name, values in columns.items():
            if name not in (*keep, *categorical) and (reason := reason_to_leave_out(name, values)):
                left_out[name] = reason
        X = pd.DataFrame({name: values for name, values in columns.items() if name not in left_out})
        if X.empty:
            reasons = [f" {name!r} is left out ({why})." for name, why in left_out.items()]
            raise ValueError(
                f"The table has no feature column beside {label!r}.{''.join(reasons[:5])} "
                "Add one, or use a column that was left out by naming it in --keep."
            )
        X, y = X.reset_index(drop=True), y.reset_index(drop=True).rename(label)
        aside, said = len(frame) - len(y), tuple(dict.fromkeys(notes))
        unused = rows[[name for name in left_out if name in rows]].reset_index(drop=True)
        return Table(X, y, self.name, self.source, aside, left_out, said, unused, options)

    def _convert(
        self, cells: dict[str, pd.Series], categorical: set[str], notes: list[str]
    ) -> dict[str, pd.Series]:
        """Convert every column. One that is ambiguous follows the others, if they agree."""
        texts = {
            name: Column(formats.as_text(column), self.place, self.options)
            for name, column in cells.items()
            if column.dtype == TEXT or name in categorical
        }
        witnesses = [column for name, column in texts.items() if name not in categorical]
        marks = {mark for column in witnesses for mark in column.marks()}
        orders = {order for column in witnesses for order in column.orders()}
        mark, order = (found.pop() if len(found) == 1 else None for found in (marks, orders))
        converted = {}
        for name, values in cells.items():
            if not (column := texts.pop(name, None)):
                values = values if values.dtype.kind == "M" else values.astype(float)
            elif name not in categorical:
                values = column.convert(mark, order, self.decimal)
            elif (values := column.as_categories()).nunique() > FEW:
                values = values.astype("category")  # or it might yet be taken for numbers or prose
            notes += column.notes if column else []
            converted[name] = serials_as_dates(name, _without_codes(values, self.options), notes)
        return converted


def read_table(path: str | PathLike[str], label: str | None = None, **options: Any) -> Table:
    """Read a CSV, TSV, Excel, Parquet, JSON, ARFF or LIBSVM file as people save them.

    One that can be read in two ways or in none raises a ValueError with the line and the mend.

    Parameters
    ----------
    path : the file, which may be compressed
    label : the column of classes, in any letter case. A LIBSVM file needs none.
    **options : the fields of `alnb.tables.options.ReadOptions`, for a file that is ambiguous
    """
    path = Path(path).expanduser()
    has_the_form = not label and _LIBSVM_LINE.match(formats.contents(path)[:100_000])
    if has_the_form or formats.has_suffix(path, "libsvm|svm|svmlight"):
        return _from_libsvm(path, ReadOptions(**options))
    return read_cells(path, label, **options).table()


def read_cells(
    path: str | PathLike[str], label: str | None, may_lack_label: bool = False, **options: Any
) -> Cells:
    """The first step of `read_table`, for a file with named columns: each row as it stands.

    If it `may_lack_label`, and no column has a name like that, an empty one is added at the end.
    """
    path, reading = Path(path).expanduser(), ReadOptions(**options)
    grid = formats.read_grid(path, None if label is None else str(label), reading)
    if grid.nested and grid.frame.empty:
        raise ValueError(f"There are lists or records in {listed(grid.nested)}. Save a flat table.")
    if not len(grid.frame):
        raise ValueError("The table has a header but no rows of data. Save it again with its rows.")
    check_size(rows=len(grid.frame), cells=grid.frame.size)
    if label is None:
        raise ValueError(f"Name the column of classes with --label: {listed([*grid.frame], 12)}.")
    label, names = str(label), [*map(key, grid.frame)]
    is_meant = get_close_matches(key(label), names, cutoff=0.75) or grid.may_garble(label)
    if may_lack_label and not is_meant:
        grid.frame[tidy(label)] = ""
    label = grid.column(label)
    grid.frame[label] = formats.label_text(grid.frame[label], grid.place)
    return Cells(**vars(grid), name=path.name, label=label, options=reading)


def _from_libsvm(path: Path, options: ReadOptions) -> Table:
    if replace(options, encoding=None, unlabelled=(), not_missing=(), keep=()) != ReadOptions():
        raise ValueError(
            "A LIBSVM file takes only the options --encoding, --unlabelled, --not-missing and "
            "--keep."
        )
    (X, given), notes = formats.read_libsvm(path, options.encoding), list[str]()
    y = read_labels(formats.as_text(pd.Series(given, name="label")), "row", options, False, notes)
    X, source = X[y.index], "LIBSVM, kept sparse"
    if X.shape[1] <= 1000 and X.shape[0] * X.shape[1] <= MAX_CELLS:
        X, source = pd.DataFrame(X.toarray()).rename(columns=lambda i: str(i + 1)), "LIBSVM"
    y = y.reset_index(drop=True).rename("label")
    return Table(X, y, path.name, source, len(given) - len(y), notes=(*notes,), options=options)


def read_labels(
    cells: pd.Series, place: str, options: ReadOptions, as_text: bool, notes: list[str]
) -> pd.Series:
    """The labels of the rows that have one. 1, 1.0 and +1 are one class, as are yes and Yes."""
    if markers := [text for text in cells.unique() if text and key(text) in missing_keys(options)]:
        notes.append(f"A label of {listed(markers)} counts as none; see --not-missing.")
    options = replace(options, missing=(*options.missing, *options.unlabelled))
    column = Column(cells, place, options)
    codes = {text for text in column.counts if re.fullmatch("[A-Z]{2,5}", text)}
    is_doubtful = codes - {"TRUE", "FALSE", "YES", "NO"} or (cells == "").any()
    for text in markers if is_doubtful else ():
        if key(text) in {"na", "n/a"} - {*map(key, options.missing)}:
            raise ValueError(
                f"Beside empty labels or abbreviations, the label {text!r} could be a class. Pass "
                f"--not-missing {text} if it is one, or --unlabelled {text} if it stands for none."
            )
    numerals, words = column.numerals.values(), set(column.counts) - set(column.numerals)
    is_numeric = not words or (len(numerals) > 1 and words <= {"-", "\u2013", "\u2014"})
    if as_text or not is_numeric or column.are_grades or any(found.unit for found in numerals):
        labels = column.as_categories().dropna()
    else:
        labels = _without_codes(column.convert(".", None, "."), options).dropna()
        spelt = cells[labels.index[labels % 1 > 0]].drop_duplicates()
        if alike := spelt[labels[spelt.index].duplicated(keep=False)].tolist():
            raise ValueError(
                f"The labels {listed(alike)} are equal as numbers. Spell each class in one way; "
                f"or, if they are different classes, pass --categorical {cells.name!r}."
            )
        if ((labels % 1 == 0) & (labels.abs() < 2**53)).all():
            labels = labels.astype(int)
    notes += column.notes
    return labels


def _without_codes(values: pd.Series, options: ReadOptions) -> pd.Series:
    """Blank the numbers, such as -999, that the user says stand for a missing value."""
    if values.dtype.kind != "f" or not options.missing:
        return values
    return values.mask(values.isin(pd.to_numeric([*options.missing], errors="coerce")))
