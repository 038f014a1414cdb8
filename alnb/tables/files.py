"""Open a file by its kind: delimited text, a workbook, Parquet or LIBSVM."""

import io
import re
from datetime import date, time
from pathlib import Path
from typing import Any

import pandas as pd

from alnb.tables.delimited import decode, read_delimited
from alnb.tables.layout import TEXT, TOP, Grid, distinct_names, names_label
from alnb.tables.options import ReadOptions, check_size
from alnb.tables.spelling import find, listed, tidy

LIBSVM_SUFFIXES = (".libsvm", ".svm", ".svmlight")


def contents(path: Path) -> bytes:
    """The bytes of a file that exists and is neither empty nor too large."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file {str(path)!r}. Check the name and the folder.")
    if path.is_dir():
        raise IsADirectoryError(f"{str(path)!r} is a folder. Name the table's file in it.")
    check_size(bytes=path.stat().st_size)
    data = path.read_bytes()
    if not data.strip():
        raise ValueError(f"The file {path.name!r} is empty. Save the table again.")
    return data


def is_libsvm(data: bytes, suffix: str, label: str | None) -> bool:
    """By its suffix or, as these files often have none, by its first line if no label is named."""
    has_the_form = re.match(rb"[-+]?[\d.]+( +\d+:[-+.\deE]+)+\s", data[:100_000])
    return suffix.lower() in LIBSVM_SUFFIXES or (label is None and bool(has_the_form))


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:200])


def read_grid(data: bytes, label: str | None, options: ReadOptions) -> Grid:
    """The cells of a workbook or a text file. The content decides: suffixes are often wrong."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(data, label, options.sheet)
    if data.startswith((b"\x1f\x8b", b"BZh9", b"\xfd7zXZ")):
        raise ValueError("The file is compressed. Unpack it first.")
    if options.sheet is not None:
        raise ValueError("The file is not a workbook, so it has no sheets. Leave out --sheet.")
    return read_delimited(data, label, options)


def _read_workbook(data: bytes, label: str | None, sheet: str | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [find("sheet", sheet, book.sheet_names)] if sheet else book.sheet_names
        sheets = {name: book.get_sheet_by_name(name) for name in names}
    except CalamineError as error:
        raise ValueError(
            f"The file cannot be opened as a workbook ({error}). "
            "Save it again as .xlsx, without a password, or as CSV."
        ) from None
    sheets = {name: found for name, found in sheets.items() if found.height}
    if not sheets:
        raise ValueError("The workbook is empty: it has no cell with a value. Save it again.")
    fitting = [
        name
        for name, found in sheets.items()
        if any(names_label(map(_as_text, row), label) for row in found.to_python(nrows=TOP))
    ]
    size = {name: found.height * found.width for name, found in sheets.items()}
    chosen = max(fitting or sheets, key=size.__getitem__)
    # A small sheet that mentions the label is a code book or a summary, not a rival.
    if len(rivals := [name for name in fitting if size[name] > size[chosen] / 10]) > 1:
        raise ValueError(f"Sheets {listed(rivals)} all have {label!r}. Choose one with --sheet.")
    check_size(rows=sheets[chosen].height - TOP, cells=size[chosen])
    rows = [list(map(_as_text, row)) for row in sheets[chosen].to_python(skip_empty_area=False)]
    cells = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=TEXT)
    return Grid(cells, f"workbook, sheet {chosen!r}", "row")


def _as_text(cell: Any) -> str:
    """A workbook's cell as text that can be read in one way only."""
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." else text  # 1.234 could pass for thousands
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def read_parquet(data: bytes) -> tuple[pd.DataFrame, dict[str, str]]:
    """The columns of a Parquet file, and those left out with the reason."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        rows = file.metadata.num_rows
        check_size(rows=rows, cells=rows * file.metadata.num_columns)
        table = file.read(use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"The Parquet file is damaged ({error}). Save it again.") from None
    if not rows:
        raise ValueError("The table has a header but no rows of data. Save it again with its rows.")
    columns, left_out = {}, {}
    names = distinct_names([tidy(name) for name in table.column_names])
    for name, column in zip(names, table.columns, strict=True):
        kind = column.type
        if name.startswith("__index_level_"):
            continue
        if pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_large_binary(kind):
            left_out[name] = "not single values"
        elif pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            columns[name] = pd.to_datetime(column.to_pandas(), utc=True).dt.tz_localize(None)
        elif pa.types.is_duration(kind):
            columns[name] = column.to_pandas().dt.total_seconds()
        elif pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
            columns[name] = column.cast(pa.float64(), safe=False).to_pandas()
        else:
            columns[name] = column.to_pandas().astype(TEXT).fillna("").str.strip()
    return pd.DataFrame(columns).set_axis(range(1, rows + 1)), left_out


def read_libsvm(data: bytes, encoding: str | None) -> tuple[Any, Any]:
    """The sparse features and the labels of a LIBSVM file."""
    from sklearn.datasets import load_svmlight_file

    lines = decode(data, encoding, None)[0].splitlines()
    try:
        X, y = load_svmlight_file(io.BytesIO("\n".join(lines).encode()))
    except (ValueError, OverflowError) as error:
        form = re.compile(r"\s*([-+.\deE]+(\s+(qid|\d+):[-+.\deE]+)*)?\s*(#.*)?")
        wrong = next((n for n, line in enumerate(lines, 1) if not form.fullmatch(line)), None)
        raise ValueError(
            f"{f'Line {wrong}' if wrong else 'The file'} is not in LIBSVM's form ({error}). Each "
            "line is a numeric label, then index:value pairs in ascending order."
        ) from None
    if not X.shape[0]:
        raise ValueError("The file is empty: it has no line of data. Save the table again.")
    check_size(rows=X.shape[0], columns=X.shape[1], cells=X.nnz)
    return X, y
