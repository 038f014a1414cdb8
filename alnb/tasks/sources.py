"""Where a cell's rows come from: a built-in task, a user's function, or a table."""

import hashlib
import inspect
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from alnb.checks import imported, one_of
from alnb.protocol import Cell, Protocol
from alnb.protocol.definitions import SHAPE_FACTORS, Definition
from alnb.tables import Table, read_table
from alnb.tables.encoding import Features, features_for, has_text
from alnb.tables.options import ReadOptions
from alnb.tables.screening import as_list, screen
from alnb.tables.splits import class_codes, draw_split, draw_start, labelled_rows
from alnb.tasks import Task, make_task

MAX_VALUES = 100_000_000
"""Rows times columns that one experiment may draw, which take 800 MB."""
_CARE = ("group", "keep", "as_is")


@dataclass(frozen=True)
class Dataset:
    """What all the arms of a cell share.

    Attributes
    ----------
    y_train, y_test : class codes from 0.
    initial : the training-row positions that are labelled at the start.
    key : what every seed derives from.
    classes : the label that each code stands for; None for a built-in task's 0 and 1.
    shown : gives a table's training rows as strategies see them, encoded and standardised.
    """

    X_train: Any
    y_train: np.ndarray
    X_test: Any
    y_test: np.ndarray
    initial: np.ndarray
    key: tuple[object, ...]
    classes: np.ndarray | None = None
    shown: Any = None

    @property
    def n_classes(self) -> int:
        return 2 if self.classes is None else len(self.classes)

    @property
    def pool_size(self) -> int:
        return len(self.y_train) - len(self.initial)


def stream(*key: object) -> np.random.Generator:
    """A random stream that depends on `key` alone, in any process and on any platform."""
    digest = hashlib.sha256("/".join(map(str, key)).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest, "little"))


class Source(ABC):
    """Gives each cell of one task its `Dataset`. Get one from `open_source`."""

    def __init__(self, definition: Definition) -> None:
        self.definition, self.name = definition, definition.name
        self.is_table = definition.table is not None
        self.notes: list[str] = []

    @abstractmethod
    def dataset(self, cell: Cell, protocol: Protocol, classifier: Any) -> Dataset:
        """The cell's rows, the initial ones first, in the form that `classifier` takes."""

    @abstractmethod
    def sizes(self, cell: Cell, protocol: Protocol) -> tuple[int, int, int]:
        """The number of rows in the pool and in the test set, and the number of columns."""

    @abstractmethod
    def check(self, cell: Cell, protocol: Protocol) -> None:
        """Refuse a cell that this source cannot serve."""

    def plenty(self, cell: Cell, protocol: Protocol, rng: np.random.Generator) -> Dataset | None:
        """Fresh rows to estimate the optimum error on, if there is no end to them."""
        return None

    def effective_bayes_error(self, cell: Cell, protocol: Protocol) -> float:
        return math.nan

    def digest(self) -> str | None:
        """A digest of the rows, where the definition and its code do not settle them."""
        return None


def open_source(definition: Definition) -> Source:
    """The source that a task's definition describes. A table is read here."""
    kinds = {"table": _Table, "function": _Function}
    return kinds.get(definition.source, _BuiltIn)(definition)


class _Drawn(Source):
    """A task that gives as many independent rows as are asked for."""

    @abstractmethod
    def sampler(self, cell: Cell, protocol: Protocol) -> Callable[[int, Any], tuple[Any, Any]]:
        """A function of the number of rows and a random stream."""

    def coded(self, train: Any, test: Any, cell: Cell) -> Dataset:
        (X, y), (X_test, y_test) = train, test
        return Dataset(X, y, X_test, y_test, np.arange(cell.n_initial), cell.dataset)

    def dataset(self, cell: Cell, protocol: Protocol, classifier: Any) -> Dataset:
        sample, rng = self.sampler(cell, protocol), stream(*cell.dataset, "train")
        test = sample(protocol.test_size, stream(*cell.dataset, "test"))
        n, n_classes = cell.n_initial + protocol.pool_size, max(len(set(test[1].tolist())), 2)
        return self.coded(draw_start(lambda: sample(n, rng), cell.n_initial, n_classes), test, cell)

    def plenty(self, cell: Cell, protocol: Protocol, rng: np.random.Generator) -> Dataset:
        sample = self.sampler(cell, protocol)
        train = sample(protocol.optimum_train_size, rng)
        return self.coded(train, sample(protocol.optimum_test_size, rng), cell)

    def sizes(self, cell: Cell, protocol: Protocol) -> tuple[int, int, int]:
        return protocol.pool_size, protocol.test_size, cell.dimension or 2

    def check(self, cell: Cell, protocol: Protocol) -> None:
        if (protocol.budget or 0) > protocol.pool_size:
            raise ValueError(
                f"A budget of {protocol.budget:,} is beyond the pool of {protocol.pool_size:,} "
                f"rows that {self.name} gives. Lower it, or raise pool_size."
            )
        rows = cell.n_initial + protocol.pool_size + protocol.test_size
        if protocol.optimum_sets:
            rows = max(rows, protocol.optimum_train_size + protocol.optimum_test_size)
        if (values := rows * (cell.dimension or 1)) > MAX_VALUES:
            raise ValueError(
                f"{rows:,} rows at a dimension of {cell.dimension:,} are {values:,} values, and an "
                f"experiment draws at most {MAX_VALUES:,}. Ask for fewer rows or dimensions."
            )


