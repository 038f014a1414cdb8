"""Numbers as people write them: decimal commas, thousands marks, brackets, currencies, units."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import timedelta

_FORM = re.compile(
    r"(?P<before>[-+($€£¥₹ ]*)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.]?)(?P<power>[eE][-+]?\d+)?"
    r"(?P<after>[-) ]*)(?P<unit>(?:[^\W\d_]|[%°$€£¥₹])(?:[^\W\d_]|[%°/]){0,7}[23]?)?\)?"
)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(([,' ])\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(([.' ])\d{3})+)(,\d+)?"),
}
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")
_SIGNS = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": "'"})


@dataclass(frozen=True)
class Numeral:
    """A text's value under each decimal mark that it allows, and the unit written beside it."""

    values: dict[str, float]
    unit: str = ""

    @property
    def mark(self) -> str | None:
        """The decimal mark, if the text allows only one."""
        return next(iter(self.values)) if len(self.values) == 1 else None

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.values.values())) > 1


def numeral(text: str) -> Numeral | None:
    """Read `text` as a number; None if it is not one."""
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return Numeral(dict.fromkeys(".,", float("inf")))
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds = (float(part or 0) for part in clock.groups())
        span = timedelta(hours=hours, minutes=minutes, seconds=seconds)
        return Numeral(dict.fromkeys(".,", span / timedelta(hours=1)), "h:mm")
    if not (form := _FORM.fullmatch(text)) or text.count("(") != text.count(")"):
        return None
    sign = -1 if set("-(") & set(form["before"] + form["after"]) else 1
    if "-" in form["after"] and form["unit"]:  # 3-door
        return None
    values = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(form["digits"]):
            plain = re.sub(rf"[^\d{mark}]", "", form["digits"]).replace(",", ".")
            values[mark] = sign * float(plain + (form["power"] or ""))
    unit = form["before"].strip("-+( ") + (form["unit"] or "")
    return Numeral(values, unit) if values else None
