"""Text files: find the encoding and the separator, and split the lines into cells."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

import pandas as pd

from alnb.tables.layout import TEXT, TOP, Grid, names_label
from alnb.tables.options import ReadOptions, check_size

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
"""Of two that fit equally the earlier wins: values hold commas more often than tabs."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WINDOWS = ("cp1252", "cp1250", "cp1251", "cp932", "gbk", "cp949", "cp950", "cp1253", "cp1254")
_CELLS_AT_ONCE = 500_000


def decode(data: bytes, encoding: str | None, label: str | None) -> tuple[str, str]:
    """The text of a file, and the name of its encoding."""
    chosen = encoding or _detect_encoding(data, label)
    try:
        text = data.decode(chosen).lstrip("\ufeff").rstrip("\x1a")
    except UnicodeDecodeError as error:
        raise ValueError(
            f"The file is not valid {chosen} at byte {error.start:,}. "
            "Save it as UTF-8, or name its encoding with --encoding."
        ) from None
    if len(re.findall("[\x01-\x08\x0e-\x1a]", text[:4096])) > len(text[:4096]) / 50:
        raise ValueError("The file is not a table. Save it as CSV, TSV, Excel, Parquet or LIBSVM.")
    return text, chosen


def _detect_encoding(data: bytes, label: str | None) -> str:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    head = data[:4096]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    if data.startswith(codecs.BOM_UTF8) or _fits(data, "utf-8"):
        return "utf-8"
    if label and not label.isascii():  # the user has typed some of the file's text for us
        for name in (*_WINDOWS, "mac_roman"):
            if label.casefold() in data[:100_000].decode(name, "replace").casefold():
                return name
    # In Western text, letters beyond ASCII stand alone or in pairs. Detectors misjudge so few.
    if not re.search(rb"[\x80-\xff]{3}", data) and _fits(data, "cp1252"):
        return "cp1252"
    from charset_normalizer import from_bytes

    words = b" ".join(re.findall(rb"[^\r\n,;\t]*[\x80-\xff][^\r\n,;\t]*", data[:200_000])[:2000])
    guesses = (match.encoding for match in from_bytes(words, cp_isolation=list(_WINDOWS)))
    return next((name for name in guesses if _fits(data, name)), "latin-1")


def _fits(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True


def read_delimited(data: bytes, label: str | None, options: ReadOptions) -> Grid:
    """The cells of a CSV, TSV or similar file."""
    text, encoding = decode(data, options.encoding, label)
    separator = options.separator
    if declared := re.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's convention
        separator, text = separator or declared[1], text[declared.end() :]
    separator = separator or _detect_separator(text[:1_000_000], label)
    blocks, block = [], {}
    widths: dict[int, int] = {}
    widest = 1
    for line, row in _records(text, separator):
        block[line], widths[line], widest = row, len(row), max(widest, len(row))
        if len(block) * widest >= _CELLS_AT_ONCE:  # Python strings take ten times the room
            check_size(rows=len(widths) - TOP, cells=(len(widths) - TOP) * widest)
            blocks.append(_frame(block))
            block = {}
    blocks.append(_frame(block))
    return Grid(
        cells=pd.concat(blocks).astype(TEXT).fillna(""),
        source=f"{encoding} text, separated by {SEPARATORS.get(separator, repr(separator))}",
        place="line",
        widths=pd.Series(widths),
        decimal=None if separator == ";" else ".",
    )


def _frame(rows: dict[int, list[str]]) -> pd.DataFrame:
    columns = dict(enumerate(zip_longest(*rows.values(), fillvalue="")))
    return pd.DataFrame(columns, index=pd.Index(list(rows), dtype=int), dtype=TEXT)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record that is not an empty line, with the number of its first line."""
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")  # smaller than StringIO
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line + 1 and _swallowed_lines(row, separator):
                raise csv.Error("a quote that is never closed")
            if row:
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} cannot be split into fields ({error}). Look for a stray quote there."
        ) from None


def _swallowed_lines(row: list[str], separator: str) -> bool:
    """Whether a field holds what look like whole records, as follows from an unclosed quote."""
    for field in row:
        counts = [line.count(separator) for line in field.split("\n")[1:-1]]
        if counts and separator != " " and min(counts) == max(counts) >= max(1, len(row) - 1):
            return True
    return False


def _detect_separator(text: str, label: str | None) -> str:
    """The separator under which the label is a column, and most lines are equally long."""
    lines = [line for line in islice(io.StringIO(text, newline=None), 2 * TOP) if line.strip()]

    def merit(separator: str) -> tuple[bool, bool, float]:
        rows = [
            next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            for line in lines
        ]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        share = max(widths.values(), default=0) / max(len(rows), 1)
        named = any(len(row) > 1 and names_label(row, label) for row in rows[:TOP])
        return share > 0.5 and separator != " ", named and share > 0.25, share

    best = max(SEPARATORS, key=merit)
    return best if merit(best)[2] else ","
