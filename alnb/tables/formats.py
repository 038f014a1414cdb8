"""Open a file by its kind, each with the library that knows it, as rows of cells."""

import csv
import io
import json
import re
from ast import literal_eval
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from itertools import islice, tee
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd
import python_calamine as calamine
from pyarrow import BufferReader, parquet

from alnb.checks import distinct_names, listed
from alnb.tables.layout import TEXT, TOP, Grid, names_label, tabulate
from alnb.tables.options import MAX_BYTES, ReadOptions, check_size, find, tidy

_WRITTEN_LIST = r"""(\[(('[^'\\]*'|"[^"\\]*")(, ?)?)*\])?"""  # as a tool puts one in a CSV


@contextmanager
def _reading(form: str, mend: str) -> Iterator[None]:
    """Whatever a library raises on a file that it cannot read becomes one line, with the mend."""
    try:
        yield
    except Exception as error:
        cause = str(error) or "it ends early"
        raise ValueError(f"The file cannot be read as {form} ({cause}). {mend}.") from error


def contents(path: Path) -> bytes:
    """The unpacked bytes of a file that exists and is neither empty nor too large."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file {str(path)!r}. Check the name and the folder.")
    if path.is_dir():
        raise IsADirectoryError(f"{str(path)!r} is a folder. Name the table's file in it.")
    check_size(bytes=path.stat().st_size)
    with _reading("its name promises", "Unpack the table, or save it again"):
        opened = pd.io.common.get_handle(path, "rb", compression="infer", is_text=False)
        with opened:
            data = opened.handle.read(MAX_BYTES + 1)
    check_size(bytes=len(data))
    if not data.strip():
        raise ValueError(f"The file {path.name!r} is empty. Save the table again.")
    return data


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    # Left in, Big5 wins on a short Western table, where an accent and the next letter make a pair.
    how: Any = {"encoding_era": chardet.EncodingEra.MODERN_WEB, "exclude_encodings": ["big5hkscs"]}
    encoding = encoding or chardet.detect(data, max_bytes=len(data), **how)["encoding"]
    if encoding is None:
        raise ValueError("The file is not a table. Save it as CSV, Excel, Parquet or JSON.")
    with _reading(encoding, "Save it as UTF-8, or name its encoding with --encoding"):
        return data.decode(encoding).lstrip("\ufeff").rstrip("\x1a"), encoding.lower()


def read_grid(path: Path, label: str | None, options: ReadOptions) -> Grid:
    """The data rows. Where the content can decide, it does: suffixes are often wrong."""
    data = contents(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(data, label, options)
    if options.sheet is not None:
        raise ValueError("The file is not a workbook, so it has no sheets. Leave out --sheet.")
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:200]):
        with _reading("Parquet", "Save it again"):
            file = parquet.ParquetFile(BufferReader(data))
        check_size(cells=file.metadata.num_rows * file.metadata.num_columns)
        with _reading("Parquet", "Save it again"):
            stored = file.read(use_threads=False)
        rows = stored.to_pandas(ignore_metadata=True, date_as_object=False)
        rows = rows.loc[:, ~rows.columns.str.startswith("__index_level_")]
        return _typed(rows, "Parquet", label)
    text, encoding = _decoded(data, options.encoding)
    is_sure = options.encoding or encoding.startswith(("ascii", "utf"))
    grid = _read_text(path, text, encoding, label, options)
    return grid if is_sure else replace(grid, guessed_encoding=encoding)


def _read_text(
    path: Path, text: str, encoding: str, label: str | None, options: ReadOptions
) -> Grid:
    if has_suffix(path, "json|jsonl|ndjson"):
        with _reading("JSON", "Save it as a list of records"):
            text, commas = re.subn(r"}(?=[ \t]*[\r\n]\s*{)", "},", text)  # a record a line
            is_lines = commas or re.fullmatch(r"{[^{[\n]*}\s*", text)
            rows = pd.DataFrame(json.loads(f"[{text}]" if is_lines else text, strict=False))
        return _typed(rows, f"{encoding} JSON", label)
    if has_suffix(path, "arff"):
        with _reading("ARFF", "Mend it, or save it as CSV"):
            rows, nominal = _read_arff(text)
        return _typed(rows, "ARFF", label, *map(tidy, nominal))
    return read_delimited(text, encoding, label, options)


def has_suffix(path: Path, suffixes: str) -> bool:
    """Whether the name ends in one of these, but for the suffix of its compression."""
    return bool(re.search(rf"\.({suffixes})(\.(gz|bz2|xz|zip))?$", path.name.lower()))


def read_libsvm(path: Path, encoding: str | None) -> tuple[Any, Any]:
    """The sparse features and the labels."""
    from sklearn.datasets import load_svmlight_file

    lines = _decoded(contents(path), encoding)[0].splitlines()
    form = re.compile(r"\s*([-+.\deE]+(\s+(qid|\d+):[-+.\deE]+)*)?\s*(#.*)?")
    odd = next((f"See line {n}. " for n, t in enumerate(lines, 1) if not form.fullmatch(t)), "")
    with _reading("LIBSVM", f"{odd}Each line is a numeric label, then ascending index:value pairs"):
        X, y = load_svmlight_file(io.BytesIO("\n".join(lines).encode()))
    if not X.shape[0]:
        raise ValueError("The file is empty: it has no line of data. Save the table again.")
    check_size(rows=X.shape[0], columns=X.shape[1], cells=X.nnz)
    return X, y


def as_text(column: pd.Series) -> pd.Series:
    """A column of any type as text, with "" for a gap."""
    if column.dtype == TEXT:
        return column
    return column.astype(object).map(_cell_text, na_action="ignore").astype(TEXT).fillna("")


def _cell_text(cell: Any) -> str:
    """A typed cell as text that can be read in one way only."""
    if isinstance(cell, float | Decimal):
        text = str(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." else text  # 1.234 could pass for thousands
    return str(cell).strip()


def _read_workbook(data: bytes, label: str | None, options: ReadOptions) -> Grid:
    # From version 0.12, calamine warns unless it is told what to do about merged cells.
    how: Any = {"load_merged_cells": False} if hasattr(calamine, "MergedCellsNotLoaded") else {}
    with _reading("a workbook", "Save it again as .xlsx, without a password, or as CSV"):
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        every = {name: book.get_sheet_by_name(name, **how) for name in book.sheet_names}
    names = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
    names = [find("sheet", options.sheet, book.sheet_names)] if options.sheet else names
    if not (size := {n: every[n].height * every[n].width for n in names if every[n].height}):
        raise ValueError("The workbook's visible sheets are empty. Name a hidden one with --sheet.")
    tops = {name: every[name].to_python(nrows=TOP) for name in size}
    fitting = [n for n in tops if any(names_label([*map(_cell_text, r)], label) for r in tops[n])]
    chosen = max(fitting or size, key=size.__getitem__)
    # A small sheet that mentions the label is a code book or a summary, not a rival.
    if len(rivals := [name for name in fitting if size[name] > size[chosen] / 10]) > 1:
        raise ValueError(f"Sheets {listed(rivals)} all have {label!r}. Choose one with --sheet.")
    check_size(rows=every[chosen].height - TOP, cells=size[chosen])
    rows = ([*map(_cell_text, row)] for row in every[chosen].to_python(skip_empty_area=False))
    others = [] if options.sheet else [name for name in every if name != chosen]
    notes = [f"Passed over the other sheets, {listed(others)}; see --sheet."] if others else []
    frame = tabulate(enumerate(rows, 1), "row", label, options, notes)
    return Grid(frame, f"workbook, sheet {chosen!r}", notes=notes)


def _typed(frame: pd.DataFrame, source: str, label: str | None, *declared: str) -> Grid:
    """A format's own finite numbers and dates stay as they are; other single values become text."""
    frame = frame.set_axis(distinct_names([tidy(str(name)) for name in frame.columns]), axis=1)
    columns, nested = {}, []
    for name, column in frame.set_axis(range(1, len(frame) + 1)).items():
        if column.dtype == object and names_label([name], label):
            columns[name] = column
        elif column.dtype.kind == "M":
            columns[name] = pd.to_datetime(column, utc=True).dt.tz_localize(None)
        elif column.dtype.kind in "iufm" and not np.isinf(column).any():
            columns[name] = column.dt.total_seconds() if column.dtype.kind == "m" else column
        elif any(hasattr(cell, "__len__") and not isinstance(cell, str) for cell in column):
            nested.append(name)
        else:
            columns[name] = as_text(column)
    return Grid(pd.DataFrame(columns), source, declared=declared, nested=nested)