class _BuiltIn(_Drawn):
    def task(self, cell: Cell, protocol: Protocol) -> Task:
        shape: Any = cell.bayes_error, cell.input_type, cell.dimension, protocol.levels
        return make_task(self.definition.use, *shape)

    def sampler(self, cell: Cell, protocol: Protocol) -> Callable[[int, Any], tuple[Any, Any]]:
        return self.task(cell, protocol).sample

    def effective_bayes_error(self, cell: Cell, protocol: Protocol) -> float:
        return self.task(cell, protocol).effective_bayes_error

    def check(self, cell: Cell, protocol: Protocol) -> None:
        self.task(cell, protocol)
        if self.definition.arguments:
            raise ValueError(f"The task {self.name} takes no arguments. Set its factors instead.")
        super().check(cell, protocol)


class _Function(_Drawn):
    """A user's function `(n, rng) -> (X, y)`. Classifiers get its features as they are."""

    @cached_property
    def function(self) -> Callable[..., Any]:
        return _function(self.definition, "a function of (n, rng) that returns (X, y)")

    def sample(self, n: int, rng: np.random.Generator, **factors: Any) -> tuple[Any, np.ndarray]:
        made = _made_by(self.name, self.function, n, rng, **self.definition.arguments | factors)
        X, y = labelled_rows(*((made[0].X, made[0].y) if isinstance(made[0], Table) else made))
        if len(y) != n:
            raise ValueError(f"The task {self.name} gave {len(y):,} labelled rows, not n = {n:,}.")
        order = rng.permutation(n)  # they may come a class at a time
        return getattr(X, "iloc", X)[order], y.to_numpy()[order]

    def sampler(self, cell: Cell, protocol: Protocol) -> Callable[[int, Any], tuple[Any, Any]]:
        factors = {name: x for name in SHAPE_FACTORS if (x := getattr(cell, name)) is not None}
        return lambda n, rng: self.sample(n, rng, **factors)

    def coded(self, train: Any, test: Any, cell: Cell) -> Dataset:
        codes, classes = pd.factorize(np.concatenate([train[1], test[1]]), sort=True)
        y_train, y_test = np.split(codes, [len(train[1])])
        initial = np.arange(cell.n_initial)
        return Dataset(train[0], y_train, test[0], y_test, initial, cell.dataset, classes)

    def check(self, cell: Cell, protocol: Protocol) -> None:
        super().check(cell, protocol)
        sample = self.sampler(cell, protocol)
        X, y = sample(protocol.test_size, stream("check"))
        if _digest(X, y) != _digest(*sample(protocol.test_size, stream("check"))):
            raise ValueError(
                f"The task {self.name} gives other rows each time, so its results could not be "
                "repeated or added to. Draw only from rng; for a random_state, pass "
                "int(rng.integers(2**31))."
            )
        class_codes(pd.Series(y), fewest=1)  # refuses a single class, and continuous values
        self.dataset(cell, protocol, None)

    def digest(self) -> str | None:
        """Of a hundred rows, so that a change to a file that the function reads is noticed too."""
        try:
            inspect.signature(self.function).bind(100, None, **self.definition.arguments)
        except TypeError:  # it needs a cell's factors
            return None
        return _digest(*self.sample(100, stream("digest")))


