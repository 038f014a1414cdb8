"""Decide what each column of text holds, and convert it. What is ambiguous is refused.

First come numbers and dates as people write them, a cell at a time; then the whole `Column`.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alnb.checks import listed
from alnb.tables.options import MISSING_AMONG_NUMBERS, ReadOptions, key, missing_keys, tidy

_FORM = re.compile(
    r"(?P<before>[-+($€£¥₹ ]*)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.]?)(?P<power>[eE][-+]?\d+)?"
    r"(?P<after>[-) ]*)(?P<unit>(?:[^\W\d_]|[%°℃℉$€£¥₹])(?:[^\W\d_]|[%°/]){0,7}[23]?)?\)?"
)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(([,' ])\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(([.' ])\d{3})+)(,\d+)?"),
}
_CLOCK = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d{1,5}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_SIGNS = str.maketrans("\u2212\u2013\u2019\uffe5", "--'¥")
_SIGNS |= {code + 0xFEE0: code for code in range(0x21, 0x7F)}  # full-width forms


@dataclass(frozen=True)
class Numeral:
    """A text's value under each decimal mark that it allows, and the unit written beside it."""

    values: dict[str, float]
    unit: str = ""

    @property
    def mark(self) -> str | None:
        """The decimal mark, if the text allows only one."""
        return next(iter(self.values)) if len(self.values) == 1 else None


def numeral(text: str) -> Numeral | None:
    """Read `text` as a number; None if it is not one."""
    text = text.translate(_SIGNS)
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return Numeral(dict.fromkeys(".,", float("inf")))
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = (float(part or 0) for part in clock.groups())
        total = (((days * 24 + hours) * 60 + minutes) * 60 + seconds) / 3600
        return Numeral(dict.fromkeys(".,", total), "hours")
    if not (form := _FORM.fullmatch(text)) or text.count("(") != text.count(")"):
        return None
    sign = -1 if set("-(") & set(form["before"] + form["after"]) else 1
    if form["unit"] and ("-" in form["after"] or form["unit"][0].isnumeric()):  # 3-door, 10², 1½
        return None
    values = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(form["digits"]):
            plain = re.sub(rf"[^\d{mark}]", "", form["digits"]).replace(",", ".")
            values[mark] = sign * float(plain + (form["power"] or ""))
    return Numeral(values, form["before"].strip("-+( ") + (form["unit"] or "")) if values else None


_TIME = r"(?:[T, ]+\d{1,2}:\d\d.*)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_LAST = re.compile(rf"(\d\d?)([-/]|\.(?=\d\d\.|\d\.\d{{4}}))(\d\d?)\2(?:\d{{4}}|\d\d){_TIME}")
_PLAIN = (
    rf"(?:\d{{4}}(?P<gap>[-/.])\d\d?(?P=gap)\d\d?|(?:19|20)\d\d-(?:0[1-9]|1[0-2])"
    rf"|(?:[a-z]{{3,9}},? )?(?:\d\d?(?:st|nd|rd|th|\.)?[- ]{_MONTH}[-, ]+(?:\d{{4}}|\d\d)"
    rf"|{_MONTH}[- ](?:\d\d?(?:st|nd|rd|th)?[-, ]+)?\d{{4}})){_TIME}"
)
DATE = re.compile(f"{_YEAR_LAST.pattern}|{_PLAIN}", re.IGNORECASE)
_SHORT_YEAR = re.compile(rf"((?:[A-Za-z]+,? )?\d\d?(?:[-/.]\d\d?[-/.]|\D{{4,}}))(\d\d)({_TIME})")
LAST_YEAR = 2039
"""A year of two digits is this one or one of the 99 before it, unless the user names another."""
THIS_YEAR = pd.Timestamp.now().year


def with_century(text: str, last_year: int) -> str:
    """The date `text`, with a year of two digits written in full: `last_year` at the latest."""
    if not (form := _SHORT_YEAR.fullmatch(text)):
        return text
    return f"{form[1]}{last_year - (last_year - int(form[2])) % 100}{form[3]}"


def orders(text: str) -> set[str]:
    """The orders of day and month under which `text` is a date. Empty if order is no matter."""
    if not (form := _YEAR_LAST.fullmatch(text)) or int(form[1]) == int(form[3]):
        return set()
    if int(form[3]) > 12:
        return {"month-first"}
    # No country that writes dots puts the month first.
    return {"day-first"} if int(form[1]) > 12 or form[2] == "." else {"day-first", "month-first"}


def are_half_converted(texts: Sequence[str]) -> bool:
    """Whether a spreadsheet seems to have read these dates with day and month the wrong way round.

    It then converts those in which both are 12 or less, and leaves the others as text.
    """
    forms = (re.match(r"\d{4}-(\d\d)-(\d\d)", text) for text in texts)
    converted = [(int(form[1]), int(form[2])) for form in forms if form]
    is_swappable = all(day <= 12 for _, day in converted) and any(m != d for m, d in converted)
    return is_swappable and {len(orders(text)) for text in texts} - {0} == {1}