def label_text(column: pd.Series, place: str) -> pd.Series:
    """Labels as text. Labelling tools export a list for each row: ["pos"] is one, [] is none."""
    if column.dtype == TEXT and column.str.fullmatch(_WRITTEN_LIST).all():
        column = column.astype(object).map(lambda text: literal_eval(text or "[]"))
    if column.dtype == object:
        cells = [[*cell] if isinstance(cell, list | np.ndarray) else [cell] for cell in column]
        for row, cell in zip(column.index, cells, strict=True):
            if cell[1:] or (cell and not np.isscalar(cell[0]) and hasattr(cell[0], "__len__")):
                raise ValueError(
                    f"The label in {place} {row} is {listed(cell)}, not one class. Save a flat "
                    "table with one class a row, or a column of yes and no for each."
                )
        column = pd.Series([cell[0] if cell else None for cell in cells], column.index, object)
    return as_text(column)


SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
"""Of two that fit equally the earlier wins: values hold commas more often than tabs."""


def read_delimited(text: str, encoding: str, label: str | None, options: ReadOptions) -> Grid:
    """The data rows of a CSV, TSV or similar file."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    separator, notes = options.separator, list[str]()
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's convention
        separator, text = separator or declared[1], text[declared.end() :]
    separator = separator or _detect_separator(text[:1_000_000], label if options.header else None)
    frame = tabulate(_records(text, separator, notes), "line", label, options, notes)
    source = f"{encoding} text, separated by {SEPARATORS.get(separator, repr(separator))}"
    return Grid(frame, source, "line", None if separator == ";" else ".", notes)


def _lines(text: str, separator: str) -> Iterator[str]:
    """The lines of `text`. As a separator, a space stands for any run of spaces and tabs."""
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")  # smaller than StringIO
    return (line.replace("\t", " ").strip() + "\n" for line in lines) if separator == " " else lines


def _records(text: str, separator: str, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each record, with the number of its first line."""
    gap = re.escape(separator)
    field = rf'(?: *"(?:[^"]++|"")*+" *?|(?! *")[^{gap}\n]*)'  # quoted to its end, or not at all
    lines, copy = tee(_lines(text, separator))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    first, spanning, is_even = 1, list[int](), None
    for row in reader:
        own = list(islice(copy, reader.line_num + 1 - first))
        if len(own) > 1 or ('"' in own[0] and own[0].count(separator) >= len(row)):
            is_even = _is_even(text, separator, first) if is_even is None else is_even
            is_closed = re.fullmatch(rf"(?>{field}{gap})*+{field}\n?", "".join(own))
            if is_even and (not is_closed or (separator == "\t" and own[1:])):
                notes.append(
                    f"From line {first} on, quotes were read as text and every line as a row: "
                    "a quote opens there, but all lines have as many fields."
                )
                for number, line in enumerate([*own, *copy], first):
                    yield number, [_unquoted(cell.strip()) for cell in line.split(separator)]
                return
            if not is_closed:
                raise ValueError(
                    f"Line {first} cannot be split into fields: a quote opens there and is not "
                    'closed at the end of a field. Remove it, or quote the field and write it "".'
                )
            spanning += [first] if own[1:] else []
        yield first, [cell.strip() for cell in row]
        first += len(own)
    if spanning:
        notes.append(f"Quotes carry a row over a line break at line {listed(spanning)}.")


