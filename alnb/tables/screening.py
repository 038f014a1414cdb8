"""The care that every table gets before it is split, be it a file, a DataFrame or an array.

It looks for what lets a model score well and learn nothing: copies, identifiers, disguised labels.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import entr

from alnb.checks import counted, listed
from alnb.tables import Table
from alnb.tables.columns import FEW, reason_to_leave_out
from alnb.tables.options import MISSING, find, key
from alnb.tables.splits import all_rows, check_aligned, class_codes

_NO_LABEL = re.compile(r"(un|(not|no|to)[\W_]*(be|yet)?[\W_]*)label(l?ed)?|to[\W_]?do|tbd|\?+")
_DOUBTFUL = MISSING | {"-", "--", "none", "missing", "unknown", "pending", "unsure", "not sure"}
_DOUBTFUL |= {"skip", "skipped", "unassigned", "unclassified", "unreviewed", "unannotated"}
_WHO = r"patient|subject|participant|person|customer|client|user|student|speaker|author|household"
_ID = r"id|uuid|guid"
_PERSON = re.compile(rf"(?i)({_WHO})[\W_]*({_ID}|no\.?|nr\.?|num|number|code|name)")
_OWNER = re.compile(rf"(?i:{_WHO}|(.*[\W_])?({_ID})|id[\W_].*)|.*[a-z](Id|ID)")


@dataclass(frozen=True)
class Screened:
    """A table's labelled rows, fit to be split.

    Attributes
    ----------
    X, y, codes, classes : the features, the labels, and each label as a position in `classes`
    groups : a code for each row, equal for rows that stay together; None if all are independent
    n_unlabelled : rows that were set aside
    notes, doubts : what was done, and reasons to distrust a score
    """

    X: Any
    y: pd.Series
    codes: np.ndarray
    classes: np.ndarray
    groups: np.ndarray | None
    n_unlabelled: int
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def as_list(names: Any) -> list[Any]:
    return list(names) if pd.api.types.is_list_like(names) else [names]


def placeholders(y: pd.Series, keep: Collection[Any] = ()) -> np.ndarray:
    """Which labels say "not labelled". One that may or may not, beside two classes, is refused."""
    kept = {key(str(label)).removesuffix(".0") for label in keep}
    names = {label: key(str(label)).removesuffix(".0") for label in y.unique().tolist()}
    marks = [x for x, name in names.items() if _NO_LABEL.fullmatch(name) and name not in kept]
    rest = {name for label, name in names.items() if label not in marks}
    negative = [name for name in rest if re.fullmatch(r"-\d+", name)]
    for name in sorted(rest - kept) if len(rest) > 2 else ():
        is_code = re.fullmatch(r"-9+|99+", name) and str(int(name) - 1) not in rest
        if name in _DOUBTFUL or is_code or negative == [name]:
            raise ValueError(
                f"The label {name!r} may be a class, or may mean that a row has no label. If it "
                f"is a class, pass --not-missing={name!r} (in Python, keep={name!r}); if not, "
                f"--unlabelled={name!r} (in Python, make those labels None)."
            )
    return y.isin(marks).to_numpy()


def screen(
    X: Any,
    y: Any = None,
    groups: Any = None,
    keep: Any = (),
    as_is: bool = False,
    for_pipeline: bool = False,
) -> Screened:
    """Set aside unlabelled rows, leave out identifiers, and find the rows that belong together.

    The arguments are those of `compare`. A pipeline may ask for any column by its name or place,
    so `for_pipeline` blanks an identifier instead of removing it, and leaves text to the pipeline.
    """
    keep = as_list(keep)
    table, unused = None, pd.DataFrame()
    if isinstance(X, Table):
        table, X, y, unused = X, X.X, X.y, X.unused
        wanted = set(map(key, table.options.keep))
        keep += [*table.options.not_missing, *(x for x in table.types if key(x) in wanted)]
    X, y, known = all_rows(X, y)
    X, owners = _owners(X, unused, groups)
    if not as_is and (is_mark := placeholders(y, keep)).any():
        y, known = y[~is_mark].infer_objects(), known[~is_mark]
    if n_unlabelled := X.shape[0] - len(known):
        X = getattr(X, "iloc", X)[known]
    rows = Screened(X, y, *class_codes(y), None, n_unlabelled)
    if owners is not None:
        owners = owners.iloc[known]
        if gaps := _tidied(owners).isna().sum():
            raise ValueError(f"The group is missing in {counted(gaps, 'row')}. Fill it in.")
    if as_is:
        return rows if owners is None else _grouped(rows, [owners], None)
    if not table:  # whose reader has merged them
        _check_spellings(rows.classes, keep)
    left_out = table.left_out if table else identifiers(X, keep)
    columns = [*columns_of(X).items(), *unused.reindex(known).items()]
    ids = _ids([c for name, c in columns if name not in keep], left_out, rows.codes, owners)
    left_out = left_out | {column.name: "identifier-like" for column in ids}
    rows = _without_identifiers(rows, left_out, for_pipeline and not table)
    rows = _with_copies(rows, ids if owners is None else [owners])
    return replace(rows, doubts=check_columns(rows.X, rows.codes, keep, rows.groups))


def _check_spellings(classes: np.ndarray, keep: list[Any]) -> None:
    first: dict[str, Any] = {}
    for name in (name for name in classes.tolist() if name not in keep):
        if (other := first.setdefault(key(str(name)), name)) != name:
            raise ValueError(
                f"The labels {other!r} and {name!r} are spelt alike. If they are one class, give "
                f"them one spelling; if two, pass keep={name!r}."
            )


def _owners(X: Any, unused: pd.DataFrame, groups: Any) -> tuple[Any, pd.Series | None]:
    """The features without the column that `groups` names, and each row's group."""
    if groups is None:
        return X, None
    if pd.api.types.is_list_like(groups):
        if np.shape(groups) != X.shape[:1]:
            raise ValueError(
                f"groups has shape {np.shape(groups)}, and X has {X.shape[0]:,} rows. Give one "
                "value a row, or the name of one column."
            )
        check_aligned(X, groups, "groups")
        return X, pd.Series(np.asarray(groups, dtype=object), name=getattr(groups, "name", None))
    frame = columns_of(X)
    names = {str(name): name for name in (*frame, *unused)}
    name = names[find("column", str(groups), list(names))]
    return (X, unused[name]) if name in unused else (without(X, [name]), frame[name])


