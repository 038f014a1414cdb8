"""The compiled forest beside scikit-learn's: 250 rows, 500 trees, 2,000 predictions, one thread.

Usage: python benchmarks/forest.py
"""

import time

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from threadpoolctl import threadpool_limits

import alnb

REPEATS = 7


def timed(model, X, y, queries):
    """The CPU seconds of one fit and prediction, and the probabilities of class 1."""
    start = time.process_time()
    p = model.fit(X, y).predict_proba(queries)[:, 1]
    return time.process_time() - start, p


def main():
    print("dimension   alnb ms   sklearn ms   ratio   |alnb - sklearn|   |sklearn - sklearn|")
    for dimension in (2, 10):
        task = alnb.make_task("sd7", 0.2, dimension=dimension)
        data = *task.sample(250, seed=0), task.sample(2000, seed=1)[0]
        timed(alnb.ForestClassifier(1), *data)  # compile
        runs = [
            (
                *timed(alnb.ForestClassifier(500, random_state=seed), *data),
                *timed(RandomForestClassifier(500, random_state=seed), *data),
            )
            for seed in range(REPEATS)
        ]
        ours, p_ours, theirs, p_theirs = map(np.array, zip(*runs, strict=True))
        ours, theirs = np.median(ours), np.median(theirs)
        print(
            f"{dimension:9} {1000 * ours:9.1f} {1000 * theirs:12.0f} {theirs / ours:7.0f}"
            f"{abs(p_ours - p_theirs).mean():19.4f} {abs(np.diff(p_theirs, axis=0)).mean():21.4f}"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
