"""How often does `alnb.compare` call a placebo better or worse, and what does it say is saved?

Usage: python benchmarks/calibration.py [RUNS]     (a table; 200 by default)

The strategy is "random", so the true gain and the true saving are zero. Each run has its own seed
and the default 30 splits, 10 initial labels and budget of 40, bought in batches of 8 to save time.
"""

import sys

import pandas as pd
from scipy import stats
from sklearn.datasets import load_breast_cancer, load_wine

import alnb

CASES = {
    "breast cancer, logreg": (load_breast_cancer, "logreg"),
    "wine, qda": (load_wine, "qda"),
}


def share(hits: pd.Series) -> str:
    low, high = stats.binomtest(int(hits.sum()), len(hits)).proportion_ci()
    return f"{hits.sum()} of {len(hits)}, {hits.mean():.1%} ({low:.1%} to {high:.1%})"


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 200)
    for title, (load, classifier) in CASES.items():
        X, y = load(return_X_y=True)
        runs = pd.concat(
            alnb.compare(
                X, y, classifier, "random", batch_size=8, seed=seed, progress=False
            ).summary
            for seed in seeds
        )
        saved = runs["labels_saved"].dropna()
        low, high = stats.ttest_1samp(saved, 0).confidence_interval()
        covers = (runs["labels_saved_low"] <= 0) & (runs["labels_saved_high"] >= 0)
        print(title)
        print(f"  better or worse:      {share(runs['verdict'] != 'unclear')}")
        print(f"  labels saved, mean:   {saved.mean():+.2f} ({low:+.2f} to {high:+.2f})")
        print(f"  labels saved, median: {saved.median():+.2f}, SD {saved.std():.2f}")
        print(f"  censored:             {share(runs['labels_saved_censored'])}")
        print(f"  interval holds zero:  {share(covers)}", flush=True)