def _ids(
    columns: list[pd.Series], left_out: dict[Any, str], codes: np.ndarray, owners: pd.Series | None
) -> list[pd.Series]:
    """The columns that say who a row belongs to. One that may as well be a feature is refused."""
    found = []
    for column in columns:
        is_rare = left_out.get(column.name, "").startswith("identifier")
        if not (names_owner(column) or (is_rare and settles(column, codes))):
            continue
        if owners is not None:  # the user has said who; another column may say the same
            if owners.groupby(levels(column)).nunique().max() == 1:
                found.append(column)
        elif column.name in left_out or settles(column, codes):
            found.append(column)
        else:
            raise ValueError(
                f"Column {column.name!r} looks like an identifier, and its values repeat. "
                f"{ways_on(column.name)}"
            )
    return found


def _without_identifiers(rows: Screened, left_out: dict[Any, str], blank: bool) -> Screened:
    frame = columns_of(rows.X)
    names = [x for x in left_out if x in frame and (not blank or left_out[x] == "identifier-like")]
    notes = [f"Column {x!r} was left out ({left_out[x]}); see --keep, or keep=." for x in names]
    return replace(rows, X=without(rows.X, names, blank), notes=notes)


def _with_copies(rows: Screened, owners: list[pd.Series]) -> Screened:
    """Group the rows by their owners, and with their copies unless those are coincidences.

    They are if the columns take few values, or if they would chain most owners into one group.
    """
    same = copies(rows.X)
    if not (n_copies := len(same) - same.max() - 1):
        return _grouped(rows, owners, None)
    joined = _grouped(rows, owners, same)
    is_chained = owners and pd.Series(joined.groups).value_counts().max() > len(same) / 2
    if not (is_chained or must_repeat(rows.X)):
        return joined
    note = f"Equal rows are so common that the {n_copies:,} repeats count as different cases."
    note += " If they are not, name the cases with --group." * (not owners)
    return _grouped(replace(rows, notes=[*rows.notes, note]), owners, None)


