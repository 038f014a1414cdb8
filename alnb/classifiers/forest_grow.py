"""Grow a random forest: bootstrap samples, Gini splits, trees grown to purity.

Three things make it quick on small tables. Features are ranked once, so a node sorts its rows by
setting one bit for each rank. Identical rows are merged. And a row's two counts (draws, and draws
of class 1) share one integer, a *tally*, so that one addition updates both.

More classes do not fit in a tally. They are counted in `ByClass`, a row at a time, so that a cut
costs no more for many classes than for three. Where that is None, numba compiles its branches away.
"""

from typing import NamedTuple

import numpy as np
from numba import float32, int64, uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from alnb.classifiers import forest_grow_wide
from alnb.classifiers.compiled import inlined, kernel
from alnb.classifiers.forest_grow_wide import MAX_ROWS, grow_wide
from alnb.classifiers.forest_trees import LEAF, ONE, Trees, draw, halfway

LOW = 0xFFFFFFFF  # a tally's low half counts draws, its high half those of class 1


class ByClass(NamedTuple):
    """Room to count more than two classes in."""

    label: np.ndarray  # of each merged row
    in_node: np.ndarray  # each class's draws
    on_left: np.ndarray  # those left of the cut
    next_tied: np.ndarray  # chains the rows of one rank: 1 + the next row, or 0 at the end


def grow(
    X: np.ndarray, y: np.ndarray, n_trees: int, seed: int, redraw: bool = True, leaf: int = 1
) -> Trees:
    """Grow `n_trees` trees on X, of shape (n, p), and y, of class codes from 0.

    A node whose drawn features are all constant draws more if `redraw`, and else is a leaf. No cut
    leaves fewer than `leaf` draws of the bootstrap sample on a side.
    """
    n, p = X.shape
    ranks, values = _rank(X, np.argsort(X.T, axis=1))
    merged_into = np.arange(n, dtype=np.uint32)
    y, n_classes = y.astype(np.int64), int(y.max()) + 1
    if ranks.max() < n - 1:  # else some feature tells all rows apart
        keys = ranks if n_classes <= 2 else np.vstack([y, ranks])
        order = np.lexsort(keys)
        is_new = np.append(True, np.diff(keys[:, order]).any(axis=0))
        merged_into[order] = np.cumsum(is_new) - 1
        ranks = np.ascontiguousarray(ranks[:, order[is_new]])
    state = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
    given = ranks, values, merged_into, y, n_trees, int(np.sqrt(p)), redraw, state
    if n_classes > 2:
        label, next_tied = np.zeros((2, n), np.uint16)
        label[merged_into] = y
        in_node, on_left = np.zeros((2, n_classes), np.int64)
        return Trees(*_grow(*given, leaf, ByClass(label, in_node, on_left, next_tied)))
    is_wide = forest_grow_wide.AVAILABLE and n <= MAX_ROWS and leaf == 1
    return Trees(*(grow_wide(*given) if is_wide else _grow(*given, leaf, None)))


