"""Decide what each column of text holds, and convert it. What is ambiguous is refused."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from alnb.tables.dates import looks_like_date, orders, to_dates
from alnb.tables.numerals import Numeral, numeral
from alnb.tables.options import ReadOptions
from alnb.tables.spelling import MISSING_AMONG_NUMBERS, key, listed, missing_keys, tidy

FEW = 10
"""A column with at most this many values may mix numbers and words: 1, 2, 3, "4 or more"."""

_THOUSANDS_OR_DECIMAL = r"[-+]?(\d+|[1-9]\d{0,2}\.\d{3})"


class Column:
    """A column of text, held as its distinct values so that each is examined once."""

    def __init__(self, cells: pd.Series, place: str, options: ReadOptions) -> None:
        self.name, self.cells, self.place, self.options = str(cells.name), cells, place, options
        self.notes: list[str] = []
        self._missing = missing_keys(options)

    @cached_property
    def plain(self) -> np.ndarray | None:
        """The values, if all are numbers that can be read in one way only: the fast path."""
        given = self.cells.mask(self.cells.isin(["", "NA", "?"]))
        if self.options.decimal == "," or self.options.not_missing:
            return None
        try:
            values = pa.array(given).cast(pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None
        if np.isinf(values).any() or (
            (values % 1 > 0).any() and given.dropna().str.fullmatch(_THOUSANDS_OR_DECIMAL).all()
        ):
            return None
        return values

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, list[str]]:
        codes, texts = self.cells.factorize()
        return codes, [tidy(text) for text in texts.tolist()]

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each value occurs, in order of appearance, without the missing ones."""
        codes, texts = self._distinct
        counts: Counter[str] = Counter()
        for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
            if key(text) not in self._missing:
                counts[text] += count
        return counts

    @cached_property
    def numerals(self) -> dict[str, Numeral]:
        return {text: found for text in self.counts if (found := numeral(text))}

    @cached_property
    def dates(self) -> list[str]:
        return [text for text in self.counts if looks_like_date(text)]

    def marks(self) -> set[str]:
        """The decimal marks of which this column gives proof."""
        if self.plain is not None:
            return {"."} if (self.plain % 1 > 0).any() else set()
        if 2 * len(self.numerals) < len(self.counts):
            return set()
        return {found.mark for found in self.numerals.values() if found.mark}

    def orders(self) -> set[str]:
        """The orders of day and month of which this column gives proof."""
        found = [] if self.plain is not None else map(orders, self.dates)
        return {order for allowed in found if len(allowed) == 1 for order in allowed}

    def convert(self, mark: str | None, order: str | None, presumed: str | None) -> pd.Series:
        """Numbers, dates or categories.

        `mark` and `order` are what the whole table has proved; `presumed` is the decimal mark
        that its format suggests.
        """
        if self.plain is not None:
            return pd.Series(self.plain, index=self.cells.index)
        if self._holds("a date", self.dates):
            return self._as_dates(order)
        units = Counter(found.unit for found in self.numerals.values() if found.unit)
        if len(units) > 1 and len(self.counts) <= FEW:  # 1st, 2nd, 3rd
            return self.as_categories()
        if self._holds("a number", self._in_one_unit()):
            return self._as_numbers(mark, presumed)
        if len(units) > 1 and len(self.numerals) == len(self.counts) and len(units) <= 3:
            raise self._error(list(self.numerals)[0], f"but its units differ ({listed([*units])})")
        return self.as_categories()

    def as_categories(self) -> pd.Series:
        """Each value under the commonest of its spellings."""
        spellings: dict[str, list[str]] = {}
        for text, _ in self.counts.most_common():
            spellings.setdefault(key(text, self.options.keep_case), []).append(text)
        if merged := [" = ".join(same) for same in spellings.values() if len(same) > 1]:
            self.notes.append(f"In {self.name!r}, spellings were merged: {listed(merged, 3)}.")
        usual = {text: same[0] for same in spellings.values() for text in same}
        return self._each(usual.get, object)

    def _in_one_unit(self) -> list[str]:
        """The numerals that share the usual unit. A currency sign may be left off."""
        units = Counter(found.unit for found in self.numerals.values())
        usual = {units.most_common(1)[0][0]} if units else set()
        if len(units) == 2 and "".join(units) in set("$€£¥₹"):
            usual = set(units)
        return [text for text, found in self.numerals.items() if found.unit in usual]

    def _holds(self, what: str, fitting: Sequence[str]) -> bool:
        """Whether every value is `what`. If all but a few strays are, that is an error."""
        fits = set(fitting)
        strays = [t for t in self.counts if t not in fits and key(t) not in MISSING_AMONG_NUMBERS]
        if not fits or not strays:
            return bool(fits)
        share = sum(self.counts[text] for text in strays) / self.counts.total()
        if len(self.counts) <= FEW and share > 0.03:
            return False
        if share <= 0.1 or (share < 0.5 and len(strays) <= 3):
            raise self._error(
                strays[0],
                f"which is not {what} like the rest",
                f"Mend the cell, or pass --missing {strays[0][:40]!r} if it means missing",
            )
        return False

    def _as_numbers(self, mark: str | None, presumed: str | None) -> pd.Series:
        own = self.marks()
        mark = self.options.decimal or (min(own) if len(own) == 1 else mark)
        if len(own) > 1 and not self.options.decimal:
            marks = Counter(found.mark for found in self.numerals.values() if found.mark)
            mark = marks.most_common(1)[0][0]
        doubtful = [text for text, found in self.numerals.items() if found.is_ambiguous]
        if mark is None and doubtful:
            if presumed is None or "," in doubtful[0]:
                raise self._error(
                    doubtful[0],
                    "which could have a decimal mark or a thousands mark",
                    "Name the decimal mark with --decimal . or --decimal ,",
                )
            mark = presumed
        mark = mark or "."
        values = {}
        for text, found in self.numerals.items():
            if mark not in found.values:
                raise self._error(text, f"but the decimal mark is {mark!r}")
            if np.isinf(found.values[mark]):
                raise self._error(text, "which is infinite", "Mend the cell or empty it")
            values[text] = found.values[mark]
        if unit := max(found.unit for found in self.numerals.values()):
            self.notes.append(f"In {self.name!r}, numbers were read without their unit, {unit!r}.")
        if mark == "," and any("," in text for text in values):
            self.notes.append("Commas in numbers were read as decimal marks.")
        return self._each(lambda text: values.get(text, np.nan), float)

    def _as_dates(self, order: str | None) -> pd.Series:
        own = self.orders()
        order = self.options.dates or (min(own) if own else order)
        for text in self.dates:
            if (allowed := orders(text)) and order is None:
                raise self._error(
                    text,
                    "which could have the day or the month first",
                    "Pass --dates day-first or --dates month-first",
                )
            if len(allowed) == 1 and order not in allowed and not self.options.dates:
                raise self._error(text, f"but other dates are {order}")
        moments = to_dates(self.dates, order).set_axis(self.dates)
        if moments.isna().any():
            raise self._error(moments.index[moments.isna()][0], "which is not in the calendar")
        codes, texts = self._distinct
        return moments.reindex(texts).iloc[codes].set_axis(self.cells.index)

    def _each(self, convert: Callable[[str], Any], dtype: type) -> pd.Series:
        codes, texts = self._distinct
        values: np.ndarray = np.array([convert(text) for text in texts], dtype=dtype)
        return pd.Series(values[codes], index=self.cells.index, dtype=dtype)

    def _error(self, text: str, cause: str, mend: str = "Mend the column") -> ValueError:
        codes, texts = self._distinct
        where = self.cells.index[np.argmax(codes == texts.index(text))]
        return ValueError(
            f"Column {self.name!r} has {listed([text])} in {self.place} {where}, {cause}. "
            f"{mend}; or name the column in --drop or --categorical."
        )


_ID = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|\(unnamed\)|unnamed: \d+|index|idx|key|no\.?|nr\.?|#"
    r"|(row|record|case|serial|sample|patient|customer)([\W_]*(code)?[\W_]*(id|no\.?|num|number))?"
    r")|.*[a-z](Id|ID)"
)


def reason_to_leave_out(name: str, values: pd.Series) -> str | None:
    """Why a converted column cannot help a classifier, or would let it cheat; else None."""
    known = values.dropna()
    if known.empty:
        return "empty"
    distinct = known.nunique()
    is_text = values.dtype == object
    if is_text and distinct == 1 and len(known) == len(values):
        return "the same in every row"
    if distinct <= FEW or values.dtype.kind == "M":
        return None
    if is_text:
        is_rare = distinct > (0.2 if _ID.fullmatch(name) else 0.5) * len(known)
        return "identifier-like or free text" if is_rare else None
    if (known % 1 != 0).any():
        return None
    counts_rows = distinct == len(known) and (known.diff().iloc[1:].abs() == 1).mean() > 0.5
    is_serial = distinct == len(known) == known.max() - known.min() + 1
    if counts_rows or is_serial or (_ID.fullmatch(name) and distinct > 0.5 * len(known)):
        return "identifier-like"
    return None