def without(X: Any, names: list[Any], blank: bool = False) -> Any:
    """The features without these columns; or, to `blank` them, with one value throughout each."""
    if not names:
        return X
    is_out, cells = columns_of(X).columns.isin(names), getattr(X, "iloc", X)
    if is_out.all():
        raise ValueError(
            f"X has no feature column beside {listed(names)}, which would be left out. Add one, "
            f"or pass --keep {names[0]!r} (in Python, keep={names[0]!r})."
        )
    if not blank and not isinstance(X, np.ndarray):  # whose columns are known by their places
        return cells[:, np.flatnonzero(~is_out)]
    blanked = X.copy()
    for position in np.flatnonzero(is_out):
        getattr(blanked, "iloc", blanked)[:, position] = cells[0, position]
    return blanked


def _tidied(owners: pd.Series) -> pd.Series:
    """Under which "P7" and "p7 " are one patient, and a blank is none."""
    return owners.astype(object).map(lambda x: key(str(x)) or None, na_action="ignore")


def _grouped(rows: Screened, owners: list[pd.Series], same: np.ndarray | None) -> Screened:
    """Join the rows that share an owner or are copies, directly or through other rows."""
    n, links, said = len(rows.codes), [], []
    for column in owners:
        codes = levels(_tidied(column))
        links.append(np.where(codes > 0, codes, n + np.arange(n)))
        said.append("the rows of one " + ("group" if column.name is None else repr(column.name)))
    if same is not None:
        links.append(same)
        said.append(f"the copies of a row ({n - same.max() - 1:,} in all)")
    if not links:
        return rows
    firsts = [pd.Series(range(n)).groupby(codes).transform("first") for codes in links]
    edges = np.tile(np.arange(n), len(links)), np.concatenate(firsts)
    count, groups = connected_components(coo_array((np.ones(len(edges[0])), edges), (n, n)), False)
    note = f"Each split keeps {' and '.join(said)} on one side."
    return replace(rows, groups=groups if count < n else None, notes=[*rows.notes, note])


def columns_of(X: Any) -> pd.DataFrame:
    """Any features as a frame. A wide sparse matrix becomes one column that tells rows apart."""
    if sparse.issparse(X):
        is_narrow = X.shape[1] <= 200
        X = X.toarray() if is_narrow else X @ np.random.default_rng(0).normal(size=X.shape[1])
    return pd.DataFrame(X.reshape(len(X), -1) if isinstance(X, np.ndarray) else X)


def levels(column: pd.Series) -> np.ndarray:
    """A code for each value, and 0 for a gap."""
    plain = column.map(str, na_action="ignore") if column.dtype == object else column
    return pd.factorize(plain)[0] + 1


def copies(X: Any) -> np.ndarray:
    """A code for each row, the same for rows whose features are equal."""
    return pd.factorize(pd.util.hash_pandas_object(columns_of(X), index=False, categorize=False))[0]


def must_repeat(X: Any) -> bool:
    """Whether the columns allow fewer combinations than there are rows, so that cases coincide."""
    counts = [np.bincount(levels(column)) for _, column in columns_of(X).items()]
    is_coarse = max(map(np.count_nonzero, counts)) <= 3 * FEW
    return bool(is_coarse and sum(map(_entropy, counts)) < np.log(X.shape[0]))


def _entropy(counts: np.ndarray) -> float:
    return float(entr(counts / counts.sum()).sum())


def identifiers(X: Any, keep: Collection[Any] = ()) -> dict[Any, str]:
    """The columns of a DataFrame or an array that a file would lose, each with the reason."""
    found = {}
    for name, column in () if sparse.issparse(X) or X.ndim != 2 else pd.DataFrame(X).items():
        is_text = column.dtype != "category" and pd.api.types.infer_dtype(column) == "string"
        if name in keep or not (is_text or column.dtype.kind in "iuf"):
            continue
        numbers = _numbers(column)
        is_numeric = not is_text or np.isfinite(numbers).sum() >= 0.9 * column.count()
        values = pd.Series(numbers) if is_numeric else column.astype(object)
        if reason := reason_to_leave_out(str(name), values):
            found[name] = reason
    return found