def to_dates(texts: Sequence[str], order: str | None, last_year: int) -> pd.Series:
    """The moments that `texts` name, in UTC where they give a zone; NaT for an impossible one."""

    def year_first(text: str) -> str:
        if not (form := _YEAR_LAST.fullmatch(text)):
            return text
        day, month = (form[3], form[1]) if order == "month-first" else (form[1], form[3])
        year, rest = re.split(r"(?!\d)", text[form.end(3) + 1 :], maxsplit=1)
        return f"{year}-{month:0>2}-{day:0>2}{rest}" if int(month) <= 12 else ""

    plain = pd.Series([year_first(with_century(text, last_year)) for text in texts], dtype=object)
    return pd.to_datetime(plain, format="mixed", errors="coerce", utc=True).dt.tz_localize(None)


FEW = 10
"""A column with at most this many values may mix numbers and words: 1, 2, 3, "4 or more"."""

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_SERIAL = re.compile(r"[1-5]\d{4}([.,]\d+)?")  # a spreadsheet's days since 1900, from 1927 to 2064
_HALF_CONVERTED = "and other dates as text: a spreadsheet may have swapped its day and month"
_ONE_FORM = "Import the original again with this column as text, or write all its dates in one form"
_GAPS = pa.array(["", "NA", "?"])


class Column:
    """A column of text, held as its distinct values so that each is examined once."""

    def __init__(self, cells: pd.Series, place: str, options: ReadOptions) -> None:
        self.name, self.cells, self.place, self.options = str(cells.name), cells, place, options
        self.notes: list[str] = []

    @cached_property
    def plain(self) -> np.ndarray | None:
        """The values, if all are numbers that can be read in one way only: the fast path."""
        if self.options.decimal == "," or self.options.not_missing:
            return None
        texts = pa.array(self.cells.array)
        given = pc.if_else(pc.is_in(texts, _GAPS), pa.scalar(None, texts.type), texts)
        try:
            values = given.cast(pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None
        if np.isinf(values).any():
            return None
        fractions = np.flatnonzero(values % 1 > 0)
        if len(fractions) and all(_THOUSANDS.fullmatch(given[i].as_py()) for i in fractions):
            return None
        bits = values[~np.isnan(values)].view(np.int64)  # under which -0.0 is not 0.0
        has_ties = len(pd.unique(bits[:1000])) < len(bits[:1000])
        merges_spellings = has_ties and len(pd.unique(bits)) < len(given.drop_null().unique())
        return None if merges_spellings else values

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, list[str]]:
        codes, texts = self.cells.factorize()
        return codes, [tidy(text) for text in texts.tolist()]

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each value occurs, in order of appearance, without the missing ones."""
        codes, texts = self._distinct
        counts, missing = Counter[str](), missing_keys(self.options)
        for text, count in zip(texts, np.bincount(codes).tolist(), strict=True):
            if key(text) not in missing:
                counts[text] += count
        return counts

    @cached_property
    def numerals(self) -> dict[str, Numeral]:
        return {text: found for text in self.counts if (found := numeral(text))}

    @cached_property
    def dates(self) -> list[str]:
        return [text for text in self.counts if DATE.fullmatch(text)]

    @property
    def are_grades(self) -> bool:
        """Whether the numerals are such as 1, 1-, 2 and 2-, where the dash need not be a sign."""
        are_short = all(re.fullmatch(r"\d\d?-?", text) for text in self.numerals)
        return are_short and any(text.endswith("-") for text in self.numerals)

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
        """Numbers, dates, categories or text.

        `mark` and `order` are what the whole table has proved; `presumed` is the decimal mark
        that its format suggests.
        """
        if self.plain is not None:
            return pd.Series(self.plain, index=self.cells.index)
        if self._holds("a date", self.dates):
            return self._as_dates(order)
        serials = [*filter(_SERIAL.fullmatch, self.counts)] if self.dates else []
        if serials and len(self.dates) + len(serials) == len(self.counts):
            raise self._error(serials[0], _HALF_CONVERTED, _ONE_FORM)
        every = Counter(found.unit for found in self.numerals.values())
        units, usual = [*filter(None, every)], dict(every.most_common(1))
        if len(every) == 2 and "".join(every) in set("$€£¥₹"):  # a currency sign may be left off
            usual = every
        if self.are_grades or (len(units) > 1 and len(self.counts) <= FEW):  # 1st, 2nd, 3rd
            return self.as_categories()
        if self._holds(
            "a number", [t for t, found in self.numerals.items() if found.unit in usual]
        ):
            return self._as_numbers(mark, presumed)
        if len(units) > 1 and len(self.numerals) == len(self.counts) and len(units) <= 3:
            raise self._error(list(self.numerals)[0], f"but its units differ ({listed(units)})")
        texts = self._each(lambda text: text if text in self.counts else None, object)
        return texts if is_prose(texts) else self.as_categories()

    def as_categories(self) -> pd.Series:
        """Each value under the commonest of its spellings."""
        keys = {text: key(text, self.options.keep_case) for text, _ in self.counts.most_common()}
        return self._each(self._merge(keys, "--keep-case keeps letter cases apart").get, object)

    def _merge(self, keys: dict[str, str], mend: str) -> dict[str, str]:
        """Each text -> the first that has its key, with a note if any share one."""
        spellings: dict[str, list[str]] = {}
        for text, found in keys.items():
            spellings.setdefault(found, []).append(text)
        if merged := [" = ".join(same) for same in spellings.values() if len(same) > 1]:
            self._note(f"spellings were merged: {listed(merged, 3)}. {mend}")
        return {text: spellings[found][0] for text, found in keys.items()}

    def _note(self, what: str) -> None:
        self.notes.append(f"In {self.name!r}, {what}.")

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
        own = Counter(found.mark for found in self.numerals.values() if found.mark)
        mark = self.options.decimal or max(own, key=own.__getitem__, default=mark)
        doubtful = [t for t, found in self.numerals.items() if len({*found.values.values()}) > 1]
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
            self._note(f"numbers were read without their unit, {unit!r}")
        if negative := [text for text in values if "(" in text or text.endswith("-")]:
            self._note(f"{negative[0]!r} and its like were read as negative")
        if doubtful and not own and not self.options.decimal:
            self._note(f"{doubtful[0]!r} was read as {values[doubtful[0]]:.15g}; see --decimal")
        self._merge({t: repr(v) for t, v in values.items()}, "--categorical keeps them apart")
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
        if are_half_converted(self.dates):
            first = next(text for text in self.dates if not orders(text))
            raise self._error(first, _HALF_CONVERTED, _ONE_FORM)
        last = self.options.last_year or LAST_YEAR
        short = [text for text in self.dates if with_century(text, last) != text]
        for text in [] if self.options.last_year else short:
            if (late := with_century(text, last)) != (early := with_century(text, THIS_YEAR)):
                raise self._error(
                    text,
                    f"which could be {early} or {late}",
                    f"Name the latest year that may occur: --last-year {THIS_YEAR} or {last}, say",
                )
        if short:
            self._note(f"two-digit years were read as {last - 99} to {last}; see --last-year")
        moments = to_dates(self.dates, order, last).set_axis(self.dates)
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


_DATE_NAME = re.compile(
    r"(?i:(.*[\W_])?((birth)?date|birthday|dob|born|\w*datum|fecha|timestamp)([\W_].*)?"
    r"|joined|created|updated|\w+ed[\W_](at|on))|.*[a-z]Date"
)


def serials_as_dates(name: str, values: pd.Series, notes: list[str]) -> pd.Series:
    """Dates, if the name promises them and the numbers are a spreadsheet's for 1927 to 2064."""
    if values.dtype.kind != "f" or not _DATE_NAME.fullmatch(name):
        return values
    if not 10_000 <= values.min() <= values.max() < 60_000:
        return values
    notes.append(f"In {name!r}, numbers were read as a spreadsheet's dates.")
    return pd.to_datetime(values, unit="D", origin="1899-12-30").dt.round("s")


