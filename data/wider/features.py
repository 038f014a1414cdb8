"""Pass the texts and images through pretrained networks, and save the features beside them.

    pip install ".[features]"
    python data/wider/features.py text images

The networks run in double precision and their output is rounded, so that other processors give
the same features, and a store accepts them as the same table.
"""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
import wider_sets
from scipy.linalg import hadamard
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer

ENCODER, MOST_TOKENS = "sentence-transformers/all-MiniLM-L6-v2", 128
NETWORK, SIDE = "microsoft/resnet-18", 84
IMAGENET_MEAN, IMAGENET_SD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
COMPONENTS, BATCH = 128, 32
TRACKS = {
    "text": ("banking77", "trec6", "reuters-r8", "20newsgroups"),
    "images": ("fashion_mnist", "mnist"),
}


def batches(rows: Any) -> Iterator[Any]:
    return (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))


def encode_texts(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The mean of each text's token vectors, at length 1, as the encoder was trained to give."""
    table, y = wider_sets.texts(name)
    tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    model, sums = model.double(), []
    order = np.argsort(table["text"].str.len().to_numpy(), kind="stable")  # for less padding
    for texts in batches(table["text"].iloc[order].tolist()):
        tokens = tokenizer(
            texts, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        )
        vectors = model(**tokens).last_hidden_state
        sums.append((vectors * tokens["attention_mask"][:, :, None]).sum(dim=1).numpy())
    return normalize(np.vstack(sums))[np.argsort(order)], np.array(y.tolist())


def encode_images(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The network's last layer before its classifier, for images enlarged to `SIDE` pixels."""
    pixels, y = wider_sets.images(name)
    model, found = AutoModel.from_pretrained(NETWORK).double(), []
    mean, sd = (torch.from_numpy(np.reshape(x, (3, 1, 1))) for x in (IMAGENET_MEAN, IMAGENET_SD))
    for grey in batches(torch.from_numpy(pixels[:, None] / 255)):
        large = torch.nn.functional.interpolate(grey, SIDE, mode="bilinear")
        found.append(model((large - mean) / sd).pooler_output.flatten(1).numpy())
    return np.vstack(found), y


def narrowed(X: np.ndarray) -> np.ndarray:
    """The leading components, which the compiled forest can take. No label is read.

    They are turned so that all columns vary alike. Standardising then leaves distances alone.
    """
    turned = PCA(COMPONENTS, svd_solver="full").fit_transform(X) @ hadamard(COMPONENTS)
    return (turned / turned.std()).round(3)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tracks", nargs="+", choices=list(TRACKS))
    for track in parser.parse_args().tracks:
        for name in TRACKS[track]:
            if not (path := wider_sets.folder() / f"{name}-features.npz").exists():
                with torch.inference_mode():
                    X, y = (encode_texts if track == "text" else encode_images)(name)
                np.savez_compressed(unfinished := path.with_suffix(".part.npz"), X=narrowed(X), y=y)
                unfinished.replace(path)
            print(path, flush=True)
