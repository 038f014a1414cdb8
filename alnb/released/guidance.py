"""What to expect from a method, given only what a practitioner can know in advance.

For each method and classifier, the gain is an additive function of input type, noise and starting
size, and so is the log-odds of harm. The task is left out: nobody knows theirs.
"""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import OneHotEncoder

from alnb.stats.design import CannotFit

SITUATION = ["input_type", "bayes_error", "start"]
SMALL_START = 25
"""The most initial labels that count as a small start."""

STARTS = ("small", "large")
LOW_RISK = 0.25
"""A method is recommended where its expected gain is positive and its risk is at most this."""


def situations(study: pd.DataFrame) -> pd.DataFrame:
    """The methods' rows, with `start` and `harm`: whether the run was behind on average."""
    rows = study[study.method != "placebo"].reset_index(drop=True)
    if rows[["input_type", "bayes_error"]].isna().any(axis=None):
        raise CannotFit("Some of its tasks have no input type or no Bayes error.")
    start = np.where(rows.n_initial <= SMALL_START, *STARTS)
    return rows.assign(start=start, harm=rows.gain < 0)


def predict(known: pd.DataFrame, wanted: pd.DataFrame) -> pd.DataFrame:
    """Fit on the rows `known`; give `wanted` the columns expected_gain, risk and recommended."""
    parts = []
    for (method, classifier), rows in wanted.groupby(["method", "classifier"]):
        seen = known[(known.method == method) & (known.classifier == classifier)]
        if seen.empty or any(not set(rows[name]) <= set(seen[name]) for name in SITUATION):
            raise CannotFit(
                f"Some situations of {method} with {classifier} have no runs to learn from. "
                "Sweep the same factor values on every task."
            )
        encoder = OneHotEncoder(sparse_output=False)
        X, X_new = encoder.fit_transform(seen[SITUATION]), encoder.transform(rows[SITUATION])
        gain = LinearRegression().fit(X, seen.gain).predict(X_new)
        if seen.harm.nunique() == 2:  # the default penalty keeps a risk away from 0 and 1
            risk = LogisticRegression(tol=1e-8).fit(X, seen.harm).predict_proba(X_new)[:, 1]
        else:  # Laplace's rule of succession
            risk = (seen.harm.sum() + 1) / (len(seen) + 2)
        parts.append(rows.assign(expected_gain=gain, risk=risk))
    found = pd.concat(parts).sort_index()
    return found.assign(recommended=(found.expected_gain > 0) & (found.risk <= LOW_RISK))


def guidance(study: pd.DataFrame) -> pd.DataFrame:
    """The expected gain and the risk of harm in each situation that a study covers.

    Returns
    -------
    DataFrame with the columns method, classifier, input_type, bayes_error, start, expected_gain,
    risk and recommended.
    """
    rows = situations(study)
    return predict(rows, rows[["method", "classifier", *SITUATION]].drop_duplicates())


def leave_one_task_out(study: pd.DataFrame) -> pd.DataFrame:
    """Each run of a method, with what guidance fitted on the other tasks predicts for it.

    `average_gain` and `average_risk` are a rival that ignores the situation: the method's mean
    over those other tasks.
    """
    rows, parts = situations(study), []
    if rows.task.nunique() < 2:
        raise CannotFit("Leaving a task out needs two or more tasks.")
    for task, held_out in rows.groupby("task"):
        others = rows[rows.task != task]
        average = others.groupby("method")[["gain", "harm"]].mean()
        average.columns = ["average_gain", "average_risk"]
        parts.append(predict(others, held_out).join(average, on="method"))
    return pd.concat(parts)


def report_card(checked: pd.DataFrame) -> pd.DataFrame:
    """How well `leave_one_task_out`'s predictions held: a row per task, and one named "all".

    A skill is the share of the rival's squared error that the guidance removes. The last five
    columns describe the runs for which it recommended the method.
    """
    groups = {str(task): rows for task, rows in checked.groupby("task")} | {"all": checked}
    card = {}
    for name, rows in groups.items():
        chosen = rows[rows.recommended]
        card[name] = {
            "gain_skill": _skill(rows.gain, rows.expected_gain, rows.average_gain),
            "risk_skill": _skill(rows.harm, rows.risk, rows.average_risk),
            "recommended": len(chosen) / len(rows),
            "promised_gain": chosen.expected_gain.mean(),
            "gain": chosen.gain.mean(),
            "promised_risk": chosen.risk.mean(),
            "harm": chosen.harm.mean(),
        }
    return pd.DataFrame.from_dict(card, orient="index")


def _skill(observed: pd.Series, predicted: pd.Series, rival: pd.Series) -> float:
    ours, theirs = (((observed - guess) ** 2).sum() for guess in (predicted, rival))
    return float(1 - ours / theirs) if theirs else np.nan  # no skill can beat a perfect rival