def _is_even(text: str, separator: str, first: int) -> bool:
    """Whether the lines from the one before `first` have equally many separators, quoted or not."""
    rest = islice(_lines(text, separator), max(first - 2, 0), None)
    return len({line.count(separator) for line in rest if line.strip()}) == 1


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _detect_separator(text: str, label: str | None) -> str:
    """The separator under which the label is a column, and most lines are equally long."""

    def merit(separator: str) -> tuple[bool, bool, bool, float]:
        reader = csv.reader(_lines(text, separator), delimiter=separator, skipinitialspace=True)
        rows = [row for row in islice(reader, 2 * TOP) if "".join(row).strip()]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        share = max(widths.values(), default=0) / max(len(rows), 1)
        width = next((len(row) for row in rows if len(row) > 1 and names_label(row, label)), 0)
        width *= separator != " " or 2 * widths[width] > len(rows)  # or it is a word in a text
        fitting = sum(len(row) >= width > 0 and not any(row[width:]) for row in rows)
        is_usual, is_named = share > 0.5 and separator != " ", width > 0 and share > 0.25
        is_whole = share > 0.9 and len(rows[0]) > 1  # or it may be within a lone column's texts
        share = share if is_usual or width or is_whole else 0
        return fitting > 0.8 * len(rows), is_usual, is_named, share

    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][-1] else ","


