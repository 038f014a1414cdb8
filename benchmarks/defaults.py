"""The defaults of `compare` on public data, beside plain scikit-learn with margin sampling.

    python benchmarks/defaults.py [--only NAME ...] [--repeats 30]

It reads the data sets that `alnb fetch` has saved. Each gives a row of the tables in
docs/defaults.md. All arms share the splits, the initial labels, the budget and the score.
"""

import argparse
import gzip
import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.datasets import load_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import alnb
from alnb.answers import defaults
from alnb.answers.trial import SPLIT, stream
from alnb.tables.screening import screen
from alnb.tables.splits import draw_split

SCORES = {"accuracy": accuracy_score, "balanced_accuracy": balanced_accuracy_score}
TEST_SHARE = 0.4
HEADER = (
    "| Data set | Classes | Score | Labels | Splits | Mean | End "
    "| Over random | Over plain | Over weighted |"
)


def keel(path):
    table = pd.read_csv(path, header=None, skipinitialspace=True, comment="@")
    X = pd.get_dummies(table.iloc[:, :-1], dtype=float)
    return X.to_numpy(float), table.iloc[:, -1].astype(str).str.strip()


def challenge(path):
    return np.loadtxt(path), np.loadtxt(path.with_suffix(".labels")).astype(int)


def libsvm(path):
    X, y = load_svmlight_file(path)
    return X.toarray(), y.astype(int)


def short_texts(path):
    table = pd.read_csv(path)
    return table["text"].fillna(""), table["label"]


def long_texts(path):
    parts = path, path.with_name(path.name.replace("-train", "-test"))
    read = (pd.read_csv(part, sep="\t", skiprows=[1, 2], quoting=3) for part in parts)
    table = pd.concat(read, ignore_index=True).dropna(ignore_index=True)
    return table["Text"], table["Category"]


def images(path):
    def read(kind, header):
        values = gzip.decompress(path.with_name(f"t10k-{kind}-ubyte.gz").read_bytes())
        return np.frombuffer(values, np.uint8, offset=header)

    return read("images-idx3", 16).reshape(-1, 784), read("labels-idx1", 8)


SOURCES = [
    (keel, "{}.dat", "letter penbased optdigits texture satimage segment"),
    (keel, "{}.dat", "abalone19 yeast6 page-blocks0"),
    (challenge, "{}_train.data", "hiva sylva"),
    (short_texts, "{}.csv.gz", "banking77 trec6 nagtegaal kitchenham"),
    (long_texts, "{}-train.tab", "20newsgroups reuters-r8 reuters-r52"),
    (images, "t10k-images-idx3-ubyte.gz", "fashion_mnist"),
    (
        libsvm,
        "{}.libsvm",
        "appendicitis australian banana breast checkerboard clean1 diabetes ex8a ex8b gcloudb "
        "gcloudub german haberman heart ionosphere mammographic parkinsons phishing phoneme sonar "
        "spambase splice tictactoe wdbc",
    ),
]
SETS = {name: (read, at.format(name)) for read, at, names in SOURCES for name in names.split()}


def plain_curves(X, y, split, sizes, score, class_weights):
    """Margin sampling as one would write it with scikit-learn, once for each `class_weight`.

    Texts get C = 100: at scikit-learn's C = 1, TF-IDF would be too easy to beat.
    """
    features, C = (TfidfVectorizer(), 100) if X.ndim == 1 else (StandardScaler(), 1)
    X_train, X_test = features.fit_transform(X[split.train]), features.transform(X[split.test])
    curves = np.empty((len(class_weights), len(sizes)))
    for curve, class_weight in zip(curves, class_weights, strict=True):
        model = LogisticRegression(C=C, class_weight=class_weight, max_iter=10_000)
        rows = split.initial
        for step, batch in enumerate(np.diff(sizes, append=sizes[-1])):
            model.fit(X_train[rows], y[split.train[rows]])
            curve[step] = score(y[split.test], model.predict(X_test))
            p = np.sort(model.predict_proba(X_train))
            margins = p[:, -1] - p[:, -2]
            margins[rows] = np.inf
            rows = np.r_[rows, np.argsort(margins, kind="stable")[:batch]]
    return curves


def lead(differences):
    """A mean difference, and half the width of its 95% interval over splits."""
    half = stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences)
    return f"{differences.mean():+.1f} ± {half:.1f}"


def row(X, y, repeats, weighted):
    rows = screen(X, y)
    result = alnb.compare(X, y, repeats=repeats, n_jobs=1, progress=False)
    metric = result.settings.metric
    sizes, is_balanced = result.n_labels, metric == "balanced_accuracy"
    class_weights = [None, "balanced"] if is_balanced and weighted else [None]
    plain = []
    for repeat in range(repeats):
        split = draw_split(rows.codes, TEST_SHARE, sizes[0], stream(0, SPLIT, repeat), rows.groups)
        given = np.asarray(X), rows.codes, split, sizes, SCORES[metric], class_weights
        plain.append(plain_curves(*given))

    def mean_score(curves):
        return 100 * np.trapezoid(curves, sizes) / (sizes[-1] - sizes[0])

    ours, others = (
        result.scores[defaults.STRATEGY],
        [result.random_scores, *np.swapaxes(plain, 0, 1)],
    )
    leads = [lead(mean_score(ours - curves)) for curves in others]
    setting = (
        len(rows.classes),
        "balanced" if is_balanced else "accuracy",
        f"{sizes[-1]:,}",
        repeats,
    )
    scores = f"{mean_score(ours).mean():.1f}", f"{100 * ours[:, -1].mean():.1f}"
    return [*setting, *scores, *leads, *[""] * (3 - len(leads))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SETS, default=SETS, metavar="NAME")
    parser.add_argument("--repeats", type=int, default=30)
    parser.add_argument("--unweighted", action="store_true", help="skip class_weight='balanced'")
    args = parser.parse_args()
    paths = {name: Path(os.environ["ALNB_PUBLIC_TABLES"], SETS[name][1]) for name in args.only}
    if lacking := [name for name, path in paths.items() if not path.is_file()]:
        parser.error(f"Some data sets are missing. Run `alnb fetch {' '.join(lacking)}`.")
    print(HEADER)
    with threadpool_limits(1):
        for name, path in paths.items():
            cells = row(*SETS[name][0](path), args.repeats, not args.unweighted)
            print("|", " | ".join(map(str, [name, *cells])), "|", flush=True)


if __name__ == "__main__":
    main()
