"""False alarms and power of the two tests, from curves whose true gain is known.

Three kinds of trial are made from a study's stored curves:

- "null": each random run against the other random runs. These set the tests' thresholds, so the
  placebo stays an independent check of them.
- "shuffled": the placebo's comparison values in a random order, which removes their
  autocorrelation and changes nothing else. Only the zone applies.
- a planted gain: the placebo's curve plus a lead of known shape and height, in whole test rows.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import ndtri
from tqdm import tqdm

from alnb.analysis import rates, side_runs
from alnb.assessment.area import area_gain
from alnb.assessment.gam import fit_gam
from alnb.assessment.zone import band_width, comparison_values
from alnb.checks import between, one_of
from alnb.experiment import stream
from alnb.store.files import read_json
from alnb.study import load_experiments

if TYPE_CHECKING:
    from alnb.experiment import Experiment

SHAPES = {
    "at once": ((0, 0.03, 1), (0, 1, 0)),
    "early": ((0, 0.15, 1), (0, 1, 0)),
    "gradual": ((0, 0.5, 1), (0, 1, 0)),
    "brief": ((0, 0.1, 0.25, 1), (0, 1, 0, 0)),
    "late": ((0, 0.5, 0.75, 1), (0, 0, 1, 0)),
    "overtaken": ((0, 0.25, 0.75, 1), (0, 1, -1, 0)),
}
"""Corners of each planted lead: shares of the budget, and the lead there as a share of its height.

The first three have the same area and differ only in timing. The last has none.
"""

HEIGHTS = (0.005, 0.01, 0.02, 0.04)
TESTS = {"zone": "zone_z", "area": "area_z"}
"""Each test's column of evidence that a method is better. The larger, the stronger."""


def planted_lead(shape: str, height: float, steps: int = 100) -> np.ndarray:
    """A lead in score of shape (steps + 1,), zero at both ends as every real lead is."""
    shares, leads = SHAPES[one_of("shape", shape, SHAPES)]
    return height * np.interp(np.linspace(0, 1, steps + 1), shares, leads)


def plant(scores: np.ndarray, shape: str, height: float, test_size: int) -> np.ndarray:
    """Add a lead to a curve of accuracies, which stay counts of test rows so that ties remain."""
    lead = planted_lead(shape, height, len(scores) - 1)
    correct = np.rint(scores * test_size) + np.rint(lead * test_size)
    return np.clip(correct, 0, test_size) / test_size


def area_z(gain: Any, p_value: Any) -> Any:
    """The gain's t test as a signed normal score, comparable across numbers of random runs."""
    return np.sign(gain) * -ndtri(p_value / 2)


def with_evidence(study: pd.DataFrame) -> pd.DataFrame:
    """A study's table with the column area_z beside its zone_z."""
    return study.assign(area_z=area_z(study.gain, study.p_value))


def zone_z(A: np.ndarray) -> float:
    """`performance_zone(A).z[0]`, sooner: there is a zone if this exceeds the band's width."""
    return float(fit_gam(A, refit=False).z[0])


def evidence(scores: np.ndarray, random_scores: np.ndarray) -> tuple[float, float]:
    """One run's zone_z and area_z."""
    area = area_gain(scores, random_scores)
    return zone_z(comparison_values(scores, random_scores)), float(area_z(area.gain, area.p_value))


def trials_of(experiment: "Experiment") -> Iterator[tuple[str, float, float, float]]:
    """Every trial on one experiment, as its kind, the planted height, zone_z and area_z."""
    placebo, random = experiment.scores["placebo"], experiment.random_scores
    if len(random) < 3:
        raise ValueError("Testing a random run against the rest needs n_random of at least 3.")
    for run, scores in enumerate(random):
        yield "null", 0.0, *evidence(scores, np.delete(random, run, axis=0))
    values = stream(experiment.cell.name, "shuffle").permutation(comparison_values(placebo, random))
    yield "shuffled", 0.0, zone_z(values), np.nan
    for shape, height in product(SHAPES, HEIGHTS):
        planted = plant(placebo, shape, height, experiment.protocol.test_size)
        yield shape, height, *evidence(planted, random)


def run_trials(experiments: Sequence["Experiment"], progress: bool = False) -> pd.DataFrame:
    """A row per trial: the cell's fields, then trial (its kind), height, zone_z and area_z."""
    names = ("trial", "height", *TESTS.values())
    return pd.DataFrame(
        asdict(experiment.cell) | dict(zip(names, trial, strict=True))
        for experiment in tqdm(experiments, unit="experiment", disable=None if progress else True)
        for trial in trials_of(experiment)
    ).round(dict.fromkeys(TESTS.values(), 4))


def fingerprint(experiments: Sequence["Experiment"]) -> str:
    """A digest of the curves that the trials are made from."""
    digest = hashlib.sha256()
    for one in experiments:
        curves = np.vstack([one.scores["placebo"], one.random_scores])
        digest.update(one.cell.name.encode() + curves.astype("<f8").tobytes())
    return digest.hexdigest()[:16]


def load_trials(
    experiments: Sequence["Experiment"], path: str | Path | None = None
) -> pd.DataFrame:
    """The stored trials on these experiments; by default those on the published study."""
    folder = side_runs.finished_folder("power", path)
    about = read_json(folder / side_runs.PROVENANCE, "Make the trials again.")
    if about["study"] != fingerprint(experiments):
        raise ValueError(
            f"The trials in {folder} come from another study. Make this one's with: "
            f"{side_runs.command('power')} --study FOLDER"
        )
    return pd.read_parquet(folder / "trials.parquet")


def zone_false_alarm_rate(trials: pd.DataFrame) -> float:
    """The share of null trials in which the paper's test finds a zone."""
    return float((trials.zone_z[trials.trial == "null"] > band_width()).mean())


def thresholds(trials: pd.DataFrame, rate: float) -> dict[str, float]:
    """For each test, the evidence that at most this share of the null trials exceeds."""
    null, rate = trials[trials.trial == "null"], between("rate", rate, 0, 1)
    allowed = int(rate * len(null) + 1e-9)
    return {test: float(np.sort(null[column])[-allowed - 1]) for test, column in TESTS.items()}


def detection(rows: pd.DataFrame, by: Sequence[str], bars: dict[str, float]) -> pd.DataFrame:
    """The share of each group of rows whose evidence exceeds each test's threshold.

    Returns
    -------
    DataFrame indexed by test and the columns `by`, with the columns value, low, high and n.
    """
    shares = {
        test: rates.by_group(rows, by, rows[TESTS[test]] > bar, rates.rate)
        for test, bar in bars.items()
    }
    return pd.concat(shares, names=["test"]).sort_index()


def _simulate(out: Path, study: str | None) -> dict[str, Any]:
    experiments = load_experiments(study)
    trials = run_trials(experiments, progress=True)
    trials.to_parquet(out / "trials.parquet", index=False, compression="zstd")
    return {"study": fingerprint(experiments), "experiments": len(experiments)}


def main(arguments: Sequence[str] | None = None) -> None:
    """The command line."""
    parser = side_runs.parser_for("power", "Try both tests on curves whose true gain is known.")
    parser.add_argument("--study", help="a sweep's folder; by default the published study")
    side_runs.run_command("power", parser, _simulate, arguments)


if __name__ == "__main__":
    main()
