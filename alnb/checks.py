"""Checks of users' arguments, and the words in which messages name the cause and the mend."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import chain, count
from numbers import Integral, Real
from pkgutil import resolve_name
from typing import Any


def one_of(what: str, value: Any, choices: Iterable[str], shown: int | None = None) -> str:
    """Return `value` if it is among `choices`; else raise, listing the first `shown` of them."""
    valid = list(choices)
    if isinstance(value, str) and value in valid:
        return value
    nearest = get_close_matches(str(value), valid, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listed = ", ".join(valid[:shown]) + (", among others" if shown else "")
    raise ValueError(f"Unknown {what} {value!r}.{hint} Choose from: {listed}.")


def whole_number(what: str, value: Any, least: int = 0, most: int | None = None) -> int:
    """Return `value` as an int if it is a whole number from `least` to `most`; else raise."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{what} must be a whole number of at least {least}, not {value!r}.")
    if most is not None and int(value) > most:
        raise ValueError(f"{what} is {int(value):,}, beyond its limit. Ask for at most {most:,}.")
    return int(value)


def between(what: str, value: Any, low: float, high: float) -> float:
    """Return `value` as a float if it lies strictly between `low` and `high`; else raise."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        raise ValueError(f"{what} must be a number above {low} and below {high}, not {value!r}.")
    return float(value)


def imported(what: str, path: str) -> Any:
    """The object that `"module:attribute"` names. Any failure to import it becomes one line."""
    try:
        return resolve_name(path)
    except Exception as error:  # a user's module runs as it is imported, and can raise anything
        is_misnamed = isinstance(error, ImportError | AttributeError) or "invalid format" in str(
            error
        )
        mend = (
            "Write it as module:attribute, with the module installed or on PYTHONPATH."
            if is_misnamed
            else "Mend its module."
        )
        cause = f"{type(error).__name__}: {' '.join(str(error).split())}"
        raise ValueError(f"Cannot import the {what} {path!r}: {cause}. {mend}") from error


def made(what: str, maker: Callable[..., Any], arguments: Mapping[str, Any] | None) -> Any:
    """Call a user's class or function. Arguments that it lacks or refuses become one line."""
    try:
        return maker(**(arguments or {}))
    except TypeError as error:
        raise ValueError(
            f"Cannot make the {what} {getattr(maker, '__name__', maker)}: {error}. Give it the "
            "arguments that it takes, or make an instance and name that."
        ) from error


def listed(items: Sequence[object], most: int = 6) -> str:
    """The first few items, quoted and on one line."""
    return few([repr(x if len(x) <= 40 else x[:39] + "…") for x in map(str, items)], most)


def few(items: Sequence[object], most: int, separator: str = ", ") -> str:
    """The first few items as they are, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(map(str, items[:most])) + more


def counted(n: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def distinct_names(given: Sequence[str]) -> list[str]:
    """A name for each, no two alike."""
    names: dict[str, None] = {}
    for name in (name or "(unnamed)" for name in given):
        copies = chain([name], (f"{name} ({n})" for n in count(2)))
        names[next(copy for copy in copies if copy not in names)] = None
    return list(names)