class _Table(Source):
    """A table, split anew for each replicate and prepared as `compare` prepares it."""

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        made, entry = _table_rows(definition), definition.table or {}
        if not isinstance(as_is := entry.get("as_is", False), bool):
            raise ValueError(f"as_is must be true or false, not {as_is!r}.")
        try:
            rows = screen(*made, entry.get("group"), entry.get("keep", ()), as_is, True)
        except ValueError as error:
            raise _in_a_study(definition.use if definition.folder else self.name, error) from error
        self.X, self.y, self.codes, self.classes = rows.X, rows.y, rows.codes, rows.classes
        self.groups, self.notes = rows.groups, [*rows.doubts, *rows.notes]
        self._features: dict[str, Features] = {}
        self._n_train: dict[float, int] = {}

    def n_train(self, test_share: float) -> int:
        """The training rows that every replicate has, although groups make splits differ."""
        if test_share not in self._n_train:
            rng, draws = stream("sizes"), range(1 if self.groups is None else 20)
            splits = (draw_split(self.codes, test_share, 0, rng, self.groups) for _ in draws)
            self._n_train[test_share] = min(len(split.train) for split in splits)
        return self._n_train[test_share]

    def dataset(self, cell: Cell, protocol: Protocol, classifier: Any) -> Dataset:
        rng, share = stream(*cell.dataset, "split"), protocol.test_share
        splits = (draw_split(self.codes, share, cell.n_initial, rng, self.groups) for _ in count())
        split = next(split for split in splits if len(split.train) >= self.n_train(share))
        pool = np.delete(split.train, split.initial)[: self.sizes(cell, protocol)[0]]
        train = np.concatenate([split.train[split.initial], pool])
        test = np.sort(rng.permutation(split.test)[: protocol.max_test])
        if cell.classifier not in self._features:
            self._features[cell.classifier] = features_for(classifier, self.X)
        X_train, X_test, shown = self._features[cell.classifier].at(train, test)
        y_train, y_test, initial = self.codes[train], self.codes[test], np.arange(cell.n_initial)
        return Dataset(X_train, y_train, X_test, y_test, initial, cell.dataset, self.classes, shown)

    def sizes(self, cell: Cell, protocol: Protocol) -> tuple[int, int, int]:
        test = len(self.codes) - self.n_train(protocol.test_share)
        pool = len(self.codes) - test - cell.n_initial
        columns = self.X.shape[1] if self.X.ndim > 1 else 1
        return min(pool, protocol.max_pool or pool), min(test, protocol.max_test or test), columns

    def check(self, cell: Cell, protocol: Protocol) -> None:
        if cell.n_initial < (n_classes := len(self.classes)):
            raise ValueError(
                f"An n_initial of {cell.n_initial} cannot hold all {n_classes} classes of "
                f"{self.name}. Ask for at least {n_classes}, and better {2 * n_classes}."
            )
        if (pool := self.sizes(cell, protocol)[0]) < 2:
            raise ValueError(
                f"An n_initial of {cell.n_initial} leaves no pool in {self.name}, which has "
                f"{pool + cell.n_initial:,} training rows. List smaller values, for the whole "
                "study or in this table's entry; left out, they are 10, 25, 50 and 100."
            )
        if not self.definition.folder and _Table(self.definition).digest() != self.digest():
            raise ValueError(f"The table {self.name} differs each time that it is made. Seed it.")

    def digest(self) -> str:
        """Groups change it, so that a store cannot mix splits that respect them with others."""
        rows = _digest(self.X, self.y, exact=bool(self.definition.folder))
        return rows if self.groups is None else rows + _digest(self.groups, [])


def _table_rows(definition: Definition) -> tuple[Any, Any]:
    name, use = definition.name, definition.use
    if definition.folder:
        use = table_file(definition)
    elif for_files := [key for key in definition.table or () if key not in _CARE]:
        raise ValueError(f"{', '.join(for_files)} is for a file, and {name} is none.")
    elif definition.import_path or callable(use):
        function = _function(definition, "a function that returns (X, y)")
        return _made_by(name, function, **definition.arguments)
    if definition.arguments:
        raise ValueError(f"The table {name} takes no arguments. Write its options beside `table`.")
    return _made_by(name, lambda: use)


