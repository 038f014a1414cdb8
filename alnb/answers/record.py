"""What a campaign keeps beside the table: its record, and the batches that go out to be labelled.

Digests of their cells let rows be known again. docs/campaign.md describes both formats.
"""

import codecs
import glob
import io
import json
import re
import unicodedata
import zlib
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from alnb.checks import counted, distinct_names, listed
from alnb.files import is_ours, read_json, write_whole
from alnb.tables import Cells, read_cells
from alnb.tables.options import key

FORMAT = 1
SUFFIX = ".campaign.json"
COLUMNS = ["position", "check", "mark", "round", "how", "chance", "is_test"]
MOST_MARKED = 8  # columns; more would only slow the search for a row that has moved
GROWING = ("allow", "drop", "keep", "categorical", "missing", "not_missing", "unlabelled")
REMEMBERED = (*GROWING, "classes", "classifier", "seed", "keep_case", "dates", "last_year")
"""The options that change the answer, and could be forgotten unnoticed."""

ROW, POSITION, CHECK = "file_row", "position", "row_check"
_FORMULA = r"(?:\s*[=+\-@]|[\t\r])"
_NUMBER = r"[-+][\d.,]+([eE][-+]?\d+)?%?"
# These two are part of the record's format: a change would alter every stored mark.
_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[a-z]{3,9})\1\d{2,4}([t ]\d.*)?")
_NUMERAL = re.compile(r"\W*(\d[\d.,: ]*)(e[-+]?\d+)?\W*")


def record_path(table: Path, label: str) -> Path:
    """survey.csv, survey.csv.gz and survey.xlsx share survey.LABEL.campaign.json."""
    stem = Path(re.sub(r"(?i)\.(gz|bz2|xz|zip)$", "", table.name)).stem
    return table.with_name(f"{stem}." + re.sub(r"[^\w-]", "_", key(label)) + SUFFIX)


