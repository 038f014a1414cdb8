"""Opening a study, the published one or a sweep of your own, and publishing one.

Every function takes the `--out` folder of `alnb sweep`, even while the sweep runs, or a folder
that `publish` packed. `None` or `""` means the published study.
"""

import warnings
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from alnb.protocol import Protocol
from alnb.resources import data_folder
from alnb.store import records
from alnb.store.folder import Store
from alnb.store.provenance import provenance

if TYPE_CHECKING:
    from alnb.experiment import Experiment

StudyPath = str | Path | None


def load_study(path: StudyPath = None) -> pd.DataFrame:
    """The tidy table of a study.

    Parameters
    ----------
    path : str or Path, optional
        A sweep's folder or a packed study. By default, the published study.

    Returns
    -------
    DataFrame
        A row per experiment and method, the placebo included, in the order of the cells.
        `data_dictionary` describes the columns.
    """
    from alnb.store.table import packed_table, tidy_table

    store = _open(path)
    if store.packed:
        if (table := packed_table(store)) is not None:
            return table
        warnings.warn(
            f"The table in {store.path} comes from another version of the assessment, so its "
            "curves are being assessed anew. `alnb publish` on that folder saves the new table.",
            stacklevel=2,
        )
    return tidy_table(store, store.experiments())


def data_dictionary(path: StudyPath = None) -> pd.DataFrame:
    """The type and description of each column of `load_study(path)`, indexed by column."""
    from alnb.store.table import dictionary

    return dictionary(load_study(path)).set_index("column")


def load_experiments(path: StudyPath = None) -> list["Experiment"]:
    """A study's experiments as `run_experiment` returned them, in the order of their cells.

    A packed study keeps only the methods' picks: there `picks` lacks the placebo, and
    `random_picks` has no rows.
    """
    return _open(path).experiments()


def load_curves(path: StudyPath = None) -> pd.DataFrame:
    """Every learning curve of a study.

    Returns
    -------
    DataFrame of shape (experiments * arms, steps + 1)
        Test accuracy, a column per step from 0. The index holds the cell's seven fields and `arm`:
        a method, `"placebo"`, or `"random_0"`, `"random_1"` and so on.
    """
    return _by_arm(path, picks=False).rename_axis(columns="step")


def load_picks(path: StudyPath = None) -> pd.DataFrame:
    """The training-row positions that each arm bought, in the order that it bought them.

    Returns
    -------
    DataFrame of shape (experiments * arms, pool_size)
        Indexed as `load_curves` is. A packed study has rows for the methods only.
    """
    return _by_arm(path, picks=True).rename_axis(columns="pick")


def load_protocol(path: StudyPath = None) -> Protocol:
    """The protocol that all of a study's experiments share."""
    return _open(path).protocol


def load_provenance(path: StudyPath = None) -> dict[str, Any]:
    """How a study was made: protocol, versions, commands, times and memory (docs/sweeps.md)."""
    return provenance(_open(path))


def publish(
    store: str | Path, out: str | Path, overwrite: bool = False, picks: bool = True
) -> Path:
    """Pack a study into a few small files: curves, the methods' picks, table and provenance.

    Parameters
    ----------
    store : str or Path
        A sweep's folder, or a packed study whose curves are to be assessed anew.
    out : str or Path
        The folder to write. Files in it that are no part of a study are left alone.
    overwrite : bool
        Whether to replace a packed study that `out` holds already.
    picks : bool
        Whether to keep the methods' picks, which take about as much room as the curves.

    Returns
    -------
    Path
        `out`.
    """
    from alnb.store.pack import pack

    out = Path(out).expanduser()
    pack(Store.open(store), out, overwrite, picks)
    return out


def _open(path: StudyPath) -> Store:
    return Store.open(path or data_folder() / "study")


def _by_arm(path: StudyPath, picks: bool) -> pd.DataFrame:
    index, rows = [], []
    for experiment in load_experiments(path):
        cell = astuple(experiment.cell)
        for arm, scores, bought in records.arms(experiment):
            if (row := bought if picks else scores) is not None:
                index.append((*cell, arm))
                rows.append(row)
    if not rows:
        raise ValueError(f"{path} was published without picks. Publish it again with them.")
    names = [*records.CELL_COLUMNS, "arm"]
    return pd.DataFrame(np.array(rows), pd.MultiIndex.from_tuples(index, names=names)).sort_index()
