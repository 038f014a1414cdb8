"""The default experiment of `alnb compare`, written with scikit-activeml, for compare.py to time.

It is given every fair saving: one thread, and one fit a step that both scores and queries.
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import RandomSampling, UncertaintySampling
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

threadpool_limits(1)
X = pd.read_csv(sys.argv[1])
y = X.pop("label").to_numpy()
areas = {"entropy": [], "random": []}
for seed in range(30):
    X_train, X_test, y_train, y_test = train_test_split(
        X.to_numpy(), y, test_size=0.4, stratify=y, random_state=seed
    )
    scaler = StandardScaler().fit(X_train)
    X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)
    initial, _ = train_test_split(
        np.arange(len(y_train)), train_size=10, stratify=y_train, random_state=seed
    )
    for name, strategy in (
        ("entropy", UncertaintySampling(method="entropy", random_state=seed)),
        ("random", RandomSampling(random_state=seed)),
    ):
        model = LogisticRegression(C=1000, max_iter=10_000)
        classifier = SklearnClassifier(model, classes=[0, 1], random_state=seed)
        arguments = {"clf": classifier, "fit_clf": False} if name == "entropy" else {}
        known = np.full(len(y_train), np.nan)
        known[initial] = y_train[initial]
        scores = [classifier.fit(X_train, known).score(X_test, y_test)]
        for _ in range(40):
            batch = strategy.query(X_train, known, **arguments)
            known[batch] = y_train[batch]
            scores.append(classifier.fit(X_train, known).score(X_test, y_test))
        areas[name].append(np.trapezoid(scores) / 40)
print(ttest_rel(areas["entropy"], areas["random"]))
