"""A row of the summary in plain words."""

from typing import Any

import numpy as np
import pandas as pd

METRIC_NAMES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "roc_auc": "ROC AUC",
    "f1_macro": "macro F1",
    "neg_log_loss": "negative log loss",
}


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _whole(labels: float) -> str:
    return f"{round(labels):,}"


def _savings_range(row: Any) -> str:
    if np.isnan(row.labels_saved_low):
        return "too unsteady for an interval"
    low = _whole(row.labels_saved_low) + (" or lower" if row.labels_saved_low_censored else "")
    return f"{low} to {_whole(row.labels_saved_high)}"


def sentence(name: str, row: Any, metric: str) -> str:
    """The verdict on one strategy, with its gain and the labels it saves."""
    opening = {
        "better": "is better than random labelling",
        "worse": "is worse than random labelling",
        "unclear": "is not clearly better or worse than random labelling",
    }[row.verdict]
    p = p_text(row.p_value)
    verdict = (
        f"{name!r} {opening}: its mean lead in {METRIC_NAMES[metric]} is {row.gain:+.4f} (95% "
        f"interval {row.gain_low:+.4f} to {row.gain_high:+.4f}; p {'' if '<' in p else '= '}{p})."
    )
    if np.isnan(row.labels_saved):
        return f"{verdict} Random labelling ends no higher than it starts: no labels can be saved."
    cost = f"Random labelling buys {_whole(row.random_labels)} labels to reach the target score"
    if row.labels_saved_censored:
        return f"{verdict} {cost}; this strategy does not reach it within the budget."
    return (
        f"{verdict} {cost}; this strategy buys {_whole(abs(row.labels_saved))} "
        f"{'fewer' if row.labels_saved > -0.5 else 'more'} (labels saved: {_savings_range(row)})."
    )


def readable(summary: pd.DataFrame) -> pd.DataFrame:
    """The summary as text, rounded, with each interval beside its estimate."""

    def saved(row: Any) -> str:
        if np.isnan(row.labels_saved):
            return "undefined"
        if row.labels_saved_censored:
            return "target not reached"
        return f"{_whole(row.labels_saved)} ({_savings_range(row)})"

    rows = [
        (
            row.Index,
            row.verdict,
            f"{row.gain:+.4f} ({row.gain_low:+.4f} to {row.gain_high:+.4f})",
            p_text(row.p_value),
            saved(row),
        )
        for row in summary.itertuples()
    ]
    titles = ["Strategy", "Verdict", "Gain (95% interval)", "p (Holm)", "Labels saved (95%)"]
    return pd.DataFrame(rows, columns=titles)