def _numbers(column: pd.Series) -> np.ndarray:
    """The finite numbers or dates of a column as floats, and NaN for anything else."""
    if column.dtype.kind not in "biuf":
        column = pd.to_numeric(column, errors="coerce").where(column.notna())
    values = column.to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def names_owner(column: pd.Series) -> bool:
    """Whether a column is called as one that says who a row belongs to, and its values repeat."""
    is_person = _PERSON.fullmatch(str(column.name))
    if not (is_person or _OWNER.fullmatch(str(column.name))):
        return False
    return (2 if is_person else FEW) < levels(column.dropna()).max(initial=0) < column.count()


def settles(column: pd.Series, codes: np.ndarray, groups: np.ndarray | None = None) -> bool:
    """Whether rows that share a value share their class, beyond chance. A group counts once."""
    values, n_classes = levels(column), codes.max() + 1
    cells = values * n_classes + codes
    if groups is not None:
        cells = pd.unique(cells * len(codes) + groups) // len(codes)
    counts = np.bincount(cells, minlength=(values.max() + 1) * n_classes).reshape(-1, n_classes)
    shared, sizes = counts[counts.sum(axis=1) > 1], counts.sum(axis=0)
    outvoted = np.where(2 * shared > shared.sum(axis=1, keepdims=True), 0, shared).sum(axis=0)
    holds = (2 * shared.sum(axis=0) >= sizes) & (outvoted <= 0.02 * sizes)
    return bool(holds.all()) and _beyond_chance(shared.sum() - len(shared), sizes)


def _beyond_chance(n_rows: int, sizes: np.ndarray) -> bool:
    """Whether a column of noise would name the class of so many rows under once in 10^8."""
    return bool(n_rows * _entropy(sizes) > np.log(1e8))


def _gap(column: pd.Series, codes: np.ndarray) -> float:
    """The least gap between the classes' ranges, over the widest range. Positive if none overlap.

    A range leaves out 1% at each end. Missing values lie far below the rest.
    """
    sizes = np.bincount(codes)
    if column.dtype.kind not in "biufM" or not _beyond_chance(len(codes), sizes):
        return -1
    values = _numbers(column)
    far_below = 3 * np.fmin.reduce(values) - 2 * np.fmax.reduce(values) - 1
    values = np.nan_to_num(values, nan=far_below)
    by_class = (np.sort(values[codes == code]) for code in range(len(sizes)))
    tails = np.round(sizes / 100).astype(int)
    ends = np.sort([x[[tail, -1 - tail]] for x, tail in zip(by_class, tails, strict=True)], axis=0)
    return float((ends[1:, 0] - ends[:-1, 1]).min() / (np.ptp(ends, axis=1).max() + 1e-100))


def check_columns(
    X: Any, codes: np.ndarray, keep: Collection[Any] = (), groups: np.ndarray | None = None
) -> list[str]:
    """Refuse a column that is the label in disguise. Name any in which one cut parts the classes.

    The second may be an honest measurement, whose cut has yet to be learnt; so may a gap in a
    column with no name, as in made-up blobs.
    """
    parting = []
    for name, column in () if sparse.issparse(X) or X.ndim != 2 else pd.DataFrame(X).items():
        if name in keep:
            continue
        gap, is_settled = _gap(column, codes), settles(column, codes, groups)
        is_many = is_settled and levels(column).max() > FEW
        if is_many and gap <= 0:
            raise ValueError(
                f"Rows that share a value of column {name!r} share their label, so a model could "
                f"look it up. {ways_on(name)}"
            )
        if (is_settled and not is_many) or (gap > 1 and (is_settled or isinstance(name, str))):
            raise ValueError(
                f"Column {name!r} gives the label away. If it would not be known before labelling, "
                f"leave it out with --drop {name!r}. If it would, pass --keep {name!r} (in Python, "
                f"keep={name!r})."
            )
        if gap > 0:
            parting.append(name)
    said = f"One cut in column {listed(parting)} parts the classes. If the label was made from it"
    return [f"{said}, leave it out with --drop."] if parting else []


def ways_on(name: Any) -> str:
    """What to do about a column that may say who a row belongs to."""
    return (
        f"If it says who a row belongs to, pass --group {name!r}; if it is a feature, --keep "
        f"{name!r} (in Python, groups={name!r} or keep={name!r})."
    )
