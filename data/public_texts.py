"""How `alnb fetch` turns four sources' files into tables with the columns `text` and `label`.

public_sets.yaml names a function under `convert`. It gets the files listed under `from`, in order.
"""

import gzip
from io import BytesIO

import pandas as pd


def intents(*parts: bytes) -> bytes:
    """Customers' questions, each with what it asks about."""
    rows = pd.concat(pd.read_csv(BytesIO(part)) for part in parts)
    return _packed(rows["text"], rows["category"])


def questions(*parts: bytes) -> bytes:
    """Lines that hold a class's number, a space and a question."""
    lines = (line.decode("latin-1") for part in parts for line in part.splitlines())
    rows = pd.DataFrame([line.split(" ", 1) for line in lines], columns=["label", "text"])
    return _packed(rows["text"], rows["label"])


def abstracts(part: bytes) -> bytes:
    """Each paper's title and abstract, and whether a systematic review included it in the end."""
    rows = pd.read_csv(BytesIO(part))
    text = rows["title"].fillna("") + " " + rows["abstract"].fillna("")
    return _packed(text, rows["label_included"])


def _packed(text: pd.Series, label: pd.Series) -> bytes:
    table = pd.DataFrame({"text": text.to_numpy(), "label": label.to_numpy()})
    return gzip.compress(table.to_csv(index=False, lineterminator="\n").encode(), mtime=0)