@kernel
def _rank(X: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value's rank among its feature's distinct values, and those values. Both are (p, n)."""
    ranks, values = np.empty(order.shape, np.uint16), np.empty(order.shape)
    for j in range(len(order)):
        rank = -1
        for row in order[j]:
            rank += rank < 0 or X[row, j] != values[j, rank]
            ranks[j, row], values[j, rank] = rank, X[row, j]
    return ranks, values


@kernel
def _grow(
    ranks: np.ndarray,
    values: np.ndarray,
    merged_into: np.ndarray,
    y: np.ndarray,
    n_trees: int,
    n_tried: int,
    redraw: bool,
    state: np.uint64,
    leaf: int,
    by_class: ByClass | None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    p, n = ranks.shape
    feature = np.empty(2 * n * n_trees, np.int16)
    threshold = np.empty(2 * n * n_trees)
    starts = np.zeros(n_trees + 1, np.int64)
    features = np.arange(p).astype(np.uint64)
    n_words = np.array([ranks[j].max() // 64 + 1 for j in range(p)]).astype(np.uint64)
    drawn = np.zeros(n, np.int64)  # each merged row's tally in this tree
    rows = np.empty(n + 1, np.uint16)  # a node owns a run of these
    at_rank = np.zeros(n, np.int64)
    present = np.zeros(n // 64 + 1, np.uint64)
    pending = np.empty((n + 1, 3), np.int64)  # right children: start, stop, tally
    tallies = 1 + (y << 32)
    node = uint64(0)

    for tree in range(n_trees):
        drawn[:] = 0
        total = 0
        for _ in range(len(tallies)):
            state, i = draw(state, len(tallies))
            drawn[merged_into[i]] += tallies[i]
            total += tallies[i]
        start, stop, depth = uint64(0), uint64(0), 0
        for i in range(uint64(n)):
            rows[stop] = i
            stop += uint64(drawn[i] > 0)

        while True:
            size, positives = total & LOW, total >> 32
            best, chosen = -1, uint64(0)
            squares = 0 if by_class is None else _count(rows, start, stop, drawn, by_class)
            is_mixed = 0 < positives < size if by_class is None else squares < size * size
            if is_mixed and size >= 2 * leaf:
                for k in range(uint64(p)):
                    if k >= n_tried and (best >= 0 or not redraw):
                        break
                    state, other = draw(state, uint64(p) - k)
                    j = features[k + other]
                    features[k + other], features[k] = features[k], j
                    cut = _best_cut(
                        ranks,
                        j,
                        rows,
                        start,
                        stop,
                        drawn,
                        total,
                        at_rank,
                        present,
                        n_words[j],
                        leaf,
                        by_class,
                        squares,
                    )
                    if cut >> 16 > best >> 16:
                        best, chosen = cut, j
            if best >= 0:
                last_left = 0xFFFF - (best & 0xFFFF)
                middle, first_right, left = _partition(
                    ranks, chosen, last_left, rows, start, stop, drawn
                )
                below, above = values[chosen, uint64(last_left)], values[chosen, first_right]
                feature[node], threshold[node] = chosen, halfway(below, above)
                node += ONE
                pending[depth, 0], pending[depth, 1], pending[depth, 2] = middle, stop, total - left
                stop, total, depth = middle, left, depth + 1
                continue
            if by_class is None:
                state, coin = draw(state, 2)  # identical rows can leave a leaf evenly split
                winner = int64(2 * positives + int64(coin) > size)
            elif is_mixed:
                state, winner = _commonest(state, by_class.in_node)
            else:
                winner = int64(by_class.label[rows[start]])
            feature[node], threshold[node] = LEAF + winner, 0.0
            node += ONE
            if depth == 0:
                break
            depth -= 1
            start, stop = uint64(pending[depth, 0]), uint64(pending[depth, 1])
            total = pending[depth, 2]
        starts[tree + 1] = node
    return feature[:node].copy(), threshold[:node].copy(), starts


@inlined
def _count(rows: np.ndarray, start: int, stop: int, drawn: np.ndarray, by_class: ByClass) -> int:
    """Count each class's draws in a node. Return the sum of the counts' squares."""
    by_class.in_node[:] = 0
    for i in range(start, stop):
        by_class.in_node[by_class.label[rows[i]]] += drawn[rows[i]] & LOW
    squares = 0
    for count in by_class.in_node:
        squares += count * count
    return squares


@kernel
def _commonest(state: np.uint64, counts: np.ndarray) -> tuple[np.uint64, int]:
    """The class with the largest count; a random one of several."""
    tied = np.flatnonzero(counts == counts.max())
    state, which = draw(state, len(tied))
    return state, tied[which]


@inlined
def _best_cut(
    ranks: np.ndarray,
    j: int,
    rows: np.ndarray,
    start: int,
    stop: int,
    drawn: np.ndarray,
    total: int,
    at_rank: np.ndarray,
    present: np.ndarray,
    n_words: int,
    leaf: int,
    by_class: ByClass | None,
    squares: int,
) -> int:
    """The cut of feature j that lowers Gini impurity most, or -1 if no cut is allowed.

    A class's *excess* is left * size - n_left * in_node. The gain is the sum of the squared
    excesses over n_left * n_right; of two classes, one will do. `squares` is that of `_count`.

    The answer packs the gain's bits above 0xFFFF - (last rank on the left), so that an integer
    maximum finds the first best cut without a branch. `at_rank` and `present` are left zeroed.
    """
    if by_class is not None:
        by_class.on_left[:] = 0
        for i in range(start, stop):
            row = rows[i]
            rank = uint64(ranks[j, row])
            by_class.next_tied[row], at_rank[rank] = at_rank[rank], row + 1
            present[rank >> uint64(6)] |= ONE << (rank & uint64(63))
    elif n_words == 1:
        bits = uint64(0)
        for i in range(start, stop):
            row = rows[i]
            rank = uint64(ranks[j, row])
            at_rank[rank] += drawn[row]
            bits |= ONE << rank
        present[0] = bits
    else:
        for i in range(start, stop):
            row = rows[i]
            rank = uint64(ranks[j, row])
            at_rank[rank] += drawn[row]
            present[rank >> uint64(6)] |= ONE << (rank & uint64(63))
    size, positives = total & LOW, total >> 32
    left, best = 0, -1
    left_squares, products = 0, 0  # the sums over classes of left * left and of left * in_node
    for word in range(n_words):
        bits = present[word]
        present[word] = 0
        while bits:
            rank = (word << uint64(6)) + trailing_zeros(bits)
            bits &= bits - ONE
            if by_class is None:
                left += at_rank[rank]
                n_left = left & LOW
                excess = float32((left >> 32) * size - n_left * positives)
                spread = excess * excess
            else:
                link = uint64(at_rank[rank])
                while link:
                    draws, c = drawn[link - ONE] & LOW, by_class.label[link - ONE]
                    left_squares += draws * (2 * by_class.on_left[c] + draws)
                    products += draws * by_class.in_node[c]
                    by_class.on_left[c] += draws
                    left += draws
                    link = uint64(by_class.next_tied[link - ONE])
                n_left = left
                spread = float32(
                    size * (size * left_squares - 2 * left * products) + left * left * squares
                )
            at_rank[rank] = 0
            gain = spread / (float32(n_left * (size - n_left)) + float32(1e-20))
            cut = (int64(np.float32(gain).view(np.int32)) << 16) + 0xFFFF - int64(rank)
            best = max(best, cut if min(n_left, size - n_left) >= leaf else -1)
    return best


@inlined
def _partition(
    ranks: np.ndarray,
    j: int,
    last_left: int,
    rows: np.ndarray,
    start: int,
    stop: int,
    drawn: np.ndarray,
) -> tuple[int, int, int]:
    """Move left-going rows first. Return their end, the least rank on the right, their tally."""
    middle, left, gap = start, 0, uint64(LOW)
    for i in range(start, stop):
        row = rows[i]
        beyond = int64(ranks[j, row]) - last_left - 1
        rows[i], rows[middle] = rows[middle], row
        middle += uint64(beyond < 0)
        left += drawn[row] & (beyond >> 63)
        gap = min(gap, uint64(beyond))  # a negative value wraps round to a huge one
    return middle, uint64(last_left + 1) + gap, left