_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese. Two such characters count as a word."""
_WORD = rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+"
_ID = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|\(unnamed\)|unnamed: \d+|index|idx|key|no\.?|nr\.?|#"
    r"|(row|record|case|serial|sample|patient|customer)([\W_]*(code)?[\W_]*(id|no\.?|num|number))?"
    r")|.*[a-z](Id|ID)"
)


def is_prose(values: pd.Series) -> bool:
    """Whether a column holds free text: many different values, of three words or more."""
    if pd.api.types.infer_dtype(values) != "string":  # which a declared category is not
        return False
    known = values.dropna()
    is_varied = known.nunique() > max(FEW, min(30, len(known) / 2))
    return is_varied and known.str.count(_WORD).mean() >= 3


def reason_to_leave_out(name: str, values: pd.Series) -> str | None:
    """Why a converted column cannot help a classifier, or would let it cheat; else None."""
    known = values.to_numpy()
    known = known[pd.notna(known)]
    n, distinct, is_text = len(known), len(pd.unique(known)), known.dtype == object
    if not n:
        return "empty"
    if is_text and distinct == 1 and n == len(values):
        return "the same in every row"
    if distinct <= FEW or known.dtype.kind == "M" or (not is_text and (known % 1).any()):
        return None
    is_named = _ID.fullmatch(name)
    if is_text:
        is_rare = distinct > 0.2 * n if is_named else distinct > 0.5 * n and not is_prose(values)
        return "identifier-like or free text" if is_rare else None
    counts_rows = (np.abs(np.diff(known)) == 1).mean() > 0.5 or np.ptp(known) == n - 1
    is_identifier = (distinct == n and counts_rows) or (is_named and distinct > 0.5 * n)
    return "identifier-like" if is_identifier else None
