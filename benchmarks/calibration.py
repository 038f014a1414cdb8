"""How often does `alnb.compare` call a placebo better or worse, and what does it say is saved?

The table is scikit-learn's breast cancer table.
The strategy is "random", so the true gain and the true saving are zero. Each run has its own seed
and the default 30 splits, 10 initial labels and budget of 40, bought in batches of 8 to save time.
"""

import argparse

import pandas as pd
from scipy import stats
from sklearn.datasets import load_breast_cancer

import alnb


def share(hits: pd.Series) -> str:
    low, high = stats.binomtest(int(hits.sum()), len(hits)).proportion_ci()
    return f"{hits.sum()} of {len(hits)}, {hits.mean():.1%} ({low:.1%} to {high:.1%})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--classifier", default="qda")
    parser.add_argument("--jobs", type=int, default=-1)
    args = parser.parse_args()
    X, y = load_breast_cancer(return_X_y=True)
    given = {"batch_size": 8, "n_jobs": args.jobs, "progress": False}
    runs = pd.concat(
        alnb.compare(X, y, args.classifier, "random", seed=seed, **given).summary
        for seed in range(args.runs)
    )
    saved = runs["labels_saved"].dropna()
    low, high = stats.ttest_1samp(saved, 0).confidence_interval()
    covers = (runs["labels_saved_low"] <= 0) & (runs["labels_saved_high"] >= 0)
    print(f"better or worse:      {share(runs['verdict'] != 'unclear')}")
    print(f"labels saved, mean:   {saved.mean():+.2f} ({low:+.2f} to {high:+.2f})")
    print(f"labels saved, median: {saved.median():+.2f}, SD {saved.std():.2f}")
    print(f"censored:             {share(runs['labels_saved_censored'])}")
    print(f"interval holds zero:  {share(covers)}")
