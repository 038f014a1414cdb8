"""An experiment as rows of a Parquet table, one row an arm; back again; and choosing among them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from alnb.checks import few, one_of
from alnb.protocol import Cell, Experiment, Protocol
from alnb.study.identity import FORMAT_VERSION

CELL_COLUMNS = [field.name for field in fields(Cell)]

SCHEMA = pa.schema(
    {
        "task": pa.string(),
        "input_type": pa.string(),
        "dimension": pa.int64(),
        "classifier": pa.string(),
        "n_initial": pa.int64(),
        "bayes_error": pa.float64(),
        "replicate": pa.int64(),
        "arm": pa.string(),
        "correct": pa.list_(pa.int32()),
        "picks": pa.list_(pa.int32()),
        "test_size": pa.int64(),
        "batch_size": pa.int64(),
        "tie_share": pa.float64(),
        "effective_bayes_error": pa.float64(),
        "optimum_error": pa.float64(),
        "seconds": pa.float64(),
        "scores": pa.list_(pa.float64()),
        "pool_size": pa.int64(),
        "whole_pool_score": pa.float64(),
        "notes": pa.string(),
        "query_seconds": pa.float64(),
    }
)
_SINCE_FORMAT_2 = {"scores", "pool_size", "whole_pool_score", "notes"}


class DamagedResult(ValueError):
    """A result file is truncated or corrupt, or is not the one that its name promises."""


def arms(experiment: Experiment) -> Iterator[tuple[str, np.ndarray, np.ndarray | None]]:
    """Each arm's name, scores and picks. The picks are None where a packed study left them out."""
    for name, scores in experiment.scores.items():
        yield name, scores, experiment.picks.get(name)
    for run, scores in enumerate(experiment.random_scores):
        picks = experiment.random_picks[run] if len(experiment.random_picks) else None
        yield f"random_{run}", scores, picks


def to_table(experiment: Experiment) -> pa.Table:
    """The rows of one experiment. Accuracies become counts of rows, so that ties stay exact."""
    test_size, rows = experiment.test_size, []
    names = ("test_size", "pool_size", "effective_bayes_error", "optimum_error", "seconds")
    shared = vars(experiment.cell) | {name: getattr(experiment, name) for name in names}
    shared["batch_size"] = experiment.protocol.batches(experiment.pool_size)[0]
    shared["whole_pool_score"] = experiment.whole_pool_score
    for arm, scores, picks in arms(experiment):
        row = shared | {"arm": arm, "picks": picks, "tie_share": experiment.tie_share.get(arm)}
        row["query_seconds"] = experiment.query_seconds.get(arm)
        row["notes"] = json.dumps(experiment.notes[arm]) if arm in experiment.notes else None
        if experiment.protocol.metric != "accuracy":
            row["scores"] = scores
        else:
            row["correct"] = correct = np.rint(scores * test_size).astype(np.int32)
            if not np.array_equal(correct / test_size, scores):
                raise ValueError(
                    f"The scores of {arm} in {experiment.cell.name} are not accuracies on "
                    f"{test_size} test rows, so the store cannot keep them exactly."
                )
        rows.append(row)
    return pa.Table.from_pylist(rows, schema=SCHEMA)


def to_parquet(experiment: Experiment, versions: list[dict[str, str]]) -> bytes:
    """An experiment's own file. `versions` are of the libraries that made it, oldest first."""
    about = {"format_version": FORMAT_VERSION, "versions": versions[-1]}
    about["earlier_versions"] = [one for one in versions if one != versions[-1]]
    return parquet_bytes(to_table(experiment).replace_schema_metadata({"alnb": json.dumps(about)}))


def parquet_bytes(table: pa.Table, **options: Any) -> bytes:
    buffer = pa.BufferOutputStream()
    pq.write_table(table, buffer, compression="zstd", write_page_checksum=True, **options)
    return buffer.getvalue().to_pybytes()


def versions_in(path: Path) -> list[dict[str, str]]:
    about = json.loads(pq.read_schema(path).metadata[b"alnb"])
    return [*about.get("earlier_versions", []), about["versions"]]


def read_parquet(path: Path, mend: str) -> pa.Table:
    content = pa.BufferReader(path.read_bytes())  # so that an error below is the content's fault
    try:
        return pq.ParquetFile(content, page_checksum_verification=True).read(use_threads=False)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DamagedResult(f"{path} is truncated or damaged. {mend}") from error


def is_whole(table: pa.Table, protocol: Protocol) -> bool:
    """Whether an experiment has its columns and its last row. Checksums cover only the pages."""
    types = dict(zip(table.column_names, table.schema.types, strict=True))
    excused = {"query_seconds", *(() if types.keys() & _SINCE_FORMAT_2 else _SINCE_FORMAT_2)}
    typed = all(types.get(f.name) == f.type for f in SCHEMA if f.name not in excused)
    return typed and f"random_{protocol.n_random - 1}" in table["arm"].to_pylist()


