"""What the study costs, by part: beside plain scikit-learn, and with ten times the pool.

Usage: python benchmarks/study.py [library | pool | svm]

`library` takes 24 cells: each classifier on six data sets, one for each input type and dimension.
alnb runs them in full. scikit-learn would need two hours for that, so it is timed at five evenly
spaced steps, at one arm's choices of C and on one optimum set, and scaled by how often the
protocol needs each. It is credited with the same sharing of QBC's picks and of optimum errors.
"""

import sys
import time
from collections import Counter
from dataclasses import replace

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import alnb
from alnb.classifiers.learners import scaled
from alnb.classifiers.svm import GramLearner, LibraryLearner
from alnb.learning import experiment
from alnb.learning.strategies import entropy, random
from alnb.protocol import FACTORS, Cell, Protocol

PROTOCOL = Protocol()
ARMS = len(PROTOCOL.methods) + 1 + PROTOCOL.n_random
SHARING = len(FACTORS["n_initial"])  # cells that share an optimum error
DATASETS = 288
SAMPLE = [
    Cell("sd10", "continuous", 2, "logreg", 10, 0.1),
    Cell("sd2", "continuous", 10, "logreg", 25, 0.35),
    Cell("sd7", "mixed", 2, "logreg", 50, 0.35),
    Cell("sd8", "mixed", 10, "logreg", 100, 0.2),
    Cell("sd8", "discretised", 2, "logreg", 25, 0.2),
    Cell("sd7", "discretised", 10, "logreg", 50, 0.1),
]


def cpu(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def alnb_seconds(cell):
    simulator = experiment.Simulator(PROTOCOL)
    data, seconds = simulator.dataset(cell), Counter()
    seconds["committee"], picks = cpu(experiment.committee_curve, "qbc", data, PROTOCOL)
    for name in FACTORS["classifier"]:
        seconds[name] = cpu(experiment.arm_curves, name, data, PROTOCOL, {"qbc": picks})[0]
        optimum = cpu(simulator.optimum_error, replace(cell, classifier=name))[0]
        seconds["optimum"] += optimum / SHARING
    return seconds


def library_seconds(cell):
    data = experiment.make_dataset(cell, PROTOCOL)
    X, y = data.X_train, data.y_train
    sizes = cell.n_initial + PROTOCOL.batch_size * np.arange(PROTOCOL.steps + 1)
    svc = SVC(kernel="poly", gamma=1 / cell.dimension, coef0=1)
    search = GridSearchCV(svc, {"C": PROTOCOL.svm_costs}, refit=False)
    models = {
        "logreg": LogisticRegression(C=PROTOCOL.logreg_c),
        "qda": QuadraticDiscriminantAnalysis(reg_param=PROTOCOL.qda_ridge),
        "rf": RandomForestClassifier(PROTOCOL.n_trees),
        "svm": svc,
    }

    def fit(model, X, y, queries):
        return cpu(lambda: model.fit(X, y).predict(queries))[0]

    def choose_c(X, y):
        seconds = cpu(search.set_params(cv=min(5, np.bincount(y).min())).fit, X, y)[0]
        svc.set_params(**search.best_params_)
        return seconds

    seconds, choosing, chosen_at = Counter(), 0.0, 0
    for step, n in enumerate(sizes):
        if n >= 1.5 * chosen_at or n == sizes[-1]:
            choosing, chosen_at = choosing + choose_c(X[:n], y[:n]), n
        if step % 20 == 10:
            for name, model in models.items():
                seconds[name] += fit(model, X[:n], y[:n], data.X_test) * ARMS * len(sizes) / 5
            neighbours = KNeighborsClassifier(5), KNeighborsClassifier(21)
            for model in (models["logreg"], *neighbours, svc, models["rf"]):
                seconds["committee"] += fit(model, X[:n], y[:n], X[n:]) * PROTOCOL.steps / 5
    seconds["svm"] += choosing * ARMS
    seconds["committee"] += choosing

    task = alnb.make_task(cell.task, cell.bayes_error, cell.input_type, cell.dimension)
    X, y = task.sample(PROTOCOL.optimum_train_size, 0)
    queries = task.sample(PROTOCOL.optimum_test_size, 1)[0]
    one_set = choose_c(X, y) + sum(fit(model, X, y, queries) for model in models.values())
    seconds["optimum"] = one_set * PROTOCOL.optimum_sets / SHARING
    return seconds


def beside_the_library():
    ours, theirs = Counter(), Counter()
    for cell in SAMPLE:
        ours += alnb_seconds(cell)
        theirs += library_seconds(cell)
    ours["all"], theirs["all"] = ours.total(), theirs.total()
    minutes = DATASETS / len(SAMPLE) / 60
    print("CPU minutes for the whole grid\npart          alnb   scikit-learn   ratio")
    for part in ours:
        a, b = ours[part] * minutes, theirs[part] * minutes
        print(f"{part:10} {a:7.1f} {b:14.0f} {b / a:7.1f}")
    a, b = (3 * side["all"] - 2 * side["optimum"] for side in (ours, theirs))
    print(f"Three replicates, which share their optimum errors: {b / a:.1f}")


def beside_svc():
    """The same random arm, choices of C included, by our solver and by scikit-learn's."""
    print("CPU seconds for one arm\ndimension   pool  steps     alnb      SVC   ratio")
    for cell in SAMPLE[1], SAMPLE[2]:
        for pool, steps in (500, 100), (3000, 2), (3000, 20):
            protocol = Protocol(pool_size=pool, steps=steps)
            data = experiment.make_dataset(cell, protocol)

            def arm(kind, data=data, protocol=protocol):
                learner = kind(*scaled(data.X_train, data.X_test), 2, 0, protocol)
                experiment.arm_curve(learner, "random_0", random, data, protocol)

            a, b = (cpu(arm, kind)[0] for kind in (GramLearner, LibraryLearner))
            print(
                f"{cell.dimension:9} {pool:6} {steps:6} {a:8.2f} {b:8.2f} {b / a:7.1f}", flush=True
            )


def ten_times_the_pool():
    def seconds(part, cell, protocol):
        data = experiment.make_dataset(cell, protocol)
        if part == "committee":
            return cpu(experiment.committee_curve, "qbc", data, protocol)[0]
        preparing, learner = cpu(experiment.make_learner, part, data, protocol)
        running = cpu(experiment.arm_curve, learner, "entropy", entropy, data, protocol)[0]
        return preparing + ARMS * running

    print("CPU seconds a data set (one entropy arm, times 13)")
    print("dimension  part        pool 500   pool 5,000   ratio")
    for cell in SAMPLE[2:4]:
        for part in (*FACTORS["classifier"], "committee"):
            a, b = (seconds(part, cell, Protocol(pool_size=size)) for size in (500, 5000))
            print(f"{cell.dimension:9}  {part:10} {a:9.1f} {b:12.1f} {b / a:7.1f}", flush=True)


if __name__ == "__main__":
    parts = {"library": beside_the_library, "pool": ten_times_the_pool, "svm": beside_svc}
    with threadpool_limits(1):
        for name in FACTORS["classifier"]:  # compile
            alnb.run_experiment(classifier=name, pool_size=10, steps=10, optimum_sets=0)
        for name in sys.argv[1:] or parts:
            parts[name]()
