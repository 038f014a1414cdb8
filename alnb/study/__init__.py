"""Opening a study's results, published or your own, and publishing them.

`path` is the `--out` folder of `alnb sweep`, even while the sweep runs; a folder that `publish`
packed; or the name of a study that comes with alnb. `None` or `""` means the paper's, `"study"`.

`**filters` choose part of a study. Each is a field of `Cell` or `method`, with the value to keep
or a list of them: `load_study(classifier="rf", replicate=range(2))`.
"""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alnb.protocol import Experiment, Protocol
from alnb.resources import data_folder
from alnb.study import records
from alnb.study.folder import Store, provenance
from alnb.study.packing import publish as publish
from alnb.study.records import Filters
from alnb.study.table import dictionary, filtered, packed_table, tidy_table

StudyPath = str | Path | None


def load_study(path: StudyPath = None, **filters: Any) -> pd.DataFrame:
    """The tidy table of a study.

    Parameters
    ----------
    path : str or Path, optional
        A sweep's folder, a packed study, or a published study's name. By default, the paper's.
    **filters : a value or a list, for `method` or any field of `Cell`

    Returns
    -------
    DataFrame
        A row per experiment and method, the placebo included, in the order of the cells.
        `data_dictionary` describes the columns.
    """
    store, chosen = open_store(path), Filters(filters)
    if store.packed:
        if (table := packed_table(store)) is not None:
            return filtered(table, chosen, store.path)
        warnings.warn(
            f"The table in {store.path} comes from another version of the assessment, so its "
            "curves are being assessed anew. `alnb publish` on that folder saves the new table.",
            stacklevel=2,
        )
    return filtered(tidy_table(store, store.scan(chosen)), chosen, store.path)


def data_dictionary(path: StudyPath = None) -> pd.DataFrame:
    """The type and description of each column of `load_study(path)`, indexed by column."""
    return dictionary(load_study(path)).set_index("column")


def load_experiments(path: StudyPath = None, **filters: Any) -> list[Experiment]:
    """A study's experiments as `run_experiment` returned them, in the order of their cells.

    A packed study keeps only the methods' picks: there `picks` lacks the placebo, and
    `random_picks` has no rows. The filter `method` leaves the random runs in.
    """
    return sorted(_scan(path, filters), key=lambda experiment: experiment.cell)


def load_curves(path: StudyPath = None, **filters: Any) -> pd.DataFrame:
    """Every learning curve of a study.

    Returns
    -------
    DataFrame of shape (experiments * arms, steps + 1)
        The test score, a column per step from 0; NaN after the end of a shorter curve. The index
        holds the cell's seven fields and `arm`: a method, `"placebo"`, or `"random_0"`,
        `"random_1"` and so on. The filter `method` leaves those random runs in.
    """
    return _by_arm(path, filters, picks=False).rename_axis(columns="step")


def load_picks(path: StudyPath = None, **filters: Any) -> pd.DataFrame:
    """The training-row positions that each arm bought, in the order that it bought them.

    Returns
    -------
    DataFrame of shape (experiments * arms, budget)
        Indexed and padded as `load_curves` is. A packed study has rows for the methods only.
    """
    return _by_arm(path, filters, picks=True).rename_axis(columns="pick")


def load_protocol(path: StudyPath = None) -> Protocol:
    """The protocol that a study's experiments share, with every method that was swept."""
    return open_store(path).protocol


def load_provenance(path: StudyPath = None) -> dict[str, Any]:
    """How a study was made: protocol, versions, commands, times and memory (docs/sweeps.md)."""
    return provenance(open_store(path))


def open_store(path: StudyPath) -> Store:
    """The store at `path`; or, if there is no such folder, the published study of that name."""
    if not path:
        return Store.open(data_folder() / "study")
    is_name = isinstance(path, str) and not Path(path).expanduser().exists()
    if is_name and Path(path).parts[0] != ".." and (data_folder() / path / "store.json").is_file():
        return Store.open(data_folder() / path)
    return Store.open(path)


def _scan(path: StudyPath, given: dict[str, Any]) -> Iterator[Experiment]:
    filters = Filters(given)
    for one in open_store(path).scan(filters):
        methods = filters.wanted.get("method")
        yield one if methods is None else one.without(one.scores.keys() - {*methods})


def _by_arm(path: StudyPath, filters: dict[str, Any], picks: bool) -> pd.DataFrame:
    index, rows = [], []
    for experiment in _scan(path, filters):
        for arm, scores, bought in records.arms(experiment):
            if (row := bought if picks else scores) is not None:
                index.append((*vars(experiment.cell).values(), arm))
                rows.append(row)
    if not rows:
        raise ValueError(f"{path} was published without picks. Publish it again with them.")
    if min(map(len, rows)) < (longest := max(map(len, rows))):
        rows = [np.concatenate([row, np.full(longest - len(row), np.nan)]) for row in rows]
    names = [*records.CELL_COLUMNS, "arm"]
    return pd.DataFrame(np.array(rows), pd.MultiIndex.from_tuples(index, names=names)).sort_index()
