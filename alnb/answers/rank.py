"""Ranking strategies over many tables, from a sweep, any library's curves, or published scores."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests

from alnb.answers.ranking import LEVEL, Ranking, Rankings
from alnb.answers.scores import RUN, long_table, paired_runs, run_areas
from alnb.assessment.area import area_gain
from alnb.checks import listed, one_of
from alnb.stats.estimates import Estimate, mean

DIGITS = 12  # areas that agree this far tie, however their sums were rounded
MOST_EXACT = 1000  # differences; beyond them the normal approximation is as good, and far quicker


def rank(
    curves: str | Path | pd.DataFrame,
    baseline: str | None = None,
    classifier: str | None = None,
    task: str | Sequence[str] | None = None,
    method: str | Sequence[str] | None = None,
    *,
    better: str | None = None,
    against: str | None = None,
) -> Ranking | Rankings:
    """Rank methods by their scores, or the areas under their curves. Tasks are the things sampled.

    Parameters
    ----------
    curves : a sweep's folder, a published study's name, a table's file, or a DataFrame
        A table has the columns task, method and score, or the tasks and a column for each method.
        Curves add seed and n_labels; runs of one task and seed must share their split. There may
        be a column classifier. A sweep's random runs are averaged into the method "random".
    baseline : the method that gains, wins and losses are measured against. By default "random",
        and without it the method that ranks last.
    classifier : rank only this one's curves
    task, method : rank only on these tasks; rank only these methods, and the baseline
    better : "higher" or "lower". Left out, it is "higher", and curves that fall are refused.
    against : a baseline that is tested against each other method, with no other pair tested.
        That takes fewer tasks, but is fair only if it was chosen before the results were seen.

    Returns
    -------
    Ranking
        Or, where there are several classifiers, `Rankings`: a dict with one for each.
    """
    if better is not None:
        one_of("value of better", better, ("higher", "lower"))
    if against and baseline not in (None, against):
        raise ValueError("against names the baseline too. Give one or the other.")
    table = long_table(curves)
    randoms = (name for name in table.method.unique() if name.casefold() == "random")
    baseline = against or baseline or next(randoms, None)
    for column, wanted in {"classifier": classifier, "task": task, "method": method}.items():
        if wanted is not None:
            known = list(table[column].unique())
            chosen = [one_of(column, str(x), known, shown=30) for x in np.ravel(wanted)]
            table = table[table[column].isin(chosen + [baseline] * (column == "method"))]
    if table.empty:
        raise ValueError("task is an empty list. Name the tasks to rank on, or leave it out.")
    found = {
        name: _ranked(rows, baseline, better, all_pairs=not against)
        for name, rows in table.groupby("classifier", sort=False)
    }
    return Rankings(found) if len(found) > 1 else found.popitem()[1]


def _ranked(
    rows: pd.DataFrame, baseline: str | None, better: str | None, all_pairs: bool
) -> Ranking:
    notes: list[str] = []
    curves = paired_runs(rows, notes)
    sign, runs = _direction(curves, better), run_areas(curves)
    tasks = runs.index.unique("task")
    unit = "task" if len(tasks) > 1 else "seed"
    areas = runs.groupby(unit, sort=False).mean().round(DIGITS)
    if min(areas.shape) < 2:
        raise ValueError(
            f"There is nothing to rank: the tasks are {listed(list(tasks))}, the methods "
            f"{listed(list(areas))}, and there are {len(runs)} seeds in all. Give two or more "
            "methods, and two or more tasks or seeds."
        )
    if unit == "seed":
        notes.append(
            f"There is one task, {tasks[0]}, so methods are paired over its {len(areas)} seeds. "
            "That says nothing of other tables, nor of new rows from this one."
        )
    merit = sign * areas
    ranks = merit.rank(axis=1, ascending=False).mean()
    baseline = one_of("baseline", baseline or ranks.idxmax(), areas.columns)
    pairs = _pairs(
        merit, [pair for pair in combinations(areas, 2) if all_pairs or baseline in pair]
    )
    if (least := 2.0 ** (1 - len(areas)) * len(pairs)) > LEVEL:
        enough = int(np.ceil(1 + np.log2(len(pairs) / LEVEL)))
        notes.append(
            f"With only {len(areas)} {unit}s ({listed(list(areas.index))}), no pair can reach a "
            f"p-value under {min(least, 1):.2f}. These methods need at least {enough} {unit}s."
        )
    gains = merit.sub(merit[baseline], axis=0).round(DIGITS)
    if areas.shape[1] == 2:
        notes.append("Friedman's test needs three methods, so the p-value is the one pair's.")
        p_value = pairs.p_value.iloc[0]
    else:
        p_value = stats.friedmanchisquare(*gains.to_numpy().T)[1] if gains.any(axis=None) else 1.0
    intervals = [_interval(gains[method]) for method in gains]
    summary = pd.DataFrame(intervals, gains.columns, ["gain", "gain_low", "gain_high"])
    summary.insert(0, "mean_rank", ranks)
    summary = summary.join(_wins(sign * runs, baseline)).sort_values("mean_rank", kind="stable")
    if (seconds := curves.groupby("method").query_seconds.mean()).notna().any():
        summary["query_seconds"] = seconds
    return Ranking(
        summary,
        float(p_value),
        pairs,
        areas,
        baseline,
        rows.classifier.iloc[0],
        notes,
        curves,
        sign,
    )


def _direction(curves: pd.DataFrame, better: str | None) -> int:
    """1 if higher scores are better, else -1."""
    scores = curves.groupby(RUN).score
    if better is None and (falling := (scores.last() < scores.first()).mean()) > 0.5:
        raise ValueError(
            f"{falling:.0%} of the curves end lower than they start, as errors and losses do. Say "
            "which way is better: --better lower or --better higher (in Python, better='lower')."
        )
    return -1 if better == "lower" else 1


def _wins(runs: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """The tasks that a paired test over their seeds calls won, tied and lost; NA without seeds."""
    tasks = [seeds for _, seeds in runs.groupby("task")]
    counts = pd.DataFrame(pd.NA, runs.columns, ["wins", "ties", "losses"], dtype="Int64")
    for method in runs if len(tasks) > 1 and min(map(len, tasks)) > 1 else ():
        tests = (area_gain(x[[method] * 2], x[[baseline] * 2], paired=True) for x in tasks)
        signs = [np.sign(test.gain) * (test.p_value < LEVEL) for test in tests]
        counts.loc[method] = [signs.count(outcome) for outcome in (1, 0, -1)]
    return counts


def _pairs(merit: pd.DataFrame, tested: list[tuple[str, str]]) -> pd.DataFrame:
    rows = []
    for a, b in tested:
        difference = (merit[a] - merit[b]).round(DIGITS)
        rows.append((a, b, *_interval(difference), signed_rank_test(difference.to_numpy())))
    pairs = pd.DataFrame(rows, columns=["a", "b", "difference", "low", "high", "p_value"])
    return pairs.assign(p_value=multipletests(pairs.p_value, method="holm")[1])


def signed_rank_test(differences: np.ndarray) -> float:
    """Wilcoxon's two-sided p-value, exact over all changes of sign. Zeros are left out.

    Where there are ties or zeros, SciPy's is approximate, and can be too small.
    """
    differences = differences[differences != 0]
    if len(differences) > MOST_EXACT:
        return float(stats.wilcoxon(differences).pvalue)
    ranks = (2 * stats.rankdata(np.abs(differences))).astype(int)  # ties make halves
    smaller = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    chances = np.eye(1, smaller + 1)[0]  # of each sum of the positive ranks, up to that one
    for step in ranks:
        chances[step:] += chances[:-step].copy()
        chances /= 2
    return float(min(2 * chances.sum(), 1))


def _interval(values: pd.Series) -> Estimate:
    return mean(values.to_frame(), values, cluster=None)
