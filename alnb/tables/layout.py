"""Find the table in a grid of cells: its header, and the rows that are not data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from alnb.tables.spelling import counted, key, tidy

TEXT = pd.StringDtype("pyarrow")
TOP = 100
"""The header is looked for in this many rows."""

_SUMMARY = re.compile(r"((grand|sub) ?)?(totals?|totale|sum|summe|gesamt|mean|average):?")
_NUMBER = re.compile(r"[-+\u2212($€£ ]*[.,]?\d[\d.,\s]*(e[-+]?\d+)?[-)%]?", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """A file's cells as text, indexed by line or row number; `place` is the word for either.

    `widths` counts each line's fields, where lines can differ.
    """

    cells: pd.DataFrame
    source: str
    place: str
    widths: pd.Series | None = None
    decimal: str | None = "."
    """How to read 1.234 if nothing else in the table tells; None where it must be asked."""


def header_position(rows: Sequence[Sequence[str]], label: str | None) -> int:
    """Which of the first `rows` names the columns.

    It is the fullest of those that hold the label's name; failing that, the first full row.
    """
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = Counter(n for n in filled if n).most_common(1)[0][0]
    named = [i for i, row in enumerate(rows) if names_label(row, label) and 2 * filled[i] >= usual]
    if named:
        # Further down, a cell may hold the label's name as a value.
        return max((i for i in named if i <= named[0] + 3), key=filled.__getitem__)
    return next(i for i, n in enumerate(filled) if n >= max(usual - 1, min(usual, 2)))


def names_label(row: Iterable[str], label: str | None) -> bool:
    return label is not None and key(label) in map(key, row)


def tabulate(grid: Grid, label: str | None, header: bool) -> tuple[pd.DataFrame, list[str]]:
    """The data rows under their column names, and a note for each thing passed over."""
    cells = grid.cells.apply(lambda column: column.str.strip())
    cells = cells[(cells != "").any(axis=1)]
    if cells.empty:
        raise ValueError("The file is empty: it has no cell with a value. Save the table again.")
    top = cells.head(TOP).to_numpy().tolist()
    start = header_position(top, label if header else None)
    notes = [f"Passed over {counted(start, grid.place)} above the table."] if start else []
    if header:
        given = [tidy(cell) for cell in top[start]]
        is_absent = label is not None and not get_close_matches(key(label), [*map(key, given)])
        if is_absent and _numbers_in(given) * 2 >= sum(map(bool, given)):
            raise ValueError(
                f"No column is named {label!r}, and {grid.place} {cells.index[start]} holds "
                "numbers, not names. Add a header, or pass --no-header and a column's number."
            )
        body = cells.iloc[start + 1 :]
    else:
        given, body = [str(i + 1) for i in range(cells.shape[1])], cells.iloc[start:]
    body = _without_asides(body, top[start] if header else None, grid.place, notes)
    if body.empty:
        raise ValueError("The table has a header but no rows of data. Save it again with its rows.")
    if grid.widths is not None:
        _check_widths(body, grid.widths, int(grid.widths[cells.index[start]]), given, label)
    if label is not None and given.count(tidy(label)) > 1:
        raise ValueError(f"More than one column is named {label!r}. Rename all but the label.")
    used = [i for i, name in enumerate(given) if name or (body.iloc[:, i] != "").any()]
    return body.iloc[:, used].set_axis(distinct_names([given[i] for i in used]), axis=1), notes


def distinct_names(given: Sequence[str]) -> list[str]:
    """A name for every column, no two alike."""
    names: dict[str, None] = {}
    for name in given:
        name = candidate = name or "(unnamed)"
        copy = 1
        while candidate in names:
            copy += 1
            candidate = f"{name} ({copy})"
        names[candidate] = None
    return list(names)


def _numbers_in(row: Iterable[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in row)


def _without_asides(
    body: pd.DataFrame, header: list[str] | None, place: str, notes: list[str]
) -> pd.DataFrame:
    """Drop repeats of the header, a row of units, and totals and remarks below the data."""
    if header is not None and (again := (body == header).all(axis=1).to_numpy(bool)).any():
        notes.append(f"Passed over {counted(int(again.sum()), 'repeat')} of the header.")
        body = body[~again]
    if len(body) < 4:
        return body
    sample = body.iloc[1:TOP].to_numpy()
    numeric = np.array([2 * _numbers_in(column) > len(column) for column in sample.T])
    first = body.iloc[0].to_numpy()
    texts = [cell for cell in first[numeric] if key(cell) not in ("", "na", "n/a", "nan", "?")]
    is_bare = 2 * sum(map(bool, first[~numeric])) <= (~numeric).sum()
    if texts and not any(re.match(r"\W*\d", text) for text in texts) and (texts[1:] or is_bare):
        notes.append(f"Passed over {place} {body.index[0]}, which holds units or descriptions.")
        body = body.iloc[1:]
    usual = np.median((sample != "").sum(axis=1))
    while len(body) > 1:
        last = body.iloc[-1]
        column, opening = next(iter(last[last != ""].items()))
        is_total = _SUMMARY.fullmatch(key(opening)) and (body[column] == opening).sum() == 1
        is_alone = (last != "").sum() == 1 and (usual > 2 or opening.startswith(("#", "```")))
        if not (is_total or is_alone):
            break
        notes.append(f"Passed over {place} {last.name} below the table, {opening[:30]!r}.")
        body = body.iloc[:-1]
    return body


def _check_widths(
    body: pd.DataFrame, widths: pd.Series, expected: int, names: list[str], label: str | None
) -> None:
    """Refuse lines whose values may have slipped into the wrong columns."""
    wrong = (body.iloc[:, expected:] != "").any(axis=1).to_numpy(bool)
    named = max(i for i, name in enumerate(names[:expected]) if name) + 1
    short = (widths[body.index] < named).to_numpy()
    for position, name in enumerate(names):
        if names_label([name], label):  # a short line without a label is set aside later
            wrong = wrong | (short & (body.iloc[:, position] != "").to_numpy(bool))
    if wrong.any():
        line = body.index[wrong.argmax()]
        raise ValueError(
            f"Line {line} has {counted(widths[line], 'field')} but the table has "
            f"{counted(expected, 'column')}. Mend the line (a value that holds the separator "
            "needs quotes), or name the separator with --separator."
        )
