"""A labelling job: which rows to label next, how good the model is, and what it predicts.

It also knows the skipped rows, slips of the pen and remarks that labelling leaves beside labels.
"""

import re
import warnings
from collections.abc import Collection
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from alnb.answers import defaults
from alnb.answers.estimate import Evidence, draw, n_drawn
from alnb.answers.status import Status
from alnb.answers.trial import MODEL, STRATEGY, prepared, stream
from alnb.checks import counted, listed, one_of, whole_number
from alnb.classifiers import CLASSIFIERS
from alnb.classifiers.learners import Learner, Memory, Model, resolve_classifier
from alnb.learning.curves import next_rows
from alnb.learning.strategies import name_of, random, resolve
from alnb.stats.estimates import Estimate
from alnb.tables import Table
from alnb.tables.encoding import Features, features_for
from alnb.tables.options import key
from alnb.tables.screening import as_list, copies, identifiers, placeholders, without
from alnb.tables.splits import all_rows

_SKIP = re.compile(r"skip(ped)?|un(sure|clear)|not sure|(do\W?n\W?t|do not) know|can\W?t tell|\?+")
_SYNONYMS = ({"yes", "y", "true", "1"}, {"no", "n", "false", "0"})
_CODE = re.compile(r"[-+\d.]*\d|(?<=[\W_])[^\W_]{1,3}$")  # as in "grade 1" and "stage III"


