"""What the forest's kernels share: the form of the trees, and the random draws that shape them.

Count a forest's votes for 2,048 rows at once, one row to a bit.

For each feature and each possible cut, a *mask* has the bits of the rows that go left. A node's
votes are then its left child's where the mask is set, and its right child's elsewhere. More
than two classes take one such pass for each binary digit of the class.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numba import uint64

from alnb.classifiers.compiled import inlined, kernel

LEAF = -(2**15)  # in place of a feature: LEAF + the class that the leaf votes for
ONE = np.uint64(1)  # unsigned indices spare numba's test for negative ones


class Trees(NamedTuple):
    """All trees' nodes in preorder. A row goes left if its feature is at most the threshold."""

    feature: np.ndarray
    threshold: np.ndarray
    starts: np.ndarray  # tree t has the nodes starts[t]:starts[t + 1]


@inlined
def draw(state: np.uint64, n: int) -> tuple[np.uint64, np.uint64]:
    """Advance a 64-bit linear congruential generator (Knuth's) and draw from range(n)."""
    state = state * uint64(6364136223846793005) + uint64(1442695040888963407)
    return state, ((state >> uint64(32)) * uint64(n)) >> uint64(32)


@inlined
def halfway(below: float, above: float) -> float:
    """The threshold between two values; the lower one, if no number lies between them."""
    middle = below / 2 + above / 2
    return middle if middle < above else below


WORDS = 32
BLOCK = 64 * WORDS  # masks grow with the square of the rows, hence blocks
BYTES_PER_FEATURE = (BLOCK + 1) * WORDS * 8


class Block(NamedTuple):
    """Up to `BLOCK` rows, ready to be voted on by any forest."""

    values: np.ndarray  # (p, BLOCK): each feature sorted, padded with infinity
    masks: np.ndarray  # (p, rows + 1, WORDS): masks[j, k] has the k rows lowest in feature j


def blocks(X: np.ndarray) -> Iterator[Block]:
    """Prepare the rows of X, of shape (n, p), a block at a time."""
    for start in range(0, len(X), BLOCK):
        part = np.ascontiguousarray(X[start : start + BLOCK].T)
        order = np.argsort(part, axis=1)
        values = np.full((len(part), BLOCK), np.inf)
        values[:, : part.shape[1]] = np.take_along_axis(part, order, axis=1)
        yield Block(values, _masks(order))


def vote(trees: Trees, prepared: Iterable[Block], n_classes: int) -> np.ndarray:
    """How many trees vote for each class, of shape (n_classes, the rows of all the blocks)."""
    unless_two = None if n_classes == 2 else n_classes  # None is compiled apart, which is quicker
    return np.concatenate([_vote(*trees, *block, unless_two) for block in prepared], axis=1)


@kernel
def _masks(order: np.ndarray) -> np.ndarray:
    p, n = order.shape
    masks = np.empty((p, n + 1, WORDS), np.uint64)
    for j in range(p):
        masks[j, 0] = 0
        for k in range(n):
            for word in range(WORDS):
                masks[j, k + 1, word] = masks[j, k, word]
            masks[j, k + 1, order[j, k] // 64] |= ONE << uint64(order[j, k] % 64)
    return masks


@kernel
def _cuts(
    feature: np.ndarray, threshold: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The splitting nodes' features, and how many rows go left: all bisections in step."""
    features = np.empty(len(feature), np.uint64)
    thresholds = np.empty(len(feature))
    n = uint64(0)
    for node in range(len(feature)):
        features[n], thresholds[n] = feature[node], threshold[node]
        n += uint64(feature[node] >= 0)
    n_left = np.zeros(n, np.uint64)
    step = uint64(BLOCK // 2)
    while step:
        for i in range(n):
            n_left[i] += step * uint64(values[features[i], n_left[i] + step - ONE] <= thresholds[i])
        step >>= ONE
    for i in range(n):
        n_left[i] += uint64(values[features[i], n_left[i]] <= thresholds[i])
    return features[:n], n_left


@kernel
def _vote(
    feature: np.ndarray,
    threshold: np.ndarray,
    starts: np.ndarray,
    values: np.ndarray,
    masks: np.ndarray,
    unless_two: int | None,
) -> np.ndarray:
    n_trees, n_classes = len(starts) - 1, 2 if unless_two is None else unless_two
    features, n_left = _cuts(feature, threshold, values)
    height = np.diff(starts).max()
    # Slots 0 and 1 are the two kinds of leaf. Each place on the stack owns two more, so that a
    # node never writes over the child that it is reading.
    slots = np.empty((2 * height + 4, WORDS), np.uint64)
    slots[0], slots[1] = 0, ~uint64(0)
    stack = np.empty(height + 1, np.uint64)
    n_bits = int(np.log2(max(n_classes - 1, 1))) + 1
    answer = np.empty((n_bits, WORDS), np.uint64)  # a tree's class for each row, in binary
    digits = np.zeros((n_classes, int(np.log2(n_trees)) + 1, WORDS), np.uint64)  # so are the votes
    carry = np.empty(WORDS, np.uint64)
    cut = uint64(len(features))

    for tree in range(n_trees - 1, -1, -1):
        last_cut = cut
        for bit in range(n_bits):
            top, cut = uint64(0), last_cut
            for node in range(starts[tree + 1] - 1, starts[tree] - 1, -1):  # children first
                if feature[uint64(node)] < 0:
                    stack[top] = (feature[uint64(node)] - LEAF) >> bit & 1
                    top += ONE
                    continue
                cut -= ONE
                top -= ONE
                left, right = stack[top], stack[top - ONE]
                out = top + top + uint64(right == top + top)
                j, k = features[cut], n_left[cut]
                for word in range(WORDS):
                    mask = masks[j, k, word]
                    slots[out, word] = (slots[left, word] & mask) | (slots[right, word] & ~mask)
                stack[top - ONE] = out
            for word in range(WORDS):
                answer[bit, word] = slots[stack[0], word]
        for c in range(1, n_classes):
            for word in range(WORDS):
                carry[word] = ~uint64(0)
            for bit in range(n_bits):
                flip = uint64(c >> bit & 1) - ONE  # all ones where the class has a 0
                for word in range(WORDS):
                    carry[word] &= answer[bit, word] ^ flip
            for digit in range(digits.shape[1]):
                for word in range(WORDS):
                    before = digits[c, digit, word]
                    digits[c, digit, word] = before ^ carry[word]
                    carry[word] &= before

    votes = np.zeros((n_classes, masks.shape[1] - 1), np.int64)
    votes[0] = n_trees  # class 0 has the rest
    for c in range(1, n_classes):
        for digit in range(digits.shape[1]):
            for row in range(votes.shape[1]):
                is_set = (digits[c, digit, row >> 6] >> uint64(row & 63)) & ONE
                votes[c, row] += np.int64(is_set) << digit
        votes[0] -= votes[c]
    return votes