def with_picks(curves: pa.Table, picks: pa.Table) -> pa.Table:
    """A packed study's curves, each with its picks if those were kept."""
    names = [*CELL_COLUMNS, "arm"]
    keys = [
        zip(*table.select(names).to_pydict().values(), strict=True) for table in (picks, curves)
    ]
    row_of = {key: row for row, key in enumerate(keys[0])}
    rows = pa.array([row_of.get(key) for key in keys[1]], pa.int64())
    return curves.append_column("picks", picks["picks"].take(rows))


def from_table(table: pa.Table, protocol: Protocol) -> Iterator[Experiment]:
    """The experiments in a table whose rows come experiment by experiment."""
    curves = "correct" if protocol.metric == "accuracy" else "scores"
    lists = [name for name in ("correct", "scores", "picks") if name in table.column_names]
    rows = table.drop_columns(lists).to_pylist()
    for row, values, picks in zip(
        rows, *(table[x].to_numpy() for x in (curves, "picks")), strict=True
    ):
        row["scores"] = values / row["test_size"] if curves == "correct" else values.copy()
        row["picks"] = None if picks is None else picks.astype(np.int64)

    baseline = {"placebo", *(f"random_{run}" for run in range(protocol.n_random))}

    @cache
    def having(*methods: str) -> Protocol:
        return protocol if methods in ((), protocol.methods) else replace(protocol, methods=methods)

    for factors, group in groupby(rows, lambda row: [row[name] for name in CELL_COLUMNS]):
        by_arm = {row["arm"]: row for row in group}
        # A sweep may have added a method since the protocol was read.
        known = dict.fromkeys([*protocol.methods, *by_arm])
        methods = [arm for arm in known if arm in by_arm and arm not in baseline]
        yield _experiment(Cell(*factors), having(*methods), methods, by_arm)


def _experiment(
    cell: Cell, protocol: Protocol, methods: list[str], by_arm: dict[str, dict[str, Any]]
) -> Experiment:
    def column(name: str) -> dict[str, Any]:
        values = {arm: by_arm[arm].get(name) for arm in (*methods, "placebo")}
        return {arm: value for arm, value in values.items() if value is not None}

    random = [by_arm[f"random_{run}"] for run in range(protocol.n_random)]
    random_picks = [row["picks"] for row in random if row["picks"] is not None]
    shared, is_table = random[0], protocol.definition("task", cell.task).table is not None
    pool_size = shared.get("pool_size") or protocol.pool_size
    batch, budget = protocol.batches(pool_size)
    return Experiment(
        cell=cell,
        protocol=protocol,
        n_labels=cell.n_initial + np.minimum(batch * np.arange(len(shared["scores"])), budget),
        scores=column("scores"),
        random_scores=np.array([row["scores"] for row in random]),
        picks=column("picks"),
        random_picks=np.array(random_picks, dtype=np.int64).reshape(-1, budget),
        tie_share=column("tie_share"),
        effective_bayes_error=shared["effective_bayes_error"],
        optimum_error=shared["optimum_error"],
        seconds=shared["seconds"],
        notes={arm: json.loads(row["notes"]) for arm, row in by_arm.items() if row.get("notes")},
        table_rows=(pool_size, shared["test_size"]) if is_table else None,
        whole_pool_score=shared.get("whole_pool_score"),
        query_seconds=column("query_seconds"),
    )


class Filters:
    """For some of a cell's fields and `method`, the value or values to keep.

    A value that the study lacks is refused, since a misspelling would otherwise drop rows unseen.
    """

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.wanted: dict[str, list[Any]] = {}
        for name, value in given.items():
            is_one = isinstance(value, str) or not isinstance(value, Iterable)
            one_of("filter", name, [*CELL_COLUMNS, "method"])
            self.wanted[name] = [value] if is_one else list(value)
        self._met: dict[str, set[Any]] = {name: set() for name in self.wanted}

    def keeps(self, row: Mapping[str, Any]) -> bool:
        """Whether a row passes the filters of the fields that it has. Its values are noted."""
        names = self.wanted.keys() & row.keys()
        for name in names:
            self._met[name].add(row[name])
        return all(row[name] in self.wanted[name] for name in names)

    def check(self, kept: int, place: object) -> None:
        """After every row has been offered: refuse values that none had, or an empty choice."""
        for name, values in self.wanted.items():
            if absent := [value for value in values if value not in self._met[name]]:
                has = few([*map(repr, sorted(self._met[name] - {None}))], 12) or "no such factor"
                raise ValueError(f"{place} has no {name} {absent[0]!r}. It has {has}.")
        if not kept:
            raise ValueError(f"Nothing in {place} passes all of {self.wanted}. Leave one out.")
