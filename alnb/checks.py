"""Checks of users' arguments, with messages that name the cause and the mend."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any


def one_of(what: str, value: Any, choices: Iterable[str]) -> str:
    """Return `value` if it is among `choices`; else raise, listing them and the nearest."""
    valid = list(choices)
    if isinstance(value, str) and value in valid:
        return value
    nearest = get_close_matches(str(value), valid, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    raise ValueError(f"Unknown {what} {value!r}.{hint} Choose from: {', '.join(valid)}.")


def whole_number(what: str, value: Any, least: int = 0) -> int:
    """Return `value` as an int if it is a whole number of at least `least`; else raise."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{what} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def between(what: str, value: Any, low: float, high: float) -> float:
    """Return `value` as a float if it lies strictly between `low` and `high`; else raise."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        raise ValueError(f"{what} must be a number above {low} and below {high}, not {value!r}.")
    return float(value)
