"""An experiment as rows of an Arrow table, one row an arm, and back again."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from alnb.protocol import Cell, Protocol

if TYPE_CHECKING:
    from alnb.experiment import Experiment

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
    }
)


def arms(experiment: "Experiment") -> Iterator[tuple[str, np.ndarray, np.ndarray | None]]:
    """Each arm's name, scores and picks. The picks are None where a packed study left them out."""
    for name, scores in experiment.scores.items():
        yield name, scores, experiment.picks.get(name)
    for run, scores in enumerate(experiment.random_scores):
        picks = experiment.random_picks[run] if len(experiment.random_picks) else None
        yield f"random_{run}", scores, picks


def to_table(experiment: "Experiment") -> pa.Table:
    """The rows of one experiment. Scores become counts of correct rows, so that ties stay exact."""
    protocol = experiment.protocol
    shared = asdict(experiment.cell) | {
        "test_size": protocol.test_size,
        "batch_size": protocol.batch_size,
        "effective_bayes_error": experiment.effective_bayes_error,
        "optimum_error": experiment.optimum_error,
        "seconds": experiment.seconds,
    }
    rows = []
    for arm, scores, picks in arms(experiment):
        correct = np.rint(scores * protocol.test_size).astype(np.int32)
        if not np.array_equal(correct / protocol.test_size, scores):
            raise ValueError(
                f"The scores of {arm} in {experiment.cell.name} are not accuracies on "
                f"{protocol.test_size} test rows, so the store cannot keep them exactly."
            )
        own = {"arm": arm, "correct": correct, "picks": picks}
        rows.append(shared | own | {"tie_share": experiment.tie_share.get(arm)})
    return pa.Table.from_pylist(rows, schema=SCHEMA)


def from_table(table: pa.Table, protocol: Protocol) -> Iterator["Experiment"]:
    """The experiments in a table whose rows come experiment by experiment."""
    from alnb.experiment import Experiment

    rows = table.drop_columns(["correct", "picks"]).to_pylist()
    for name in ("correct", "picks"):
        for row, values in zip(rows, table[name].to_numpy(), strict=True):
            row[name] = None if values is None else values.astype(np.int64)
    for factors, group in groupby(rows, lambda row: [row[name] for name in CELL_COLUMNS]):
        by_arm = {row["arm"]: row for row in group}
        random = [by_arm.pop(f"random_{run}") for run in range(protocol.n_random)]
        random_picks = [row["picks"] for row in random if row["picks"] is not None]
        cell, shared = Cell(*factors), random[0]
        yield Experiment(
            cell=cell,
            protocol=protocol,
            n_labels=cell.n_initial + protocol.batch_size * np.arange(protocol.steps + 1),
            scores={arm: row["correct"] / protocol.test_size for arm, row in by_arm.items()},
            random_scores=np.array([row["correct"] for row in random]) / protocol.test_size,
            picks={arm: row["picks"] for arm, row in by_arm.items() if row["picks"] is not None},
            random_picks=np.array(random_picks, dtype=np.int64).reshape(-1, protocol.pool_size),
            tie_share={
                arm: row["tie_share"] for arm, row in by_arm.items() if row["tie_share"] is not None
            },
            effective_bayes_error=shared["effective_bayes_error"],
            optimum_error=shared["optimum_error"],
            seconds=shared["seconds"],
        )