@dataclass
class Record:
    """All that is remembered from one command to the next. Paths start from the record's folder."""

    format: int = FORMAT
    label: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    batches: dict[str, int] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)
    unfinished: list[Any] | None = None
    marked: list[str] = field(default_factory=list)
    last_row: list[Any] = field(default_factory=list)
    rows: list[list[Any]] = field(default_factory=list)
    answers: list[list[Any]] = field(default_factory=list)

    @classmethod
    def load(cls, path: Path) -> "Record":
        """The record at `path`, or an empty one. A round whose batch was not written is undone."""
        mend = "Restore it from a copy; or move it away, and give all the batches with --labels."
        content = read_json(path, mend) if path.exists() else {"format": FORMAT}
        if isinstance(version := content.get("format"), int) and version > FORMAT:
            raise ValueError(f"{path} has format {version}, from a later alnb. Upgrade to read it.")
        try:
            record = cls(**content)
            answered = {row for row, _, _ in record.answers}
            if version != FORMAT or not answered <= {*record.column("mark")}:
                raise ValueError("its format or a row is missing")
        except (LookupError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is damaged ({error}). {mend}") from error
        if record.unfinished:
            (number, name, fingerprint), record.unfinished = record.unfinished, None
            batch = path.parent / name
            if not batch.exists() or is_ours(batch, {*record.written} - {fingerprint}):
                record.rows = [row for row in record.rows if row[3] != number]
        return record

    def save(self, path: Path) -> None:
        """Write the record if it says something new: whole or not at all, with a line a row."""
        text = json.dumps(vars(self), indent=2, ensure_ascii=False) + "\n"
        content = re.sub(r"\[\n {6}(.*(\n {6}.*)*)\n {4}\]", _on_one_line, text).encode()
        is_empty = not (self.rows or self.settings or self.written)
        if content != path.read_bytes() if path.exists() else not is_empty:
            write_whole(path, content)

    def remember(self, given: dict[str, Any]) -> dict[str, Any]:
        """Add a command's options to those on record, and return them all."""
        if ":" in (own := self.settings.get("classifier", "")) and not given["classifier"]:
            raise ValueError(
                "This campaign uses a classifier of your own, and a record is not allowed to run "
                f"code. Pass --classifier {own}, or name another."
            )
        for name in REMEMBERED:
            if name in GROWING and given[name]:
                self.settings[name] = [*dict.fromkeys([*self.settings.get(name, []), *given[name]])]
            elif given.get(name) or (name == "seed" and given[name] is not None):
                self.settings[name] = given[name]
        return given | {name: self.settings[name] for name in REMEMBERED if name in self.settings}

    def column(self, name: str) -> dict[int, Any]:
        """One of `COLUMNS` for each row that has gone out, by position."""
        return {row[0]: dict(zip(COLUMNS, row, strict=True))[name] for row in self.rows}

    def update(self, cells: Cells, history: pd.DataFrame, unsteady: list[str]) -> None:
        """Take in the rows that have gone out. Their marks cover the columns that vary the most."""
        frame, digests = cells.frame.drop(columns=cells.label), {x[0]: x[:3] for x in self.rows}
        if not digests:
            sizes = frame.head(1000).drop(columns=unsteady).nunique()
            self.marked = sizes[sizes > 1].nlargest(MOST_MARKED).index.tolist()
        out = history[history["how"] != ""].sort_values("round", kind="stable")
        new = frame.iloc[rows := out.index.difference([*digests]).tolist()]
        digests |= {x[0]: x for x in zip(rows, checks(new), marks(new[self.marked]), strict=True)}
        out = out[COLUMNS[3:]].astype(object).where(out.notna(), None)
        self.rows = [[*digests[row], *rest] for row, *rest in out.itertuples()]
        self.label, self.last_row = cells.label, [len(frame) - 1, *marks(frame[self.marked][-1:])]

    def verify(self, cells: Cells, path: Path) -> list[str]:
        """Refuse a table that is not the record's, or whose rows have moved. Note edited rows."""
        self._check_label(cells, path)
        if not self.rows:
            return []
        frame = cells.frame
        stored = pd.Series(dict([self.last_row]) | self.column("mark")).sort_index()
        spelt = {key(name): name for name in frame}
        self.marked = [x if x in frame else spelt.get(key(x), x) for x in self.marked]
        if lacking := [column for column in self.marked if column not in frame]:
            fault = f"it has lost the column {listed(lacking)}"
        elif len(frame) <= stored.index[-1]:
            fault = f"it had {counted(stored.index[-1] + 1, 'row')}, and has {len(frame):,}"
        else:
            known = frame[self.marked]
            if (changed := stored[stored != marks(known.iloc[stored.index])]).empty:
                return []
            place = f"{cells.place} {frame.index[changed.index[0]]}"
            if 2 * len(changed) < len(stored) and not changed.isin(marks(known)).any():
                return [
                    f"Edited, and still counted: {counted(len(changed), 'row')}, first {place}."
                ]
            fault = f"{place} is no longer the row that it was"
        raise ValueError(
            f"{cells.name} no longer fits {path.name}: {fault}, so labels could go to the wrong "
            "rows. Put it back as it was; labels, columns and last rows may be added. If it is "
            "another table, give it a record of its own with --record."
        )

    def _check_label(self, cells: Cells, path: Path) -> None:
        label, stem = key(cells.label), path.name.removesuffix(SUFFIX).rpartition(".")[0]
        meant = [key(self.label)] if self.label else []
        if not meant and (cells.frame[cells.label] == "").all():
            others = path.parent.glob(f"{glob.escape(stem)}.*{SUFFIX}")
            meant = get_close_matches(label, [x.name.split(".")[-3] for x in others], 1, 0.75)
        if meant not in ([], [label]):
            raise ValueError(
                f"Did you mean --label {meant[0]!r}, which has a campaign? To start one for "
                f"{cells.label!r} too, name a new record with --record."
            )
        if "predicted" in cells.frame.get(f"{cells.label}_source", pd.Series()).tolist():
            raise ValueError(
                f"{cells.name} holds predictions, which would pass for labels. Give the table that "
                "they were made from."
            )


def _on_one_line(found: re.Match[str]) -> str:
    return "[" + found[1].replace("\n      ", " ") + "]"


def spreadsheet(frame: pd.DataFrame) -> bytes:
    """A table as CSV that Excel reads as UTF-8, with no cell that it would run as a formula."""
    columns = [pa.array(_inert(column)) for _, column in frame.items()]
    csv.write_csv(pa.table(columns, _header([*frame])), written := io.BytesIO())
    return codecs.BOM_UTF8 + written.getvalue()


def _header(names: list[str]) -> list[str]:
    return distinct_names(_inert(pd.Series(names)).tolist())


def _inert(column: pd.Series) -> pd.Series:
    texts = column.astype("string[pyarrow]").fillna("")
    return texts.mask(texts.str.match(_FORMULA) & ~texts.str.fullmatch(_NUMBER), "'" + texts)


def batch_content(cells: Cells, rows: np.ndarray) -> bytes:
    """These rows: what identifies each, no label, and its cells."""
    chosen = cells.frame.iloc[rows].drop(columns=cells.label)
    own = pd.DataFrame({ROW: chosen.index, POSITION: rows, CHECK: checks(chosen)})
    blank = pd.Series("", own.index, name=cells.label)
    return spreadsheet(pd.concat([own, blank, chosen.reset_index(drop=True)], axis=1))


def checks(rows: pd.DataFrame) -> list[str]:
    """A digest of each row's cells. The letter keeps a spreadsheet from reading it as a number."""
    return [f"k{zlib.crc32(repr(row).encode()):08x}" for row in _texts(rows).tolist()]


def marks(rows: pd.DataFrame) -> list[str]:
    """A looser digest, which stays the same when the table is saved in another form."""
    return [f"{zlib.crc32('|'.join(row).encode()):08x}" for row in _gists(rows).tolist()]


def _texts(rows: pd.DataFrame) -> np.ndarray:
    return rows.astype(object).map(lambda x: "" if pd.isna(x) else str(x)).to_numpy(object)


def _gists(rows: pd.DataFrame) -> np.ndarray:
    return np.vectorize(_gist, otypes=[object])(_texts(rows))


def _gist(text: str) -> str:
    """What a spreadsheet leaves of a cell: a number's first digits, a text's letters, no date."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if _DATE.fullmatch(text) or text in ("na", "n/a", "nan"):
        return ""
    if number := _NUMERAL.fullmatch(text):
        digits = re.sub(r"\D", "", number[1]).lstrip("0")
        return f"{float(f'0.{digits}'):.5g}".strip("0.")
    return re.sub(r"\W", "", text)


def read_batch(path: Path, cells: Cells, known: dict[int, str]) -> list[tuple[int, str]]:
    """Each row's position and answer ("" if blank), provided that it is that row of the table.

    `known` holds the checks of the rows that are on record, by position.
    """
    names = [ROW, POSITION, CHECK, cells.label, *cells.frame.columns.drop(cells.label)]
    header = _header(names)
    try:
        read = read_cells(path, header[3], missing=cells.options.missing)
        position, check = (read.frame[read.column(name)] for name in (POSITION, CHECK))
    except ValueError as error:
        raise ValueError(f"Mend the batch {path.name!r}, or move it away. {error}") from error
    batch, numbers = read.frame, pd.to_numeric(position, errors="coerce")
    is_row = numbers.isin(range(len(cells.frame))).to_numpy()
    rows = numbers.where(is_row, 0).to_numpy(int)
    table = cells.frame.iloc[rows].drop(columns=cells.label)
    shared = {new: old for new, old in zip(header[4:], names[4:], strict=True) if new in batch}
    ours, theirs = _gists(table[[*shared.values()]]), _gists(batch[[*shared]])
    proofs = [*map(known.get, rows)], checks(table), checks(table[[*shared.values()]])
    is_same = (np.array(proofs) == check.fillna("").to_numpy(object)).any(axis=0)
    is_same |= (ours == theirs).all(axis=1) & bool(shared)
    if (wrong := ~(is_row & is_same) | _displaced(ours, theirs)).any():
        raise ValueError(
            f"In {path.name!r}, {read.place} {batch.index[wrong][0]} is not that row of the table, "
            f"so its label would go to another. Was the batch sorted without {POSITION} and "
            f"{CHECK}, or were the table's rows moved? Undo that, or move the batch away."
        )
    return list(zip(rows.tolist(), batch[read.label].fillna("").tolist(), strict=True))


def _displaced(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Which of a batch's rows hold the cells of another. Columns that were mangled do not count."""
    whole = [pd.Index(b).isin(a).mean() > 0.5 for a, b in zip(ours.T, theirs.T, strict=True)]
    own, found = ([tuple(row) for row in side[:, whole]] for side in (ours, theirs))
    every = set(own)
    return np.array([b != a and b in every for a, b in zip(own, found, strict=True)])