_QUOTED = r"'(?:\\.|[^'\\])*'" + r'|"(?:\\.|[^"\\])*"'
_ATTRIBUTE = re.compile(rf"(?im)^\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{|\w+)(.*)")
_VALUE = re.compile(rf"{_QUOTED}|[^,\s][^,\t]*")
_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "MM": "%m", "dd": "%d", "HH": "%H", "mm": "%M", "ss": "%S"}


def _read_arff(text: str) -> tuple[pd.DataFrame, list[str]]:
    """The rows, and the names of the attributes that are declared to be categories.

    SciPy's reader takes every row to be quoted and spaced as the first one is.
    """
    head, *body = re.split(r"(?im)^\s*@data\b.*", re.sub(r"\r\n?", "\n", text), maxsplit=1)
    if not body or not (attributes := _ATTRIBUTE.findall(head)):
        raise ValueError("it needs lines of @attribute, and then @data")
    rows = [_values(line) for line in re.findall(r"(?m)^[ \t]*([^%\s].*)", body[0])]
    for number, row in enumerate(rows, 1):
        if len(row) != len(attributes) or row[0].startswith("{"):
            raise ValueError(f"row {number} is sparse, or has not {len(attributes)} values")
    frame = pd.DataFrame(rows, columns=range(len(attributes)), dtype=object)
    frame = frame.mask(frame == "?")
    for i, (name, kind, rest) in enumerate(attributes):
        if kind.lower() in ("numeric", "real", "integer"):
            frame[i] = frame[i].astype(float)
        elif kind.lower() == "date" and (given := _values(rest)):
            form = re.sub("|".join(_DATE_PARTS), lambda part: _DATE_PARTS[part[0]], given[0])
            frame[i] = pd.to_datetime(frame[i], format=form.replace("'", ""))
        elif kind == "{" and (odd := {*frame[i].dropna()} - {*_values(rest.rpartition("}")[0])}):
            raise ValueError(f"{min(odd)!r} is not among the values declared for {name}")
    names = [_values(name)[0] for name, _, _ in attributes]
    nominal = [name for name, (_, kind, _) in zip(names, attributes, strict=True) if kind == "{"]
    return frame.set_axis(names, axis=1), nominal


def _values(line: str) -> list[str]:
    return [_unescaped(value.strip()) for value in _VALUE.findall(line)]


def _unescaped(value: str) -> str:
    if not re.fullmatch(_QUOTED, value):
        return value
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], value[1:-1])
