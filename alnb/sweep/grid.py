"""The cells of a sweep: every combination of some factor values, or a balanced sample of them."""

import math
import random
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations, islice, product
from pathlib import Path
from typing import Any

from alnb.protocol import FACTORS, Cell, Protocol

MAX_CELLS = 100_000
EXAMPLE = Cell("sd7", "continuous", 2, "logreg", 25, 0.2)
"""Supplies the factors that notebook 04 is not given."""


@dataclass(frozen=True)
class Study:
    """What to simulate. `folder` is searched for the modules of users' strategies."""

    cells: tuple[Cell, ...]
    protocol: Protocol
    name: str = "study"
    description: str = ""
    folder: Path | None = None

    def check(self) -> None:
        """Refuse what cannot be simulated, before anything is."""
        self.check_methods()
        self.check_tasks()

    def check_methods(self) -> None:
        """Make users' strategies importable, and refuse a method that is unknown."""
        from alnb.strategies import resolve

        if any(":" in method for method in self.protocol.methods):
            folders = dict.fromkeys(str(folder) for folder in (self.folder, Path.cwd()) if folder)
            sys.path.extend([folder for folder in folders if folder not in sys.path])
        for method in self.protocol.methods:
            resolve(method)

    def check_tasks(self) -> None:
        """Refuse a Bayes error that one of the tasks cannot have."""
        from alnb.experiment import check_cell

        for cell in {(cell.task, cell.bayes_error): cell for cell in self.cells}.values():
            check_cell(cell, self.protocol)


def factor_values(name: str, values: Any) -> list[Any]:
    """One value of a factor, or a list of them, as a checked list without repeats."""
    listed = values if isinstance(values, list | tuple) else [values]
    if isinstance(values, str) and "," in values:
        raise ValueError(f"Put the values of {name} in square brackets: [{values}].")
    if not listed:
        raise ValueError(f"{name} has no values. List one or more, or leave it out.")
    return list(dict.fromkeys(asdict(replace(EXAMPLE, **{name: x}))[name] for x in listed))


def grid(factors: Mapping[str, Sequence[Any]]) -> list[Cell]:
    """Every combination of the factors' values. A factor left out has those of Table 1."""
    values = {**FACTORS, "replicate": (0,), **factors}
    check_size(math.prod(map(len, values.values())))
    return [Cell(**dict(zip(values, row, strict=True))) for row in product(*values.values())]


def check_size(cells: int) -> None:
    """Refuse a grid too large to be meant."""
    if cells > MAX_CELLS:
        raise ValueError(
            f"The grid has {cells:,} cells, and a sweep takes at most {MAX_CELLS:,}. "
            "List fewer values or replicates, or split the study into several files."
        )


def sample_datasets(cells: Sequence[Cell], count: int) -> list[Cell]:
    """The cells of `count` data sets that spread evenly over the factors' values."""
    datasets = sorted({cell.dataset for cell in cells})
    if count > len(datasets):
        raise ValueError(f"The grid has only {len(datasets)} data sets, so {count} is too many.")
    chosen = set(islice(balanced(datasets), count))
    return [cell for cell in cells if cell.dataset in chosen]


def balanced(rows: Sequence[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    """Rows of factor values, in an order whose every beginning is nearly balanced.

    Each next row is the one whose values, and then whose pairs of values, have been used least,
    among up to 300 candidates. The order depends on nothing but the set of rows.
    """
    shuffler = random.Random(0)  # only random() is promised to stay the same in later Pythons
    waiting = iter(sorted(sorted(rows), key=lambda _: shuffler.random()))
    candidates = list(islice(waiting, 300 if len(rows) < 3000 else 10))
    used: Counter[Any] = Counter()

    def wear(row: tuple[Any, ...]) -> tuple[int, int]:
        values = list(enumerate(row))
        return sum(used[x] for x in values), sum(used[pair] for pair in combinations(values, 2))

    while candidates:
        row = min(candidates, key=wear)
        candidates.remove(row)
        candidates.extend(islice(waiting, 1))
        used.update([*enumerate(row), *combinations(enumerate(row), 2)])
        yield row
