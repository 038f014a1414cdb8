"""Does active learning beat random labelling on this table, and by how many labels?"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from alnb.answers import defaults
from alnb.answers.comparison import BASELINE, Comparison, Settings, independent_rows, summarise
from alnb.answers.trial import RESAMPLING, SPLIT, Outcome, Trial, run_splits, stream
from alnb.checks import between, distinct_names, listed, whole_number
from alnb.classifiers.learners import TooFewLabels, resolve_classifier
from alnb.learning.metrics import metric_name, positive_class, resolve_metric
from alnb.learning.pool import Strategy
from alnb.learning.strategies import name_of, resolve
from alnb.tables import Table
from alnb.tables.encoding import features_for
from alnb.tables.screening import screen
from alnb.tables.splits import draw_split

MAX_REPEATS, MAX_JOBS = 100_000, 1024

_PREPROCESSING = {
    "none": "the features as given",
    "encode": "features prepared on the training rows",
    "scale": "features prepared and standardised on the training rows",
}


def compare(
    X: Any,
    y: Any = None,
    classifier: Any = "auto",
    strategies: Any = (defaults.STRATEGY,),
    n_initial: int | str = "auto",
    batch_size: int | str = "auto",
    budget: int | str | None = "auto",
    repeats: int = 30,
    metric: Any = "auto",
    seed: int = 0,
    *,
    groups: Any = None,
    keep: Any = (),
    as_is: bool = False,
    test_share: float = 0.4,
    preprocess: bool | str = "auto",
    n_jobs: int = -1,
    progress: bool | None = None,
) -> Comparison:
    """Replay labelling on repeated random splits, and test each strategy against random selection.

    On each split all strategies and the baseline share the test rows, the pool and the initial
    labels. The verdict covers random splits of this table; a wider interval covers new data.

    Parameters
    ----------
    X : array, DataFrame or sparse matrix of shape (n, p), n texts, or what `alnb.read_table` gives
    y : labels of shape (n,), matched to rows by position. Rows with None or NaN are set aside.
    classifier : "linear", "linear_balanced", "rf", "logreg", "qda", "svm", a scikit-learn
        classifier or pipeline, or the import path of one, "module:attribute". "auto" is the linear
        model that suits the metric.
    strategies : a list, or a dict that names them. Each is "margin", "entropy", "least_confident",
        "qbc", "qbc_vote", "density_weighted", "k_centre", "random" (a placebo), a function of a
        `Pool`, a scikit-activeml pool strategy, or an import path.
    n_initial : labels at the start, among them every class
    batch_size : labels bought at each step
    budget : labels to buy; None for the whole pool. These three and `metric` are "auto" by default,
        which suits them to the table's size and classes as `alnb.answers.defaults` says.
    repeats : the number of splits, at most 100,000
    metric : "accuracy", "balanced_accuracy", "roc_auc", "average_precision", "f1_macro",
        "neg_log_loss", or any scikit-learn scorer or its name
    seed : decides the splits, the random picks, ties, and any unset `random_state`
    groups : a column's name, or a value for each row. A group's rows stay on one side of every
        split, as copies of a row do.
    keep : columns to use although they look like identifiers or give the label away, and labels
        such as -1 that are real classes
    as_is : True takes every column and label at face value, and copies as different cases
    test_share : the share of each class that is held out
    preprocess : whether to impute, standardise, one-hot encode and apply TF-IDF, by each split's
        training rows. "auto": yes, unless the classifier is or holds a pipeline.
    n_jobs : processes; -1 uses all cores if the run is long enough to gain. It does
        not change the result.
    progress : whether to show a bar. None: in Jupyter and on a terminal.

    Returns
    -------
    Comparison
        With `headline`, `summary`, `verdicts`, `plot()` and `write_report(path)`.
    """
    table = X if isinstance(X, Table) else None
    if (table is None) == (y is None):
        raise ValueError("Give features and labels, compare(X, y), or one alnb.read_table(...).")
    repeats, seed = whole_number("repeats", repeats, 2, MAX_REPEATS), whole_number("seed", seed)
    if n_jobs != -1:
        whole_number("n_jobs, unless it is -1 for all cores,", n_jobs, 1, MAX_JOBS)
    is_auto, test_share = classifier == "auto", between("test_share", test_share, 0, 1)
    classifier = resolve_classifier(defaults.CLASSIFIER if is_auto else classifier)
    takes_columns = features_for(classifier, np.zeros((1, 1)), preprocess).how == "none"
    rows = screen(X, y, groups, keep, as_is, takes_columns)
    codes, classes, sizes = rows.codes, rows.classes, np.bincount(rows.codes)
    resolve_metric(metric := defaults.metric(sizes) if metric == "auto" else metric)
    classifier = defaults.classifier(metric) if is_auto else classifier
    n_trains = [
        len(draw_split(codes, test_share, 0, stream(seed, SPLIT, repeat), rows.groups).train)
        for repeat in range(1 if rows.groups is None else repeats)
    ]
    features = features_for(classifier, rows.X, preprocess)
    trial = Trial(
        features=features,
        codes=codes,
        classes=classes,
        groups=rows.groups,
        classifier=classifier,
        strategies=_named_strategies(strategies),
        metric=metric,
        test_share=test_share,
        seed=seed,
        **_label_counts(n_initial, budget, batch_size, len(classes), min(n_trains)),
    )
    trial.check()

    first = trial.n_initial
    latest = min(n_trains) - trial.budget if n_initial == "auto" else first
    trial, outcomes = _started(trial, latest, repeats, n_jobs, progress)
    doubts, learnt = list(rows.doubts), _learns_from(outcomes)
    if _is_late(learnt, trial):
        doubts.append(
            f"The classifier gave every row the same answer until it had {learnt:,.0f} labels, so "
            f"what came before was chance. Pass n_initial={learnt:.0f}."
        )
    notes = Counter([*doubts, *rows.notes, *features.notes])
    if trial.n_initial > first:
        notes[f"The classifier cannot learn from {first:,} labels, so runs start with more."] = 1
    arms = [row for row, _ in outcomes]
    n_labels = arms[0][0].curve.n_labels
    *curves, random_scores = np.swapaxes([[arm.curve.scores for arm in row] for row in arms], 0, 1)
    scores = dict(zip(trial.strategies, curves, strict=True))
    found = np.mean([[arm.found for arm in row] for row in arms], axis=0)
    n_unlabelled = rows.n_unlabelled + (table.n_unlabelled if table else 0)
    notes.update(_notes(trial, outcomes, min(n_trains) - trial.n_initial, n_unlabelled))
    try:
        constant = trial.constant_score()
    except ValueError as error:  # a user's scorer, such as a correlation, may have no value there
        constant = np.nan
        notes[f"A constant answer has no score to set the curves against. {error}"] = 1
    settings = Settings(
        classifier=" ".join(str(classifier).split()),
        preprocessing=_PREPROCESSING[features.how],
        metric=metric if isinstance(metric, str) else metric_name(metric),
        n_initial=trial.n_initial,
        batch_size=trial.batch_size,
        budget=trial.budget,
        repeats=repeats,
        n_test=len(codes) - round(np.mean(n_trains)),
        seed=trial.seed,
    )
    cases = np.arange(len(codes)) if rows.groups is None else rows.groups
    resampling = stream(seed, RESAMPLING)
    return Comparison(
        summary=summarise(n_labels, scores, random_scores, resampling, independent_rows(cases)),
        n_labels=n_labels,
        scores=scores,
        random_scores=random_scores,
        n_rows=len(codes),
        n_features=rows.X.shape[1] if rows.X.ndim > 1 else 1,
        classes=dict(zip(classes.tolist(), sizes.tolist(), strict=True)),
        settings=settings,
        notes=dict(notes),
        table=table and replace(table, X=rows.X, y=rows.y, n_unlabelled=n_unlabelled),
        constant_score=constant,
        found=pd.DataFrame(found, [*scores, BASELINE], classes.tolist()),
        learns_from=int(learnt) if learnt < np.inf else None,
        doubts=tuple(doubts),
        n_groups=int(cases.max()) + 1,
    )


def _named_strategies(strategies: Any) -> dict[str, Strategy]:
    """Name -> function, from one strategy, a list of them, or a dict that names them."""
    if isinstance(strategies, Mapping):
        names, given = list(map(str, strategies)), list(strategies.values())
    else:
        is_one = isinstance(strategies, str) or not isinstance(strategies, Iterable)
        given = []
        for strategy in [strategies] if is_one else strategies:
            if strategy not in given:
                given.append(strategy)
        names = [name_of(strategy) for strategy in given]
    if not given:
        raise ValueError("There is no strategy to compare. Name one, such as 'margin'.")
    return dict(zip(distinct_names(names), map(resolve, given), strict=True))


def _label_counts(
    n_initial: Any, budget: Any, batch_size: Any, n_classes: int, n_train: int
) -> dict[str, int]:
    """The start, the budget and the batch, with "auto" and None settled."""
    n_initial = defaults.n_initial(n_classes) if n_initial == "auto" else n_initial
    if (n_initial := whole_number("n_initial", n_initial, 2)) < n_classes:
        raise ValueError(
            f"{n_initial} initial labels cannot hold all {n_classes} classes. "
            f"Ask for at least {n_classes}, and better {2 * n_classes}."
        )
    if (pool := n_train - n_initial) < 1:
        raise ValueError(
            f"{n_initial} initial labels leave no pool: there are only {n_train} training rows. "
            "Start with fewer labels, or use a larger table."
        )
    if budget is None or budget == "auto":
        budget = pool if budget is None else defaults.budget(pool, n_classes)
    if (budget := whole_number("budget", budget, 1)) > pool:
        raise ValueError(
            f"A budget of {budget:,} is beyond the pool of {pool:,} rows ({n_train:,} training "
            f"rows, less {n_initial:,} initial labels). Ask for at most {pool:,}."
        )
    batch_size = defaults.batch_size(budget) if batch_size == "auto" else batch_size
    batch_size = whole_number("batch_size", batch_size, 1)
    return {"n_initial": n_initial, "budget": budget, "batch_size": batch_size}


def _started(trial: Trial, latest: int, *how: Any) -> tuple[Trial, list[Outcome]]:
    """Run the splits, from a start that moves up to `latest` labels if the classifier needs it."""
    while True:
        try:
            outcomes = run_splits(trial, *how)
            start = _learns_from(outcomes)
            if not _is_late(start, trial) or start > latest:
                return trial, outcomes
        except TooFewLabels as error:
            if not trial.n_initial < (start := error.enough) <= latest:
                raise
        trial = replace(trial, n_initial=int(start))


def _is_late(learns_from: float, trial: Trial) -> bool:
    return trial.n_initial + trial.budget / 4 < learns_from < np.inf


def _learns_from(outcomes: list[Outcome]) -> float:
    """The labels at which the median run of the quickest arm first tells test rows apart."""
    labels = [[arm.learns_from for arm in arms] for arms, _ in outcomes]
    return float(np.sort(labels, axis=0)[len(outcomes) // 2].min())


def _notes(trial: Trial, outcomes: list[Outcome], pool: int, n_unlabelled: int) -> Counter[str]:
    """Fallbacks, warnings, and what else a reader of the verdict should know."""
    said = []
    if n_unlabelled:
        said.append(f"Rows without a label were set aside: {n_unlabelled:,}.")
    if n_unlabelled > 2 * pool:
        said.append(
            f"Buying {trial.budget:,} labels from a pool of {pool:,} tells little about buying "
            f"many more from your {n_unlabelled:,} unlabelled rows: the choice is wider there, and "
            f"you would start from {len(trial.codes):,} labels, not {trial.n_initial:,}. "
            "`alnb next` picks from those rows; give it the --classifier that was compared."
        )
    majority = np.bincount(trial.codes).max() / len(trial.codes)
    if trial.metric == "accuracy" and majority >= 0.9:
        said.append(
            f"One class holds {majority:.0%} of the rows, so accuracy says little about the "
            "others. Try the metric balanced_accuracy or average_precision."
        )
    if (positive := positive_class(trial.metric, trial.codes, trial.classes)) is not None:
        said.append(f"The score takes {listed([positive])} as the class to find.")
    for position, name in enumerate(trial.strategies):
        if (tied := np.mean([arms[position].curve.tie_share for arms, _ in outcomes])) >= 0.25:
            said.append(f"Ties, broken at random, decided {tied:.0%} of the picks of {name!r}.")
    return sum((notes for _, notes in outcomes), Counter(said))