class Campaign:
    """Label a table a batch at a time, and know how good the model is without a test set.

    A strategy chooses part of each batch. The rest is drawn with known chances, and those rows
    say how the model will do on new ones. To go on another day, pickle the campaign.

    Parameters
    ----------
    X : array, DataFrame or sparse matrix of shape (n, p), or n texts
    y : any labels so far, of shape (n,); None, NaN or blank where unlabelled
    classifier, strategy, seed, preprocess : as for `compare`
    classes : all the classes, if known. Any other label is then refused.
    random_labels : True if the rows labelled in `y` were drawn at random from `X`
    keep : columns and labels to take as they are, though they look like leaks or slips

    Attributes
    ----------
    labels : Series of the labels so far, indexed by position
    history : DataFrame with each row's `round`, `how` it was chosen ("" if it has not gone out),
        its `chance` if it was drawn, and whether it `is_test` and `is_skipped`
    """

    def __init__(
        self,
        X: Any,
        y: Any = None,
        classifier: Any = defaults.CLASSIFIER,
        strategy: Any = defaults.STRATEGY,
        seed: int = 0,
        *,
        classes: Any = (),
        random_labels: bool = False,
        keep: Any = (),
        preprocess: bool | str = "auto",
    ) -> None:
        self.classifier, self.preprocess = resolve_classifier(classifier), preprocess
        if isinstance(self.classifier, str):
            one_of("classifier", self.classifier, CLASSIFIERS)
        self.strategy, self.select = name_of(strategy), resolve(strategy)
        self.seed, self.keep = whole_number("seed", seed), as_list(keep)
        self.declared = [] if classes is None else as_list(classes)
        if len(set(self.declared)) == 1:
            raise ValueError(f"The classes must be two or more, not {listed(self.declared)}.")
        is_file = isinstance(X, Table)
        self.X, y, known = all_rows(X.X, X.y) if is_file else _rows(X, y)
        self._set(y.set_axis(known), self.keep)
        blank = {"round": 0, "how": "", "chance": np.nan, "is_test": False, "is_skipped": False}
        self.history = pd.DataFrame(blank, pd.RangeIndex(self.X.shape[0], name="position"))

        # A pipeline may ask for any column, so it gets those that are left out as constants.
        self._is_raw = features_for(self.classifier, np.zeros((1, 1)), preprocess).how == "none"
        found = {} if is_file else identifiers(self.X, self.keep)
        reasons = ["identifier-like", *([] if self._is_raw else ["identifier-like or free text"])]
        self.left_out = {name: why for name, why in found.items() if why in reasons}
        self.left_out |= _while_labelling(self.X, self.labels.index, self.keep)
        used = without(self.X, [*self.left_out], self._is_raw)
        self._copies, self._features = copies(used), features_for(self.classifier, used, preprocess)
        said = [f"Column {c!r} was left out ({w}); see keep=." for c, w in self.left_out.items()]
        for note in [*([] if is_file else said), *self._features.notes]:
            warnings.warn(note, stacklevel=2)
        if random_labels:
            self.adopt(self.labels.index, is_random=True)

    def next(self, size: int = defaults.ROUND_SIZE) -> np.ndarray:
        """The positions of `size` rows to label, in random order; fewer, or none, at the end.

        None has a label, was offered before, or is a copy of such a row or of another one here.
        Until the labels are enough to learn from, all are drawn at random.
        """
        history, free = self.history, self._free()
        if not (size := min(whole_number("size", size, 1), len(free))):
            return free
        number = history["round"].max() + 1
        rng, chosen, probabilities = stream(self.seed, STRATEGY, number), free[:0], None
        if self.select is not random and not self.lack and size < len(free):
            if n_chosen := size - n_drawn(size, (history["round"] > 0).sum()):
                chosen = self._choose(free, n_chosen, rng)
                free = np.setdiff1d(free, chosen)
            if self._learner.has_probabilities:
                probabilities = self._model.probabilities(free)
        counts = np.bincount(self._copies)[self._copies[free]]
        drawn, chances = draw(free, size - len(chosen), rng, probabilities, counts)
        history.loc[batch := np.r_[chosen, drawn], "round"] = number
        history.loc[chosen, "how"], history.loc[drawn, "how"] = self.strategy, "drawn"
        history.loc[drawn, "chance"] = chances
        return rng.permutation(batch)

    def tell(self, rows: Any, labels: Any, keep: Any = ()) -> None:
        """Take the labels of the rows at these positions, in place of any that they had.

        None, NaN, "?", "skip" or "unsure" passes a row over for good. `keep` names labels that are
        classes though they look like slips. If any label is refused, none is taken.
        """
        rows, given, n = np.atleast_1d(rows), as_list(labels), len(self.history)
        if rows.shape != (len(given),):
            raise ValueError(
                f"There are {counted(rows.size, 'row')} and {counted(len(given), 'label')}. Give "
                "one label a row, and None for a row that is passed over."
            )
        if not given:
            return
        if rows.dtype.kind not in "iu" or len({*rows} & {*range(n)}) < len(rows):
            raise ValueError(f"rows must be different positions from 0 to {n - 1}, as next gives.")
        keep, (_, answers, known) = [*self.keep, *as_list(keep)], all_rows(rows, given)
        answers = without_skips(answers.set_axis(rows[known]), [*keep, *self.classes])
        others = self.labels.drop(rows, errors="ignore")
        self._set(pd.concat([others.astype(object), answers.astype(object)]).sort_index(), keep)
        self.history.loc[rows, "is_skipped"] = ~np.isin(rows, self.labels.index)

    def adopt(self, rows: Any, is_random: bool = False) -> None:
        """Count in round 0 those of these rows that `next` did not offer; `is_random` if drawn."""
        new = self.history.index[self.history.index.isin(rows) & (self.history["how"] == "")]
        self.history.loc[new, "how"] = "drawn" if is_random else "outside"
        if is_random:
            chances = len(new) / len(self.history) * self._counts(new)[new]
            self.history.loc[new, "chance"] = np.minimum(chances, 1)

    def estimate(self, metric: str = "accuracy") -> Estimate:
        """The model's score on new rows like these: `.value`, with 95% limits `.low`, `.high`.

        `metric` is "accuracy" or "balanced_accuracy". All three are NaN until enough drawn rows
        have labels, of two classes or more.
        """
        with threadpool_limits(1):
            return self.evidence().score(metric) if self.learnt.nunique() > 1 else Estimate()

    def status(self, metric: str = "auto") -> Status:
        """How the job is going: a sentence, the score, the classes' shares, and each round.

        With "auto", the sentence gives balanced accuracy if the classes seem unequal in size.
        """
        with threadpool_limits(1):
            return Status(self, metric)

    def predict(self, X_new: Any = None) -> np.ndarray:
        """A label for each new row; or for each of the campaign's own, whose known labels stay."""
        if self.learnt.nunique() < 2:
            raise ValueError(f"There is no model yet: {self.lack}. Label more rows.")
        own = np.arange(len(self.history))
        if X_new is None:
            codes = self._model.predict(own)
            codes[self.labels.index] = self._codes(self.labels)
        else:
            both = without(_stacked(self.X, X_new), [*self.left_out], self._is_raw)
            features = features_for(self.classifier, both, self.preprocess)
            new = np.arange(len(own), both.shape[0])
            codes = self._fitted(self._prepared(features, own, new)).predict()
        return np.asarray(self.classes)[codes]

    def confidence(self) -> np.ndarray:
        """The chance that each label of `predict()` is right, by cross-validation; NaN if known."""
        codes, rows = self._codes(self.predict()), self.history.index
        with threadpool_limits(1):
            chances = self.evidence().calibrated[rows, codes]
        return np.where(rows.isin(self.labels.index), np.nan, chances)

    @property
    def learnt(self) -> pd.Series:
        """The labels that the model is fitted to: none of a test row, or of its copies."""
        held = self._copies[self.history["is_test"]]
        return self.labels[~np.isin(self._copies[self.labels.index], held)]

    @property
    def lack(self) -> str:
        """Why the labels cannot yet tell which rows are worth having; "" if they can."""
        y = self.learnt
        if y.nunique() == 1:
            return f"all the labels so far are of one class, {listed([y.iloc[0]])}"
        needed = defaults.n_initial(2)
        return f"it needs {needed} labels to learn from, and has {len(y)}" * (len(y) < needed)

    def evidence(self, last: float = np.inf) -> Evidence:
        """What all the labels say of the model that learnt from the rounds up to `last`."""
        rows = self.labels.index.to_numpy()
        rounds, chances = (self.history[name].to_numpy()[rows] for name in ("round", "chance"))
        learnt = np.isin(rows, self.learnt.index) & (rounds <= last)
        codes = self._codes(self.labels)
        return Evidence(self._learner, rows, codes, rounds, chances, self._counts(rows), learnt)

    def _set(self, labels: pd.Series, keep: list[Any]) -> None:
        labels = labels[~placeholders(labels, [*self.declared, *keep])].infer_objects()
        check_labels(labels.set_axis("row " + labels.index.astype(str)), self.declared, keep)
        names = pd.Series([*labels.unique(), *self.declared], dtype=object).infer_objects()
        self.labels, self.keep, self.classes = labels, keep, pd.factorize(names, sort=True)[1]
        for stale in ("_learner", "_model"):
            vars(self).pop(stale, None)

    def _unlike(self, used: Any) -> np.ndarray:
        """The first of each set of copies that has none among the `used` rows."""
        is_first = ~pd.Index(self._copies).duplicated()
        return np.flatnonzero(is_first & ~np.isin(self._copies, self._copies[used]))

    def _free(self) -> np.ndarray:
        gone = self.history.query("how != '' or is_skipped").index
        return self._unlike(gone.union(self.labels.index))

    def _counts(self, labelled: Any) -> np.ndarray:
        """How many rows each stands for. Copies count towards their labelled rows, or the first."""
        stands = np.isin(self.history.index, np.r_[labelled, self._unlike(labelled)])
        each = np.bincount(self._copies) / np.bincount(self._copies, stands)
        return stands * each[self._copies]

    def _choose(self, free: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
        """The strategy's picks, from a pool that holds only the learnt rows and the `free` ones."""
        y = self.learnt
        rows = np.union1d(y.index, free)
        with threadpool_limits(1):
            is_whole = len(rows) == len(self.history)
            learner = self._learner if is_whole else self._prepared(self._features, rows, rows[:1])
            known = np.searchsorted(rows, y.index)
            batch, fallbacks = next_rows(learner, self.select, known, self._codes(y), size, rng)
        for text, n in fallbacks.items():
            warnings.warn(f"{text} ({counted(n, 'time')})", stacklevel=3)
        return rows[batch]

    def _codes(self, labels: Any) -> np.ndarray:
        return self.classes.get_indexer(labels)

    def _prepared(self, features: Features, train: np.ndarray, new: np.ndarray) -> Learner:
        classes, rng = np.asarray(self.classes), stream(self.seed, MODEL)
        return prepared(self.classifier, features, train, new, classes, rng)

    def _fitted(self, learner: Learner) -> Model:
        with threadpool_limits(1):
            return learner.fit(self.learnt.index.to_numpy(), self._codes(self.learnt), Memory())

    @cached_property
    def _learner(self) -> Learner:
        return self._prepared(self._features, np.arange(len(self.history)), np.arange(1))

    @cached_property
    def _model(self) -> Model:
        return self._fitted(self._learner)

    def __repr__(self) -> str:
        return f"<Campaign: {len(self.labels):,} of {counted(len(self.history), 'row')} labelled>"


def next_batch(
    X: Any,
    y: Any = None,
    size: int = defaults.ROUND_SIZE,
    classifier: Any = defaults.CLASSIFIER,
    strategy: Any = defaults.STRATEGY,
    seed: int = 0,
    *,
    preprocess: bool | str = "auto",
    keep: Any = (),
) -> np.ndarray:
    """The positions of the `size` unlabelled rows that the strategy wants most, the best first.

    This is one step of the loop that `compare` replays, and the arguments are `Campaign`'s. It
    remembers nothing, and draws no rows to estimate a score from. "random" needs no labels.
    """
    if isinstance(X, Table) == (y is not None):
        raise ValueError("Give features and labels, next_batch(X, y), with None where unlabelled.")
    job = Campaign(X, y, classifier, strategy, seed, keep=keep, preprocess=preprocess)
    free, rng = job._free(), stream(seed, STRATEGY)
    if not (size := min(whole_number("size", size, 1), len(free))):
        raise ValueError("Every row has a label, or is a copy of one that has. Leave some without.")
    if job.select is random:
        return rng.choice(free, size, replace=False)
    if job.lack and (job.labels.value_counts() >= 2).sum() < 2:
        raise ValueError(
            f"The strategy cannot choose yet: {job.lack}. Label random rows first: the strategy "
            "'random' draws them, and so does alnb.Campaign."
        )
    return job._choose(free, size, rng)


def _rows(X: Any, y: Any = None, part: str = "") -> tuple[Any, pd.Series, np.ndarray]:
    n = X.shape[0] if sparse.issparse(X) else len(X)
    return all_rows(X, np.full(n, None) if y is None else y, part)


def _stacked(X: Any, X_new: Any) -> Any:
    """The features with new rows below them, so that both are read alike."""
    new = _rows(X_new, part="_new")[0]
    if isinstance(X, pd.DataFrame) and isinstance(new, pd.DataFrame):
        if lacking := [name for name in X if name not in new]:
            raise ValueError(f"X_new lacks the columns {listed(lacking)}. Add them.")
        new = new[X.columns]
    if np.prod(new.shape[1:]) != np.prod(X.shape[1:]):
        raise ValueError(f"X_new has shape {new.shape}, and X {X.shape}. Match its columns.")
    if sparse.issparse(X):
        return sparse.vstack([X, sparse.csr_matrix(new)], format="csr")
    new = new.toarray() if sparse.issparse(new) else new
    if not isinstance(X, pd.DataFrame):
        return np.concatenate([X, np.reshape(np.asarray(new), (-1, *X.shape[1:]))])
    new = pd.DataFrame(new).set_axis(X.columns, axis=1).infer_objects()
    categories = dict.fromkeys(X.select_dtypes("category"), "category")
    return pd.concat([X, new], ignore_index=True).astype(categories)


def without_skips(labels: pd.Series, keep: Collection[Any]) -> pd.Series:
    """The answers that do not say "skip" or "unsure". Those in `keep` are classes regardless."""
    kept, names = {key(str(x)) for x in keep}, {x: key(str(x)) for x in labels.unique()}
    return labels[labels.isin([x for x, n in names.items() if n in kept or not _SKIP.fullmatch(n)])]


def check_labels(labels: pd.Series, classes: Collection[Any], keep: Collection[Any]) -> None:
    """Refuse a label that is not among the `classes`, if there are any, or that looks like a slip.

    Those in `keep` pass. The index says where each label stands, for the message.
    """
    sizes = labels.value_counts(sort=False).sort_values(kind="stable").to_dict()
    if len(sizes) > 10 and any(isinstance(x, float) and x % 1 for x in sizes):
        raise ValueError(
            f"The target looks continuous: it has {len(sizes):,} different values. "
            "Name a column of classes, or cut this one into a few ranges."
        )
    unknown = [label for label in sizes if label not in keep and label not in classes]
    if classes and unknown:
        label, names = unknown[0], [*map(str, classes)]
        nearest_first = get_close_matches(str(label), names, len(names), cutoff=0)
        fault = f"is not one of the classes {listed(nearest_first, 4)}"
    elif slips := [(a, b) for a, b in combinations(unknown, 2) if _is_slip(a, b, sizes)]:
        label, other = slips[0]
        fault = f"may be another spelling of {other!r} ({counted(sizes[other], 'row')})"
    else:
        return
    raise ValueError(
        f"The label {label!r} ({counted(sizes[label], 'row')}, first in "
        f"{(labels == label).idxmax()}) {fault}. Mend it; or, if it is a class of its own, pass "
        f"--allow={str(label)!r} (in Python, keep={[label]!r})."
    )


def _is_slip(rarer: Any, other: Any, sizes: dict[Any, int]) -> bool:
    """Whether two labels are synonyms, differ in form alone, or one is cut short or mistyped."""
    short, long = sorted((key(str(rarer)), key(str(other))), key=len)
    if short == long or any({short, long} <= words for words in _SYNONYMS):
        return True
    if _CODE.findall(short) != _CODE.findall(long) or re.fullmatch("[A-Z]{1,3}", str(other)):
        return False
    if long.startswith(short) and long[len(short)].isalpha():
        return not re.fullmatch("[A-Z]{2,3}", str(rarer))
    if len(short) > 3 and re.sub(r"[-_.\s]", "", short) == re.sub(r"[-_.\s]", "", long):
        return True
    shared = sum(block.size for block in SequenceMatcher(None, short, long).get_matching_blocks())
    is_near = shared >= len(long) - 1 and (len(long) > 4 or sorted(short) == sorted(long))
    return is_near and 4 * sizes[rarer] <= sizes[other]


def _while_labelling(X: Any, labelled: pd.Index, keep: Collection[Any]) -> dict[Any, str]:
    """Columns such as a reason or a time taken: blank, or all alike, where there is no label."""
    if sparse.issparse(X) or X.ndim != 2 or not 0 < len(labelled) < len(X):
        return {}
    found, has_label = {}, np.isin(np.arange(len(X)), labelled)
    for name, column in pd.DataFrame(X).items():
        rest, is_filled = column[~has_label], column.notna().to_numpy()
        if not rest.hasnans:
            is_filled = column.ne(rest.iloc[0]).to_numpy(bool, na_value=True)
        expected, strays = is_filled[has_label].mean() * len(rest), is_filled[~has_label].sum()
        # Someone may have remarked on a row and given it no label; a rare word is no such column.
        is_common = expected >= 3 and is_filled[has_label].sum() >= (1 if rest.hasnans else 3)
        if name not in keep and is_common and strays <= expected / 20 * rest.hasnans:
            found[name] = "filled in only on labelled rows"
    return found