def table_file(definition: Definition) -> Table:
    """Read the file that a table's definition names, and verify its checksum if it has one."""
    path, options = Path(definition.folder, definition.use), dict(definition.table or {})
    reading = (field.name for field in fields(ReadOptions))
    known = ["label", "name", "n_initial", "sha256", "group", "as_is", *reading]
    for key in options:
        one_of("key of a table", key, known)
    is_public = path.parent == Path(os.environ.get("ALNB_PUBLIC_TABLES", ""))
    if not path.is_file():
        if is_public:
            raise ValueError(
                f"There is no table {path}. Run `alnb fetch`, or set ALNB_PUBLIC_TABLES to the "
                "folder that holds it."
            )
        mend = "Set the variable in its path" if "$" in str(path) else "Mend its path"
        raise ValueError(f"There is no table {path}. {mend}, which starts at the study file.")
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    expected = str(options.pop("sha256", checksum)).lower()
    if expected != checksum and expected not in _checksums_by_line_end(path):
        mend = "Move it away, and run `alnb fetch`." if is_public else "Fetch it again."
        raise ValueError(
            f"{path} is not the table that the study names: its sha256 is {checksum}, not "
            f"{expected}. {mend}"
        )
    options.pop("as_is", None)
    if "group" in options:  # its cells are then taken as they stand
        options["drop"] = [*as_list(options.get("drop", [])), options.pop("group")]
    flat = ((key, tuple(x) if isinstance(x, list) else x) for key, x in options.items())
    return _read(path, checksum, tuple(flat))


def _checksums_by_line_end(path: Path) -> list[str]:
    """Git and Windows may change a text file's line ends, which leaves its rows as they were."""
    lines = path.read_bytes().replace(b"\r\n", b"\n")
    return [hashlib.sha256(x).hexdigest() for x in (lines, lines.replace(b"\n", b"\r\n"))]


@lru_cache(maxsize=64)
def _read(path: Path, checksum: str, options: tuple[tuple[str, Any], ...]) -> Table:
    """`read_table`, once for each content of a file."""
    try:
        return read_table(path, **dict(options))
    except ValueError as error:
        raise _in_a_study(path.name, error) from error


def _in_a_study(name: str, error: ValueError) -> ValueError:
    as_keys = f"In a study, options are keys of the entry: {{table: {name}, label: y}}."
    return ValueError(f"{name}: {error} {as_keys if '--' in str(error) else ''}")


def _function(definition: Definition, what: str) -> Callable[..., Any]:
    path = definition.import_path
    found = imported("task", path) if path else definition.use
    if not callable(found):
        raise ValueError(f"The task {definition.name} must be {what}, not {type(found).__name__}.")
    return found


def _made_by(name: str, function: Any, /, *given: Any, **more: Any) -> tuple[Any, Any]:
    """The (X, y) that a function returns; or its `Table`, and None."""
    try:
        made = function(*given, **more)
    except Exception as error:  # a user's function may raise anything
        raise ValueError(
            f"The task {name} failed: {type(error).__name__}: {error}. A task is a function of "
            "(n, rng); a whole table is one of no arguments, written {table: module:function}."
        ) from error
    if isinstance(made, Table):
        return made, None
    pair = (made.X, made.y) if hasattr(made, "X") else made
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise ValueError(f"The task {name} must give (X, y), not a {type(made).__name__}.")
    return pair[0], pair[1]


def _digest(X: Any, y: Any, exact: bool = False) -> str:
    """Of the values and column names, however they were saved.

    Unless `exact`, numbers count to seven digits, on which processors agree. The way that text is
    encoded counts too, so that a store cannot mix two ways.
    """
    digest = hashlib.sha256(b"words and runs" if has_text(X) else b"")
    if sparse.issparse(X):
        rows, columns, values = sparse.find(X)
        X = pd.DataFrame({"row": rows, "column": columns, "value": values})
    for name, column in [*pd.DataFrame(X).items(), ("", pd.Series(y))]:
        digest.update(repr(str(name)).encode())
        if column.dtype.kind in "biuf":
            digits, powers = np.frexp(column.to_numpy(float, na_value=np.inf))
            digest.update(digits.astype("<f8" if exact else "<f4").tobytes())
            digest.update(powers.astype("<i4").tobytes())
        else:
            digest.update(repr(["" if pd.isna(x) else str(x) for x in column.tolist()]).encode())
    return digest.hexdigest()
