"""The study's data sets, from the files that `alnb fetch` saves and `features.py` adds to."""

import gzip
import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import cut_tree, ward
from sklearn.preprocessing import scale

import alnb  # noqa: F401  (it gives ALNB_PUBLIC_TABLES its default)

MOST_ROWS = 3400
"""Of a set of texts or images. That is enough for the pool, and 40% to test on."""
MOST_COLUMNS = 200
"""As many as the compiled forest takes."""


def folder() -> Path:
    return Path(os.environ["ALNB_PUBLIC_TABLES"])


def _file(name: str) -> Path:
    if not (path := folder() / name).is_file():
        mend = "data/wider/features.py" if name.endswith(".npz") else "`alnb fetch`"
        raise ValueError(f"There is no {path}. Run {mend} first")
    return path


def _sample(n: int) -> np.ndarray:
    return np.sort(np.random.RandomState(0).permutation(n)[:MOST_ROWS])  # a stream that is frozen


def keel(name: str) -> tuple[pd.DataFrame, pd.Series]:
    rows = pd.read_csv(_file(f"{name}.dat"), header=None, skipinitialspace=True, comment="@")
    return rows.iloc[:, :-1].add_prefix("x"), rows.iloc[:, -1].astype(str).str.strip()


def merged(name: str, n_classes: int) -> tuple[pd.DataFrame, np.ndarray]:
    """A table whose classes are merged, those with the nearest means first, down to so many."""
    X, y = keel(name)
    codes = pd.factorize(y, sort=True)[0]
    means = pd.DataFrame(scale(X.to_numpy(float))).groupby(codes).mean()
    return X, cut_tree(ward(means), n_classes).ravel()[codes]


def guyon(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The columns that vary most, of a table from Guyon's challenges."""
    X = np.loadtxt(_file(f"{name}_train.data"), int)
    spread = len(X) * (X**2).sum(axis=0) - X.sum(axis=0) ** 2  # whole numbers, so ties are exact
    kept = np.sort(np.argsort(-spread, kind="stable")[:MOST_COLUMNS])
    return X[:, kept].astype(float), np.loadtxt(_file(f"{name}_train.labels"), int)


def texts(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """A sample of the distinct texts, which alnb turns into TF-IDF vectors for each split."""
    if name in ("20newsgroups", "reuters-r8"):
        files = (_file(f"{name}-{part}.tab") for part in ("train", "test"))
        rows = pd.concat(pd.read_csv(file, sep="\t", skiprows=[1, 2], quoting=3) for file in files)
        rows = rows.rename(columns={"Text": "text", "Category": "label"})
    else:
        rows = pd.read_csv(_file(f"{name}.csv.gz"))
    rows = rows.dropna().drop_duplicates("text")
    rows = rows.iloc[_sample(len(rows))].reset_index(drop=True)
    return rows[["text"]], rows["label"]


def images(name: str) -> tuple[np.ndarray, np.ndarray]:
    """A sample of the grey images, of shape (n, 28, 28), from 0 to 255."""
    if name == "mnist":
        rows = np.loadtxt(_file("mnist_5k.csv.gz"), int, delimiter=",")
        pixels, y = rows[:, :-1], rows[:, -1]
    else:
        pixels, y = _idx("t10k-images-idx3-ubyte.gz", 16), _idx("t10k-labels-idx1-ubyte.gz", 8)
    chosen = _sample(len(y))
    return pixels.reshape(-1, 28, 28)[chosen], y[chosen].astype(int)


def _idx(name: str, header: int) -> np.ndarray:
    return np.frombuffer(gzip.decompress(_file(name).read_bytes()), np.uint8, offset=header)


def features(name: str) -> tuple[np.ndarray, Any]:
    """What a pretrained network made of a set of texts or images."""
    with np.load(_file(f"{name}-features.npz")) as saved:
        return saved["X"], saved["y"]
