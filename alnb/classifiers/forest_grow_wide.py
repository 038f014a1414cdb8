"""Sixteen 32-bit numbers as one value in compiled code, for processors with AVX-512.

numba vectorises only plain loops, and a running sum or a filter is not one. Operators act lane by
lane, on two vectors or on a vector and then a number. Nothing here checks bounds.

Grow the very trees of `forest_grow`, sixteen rows at a time, for up to 1,024 rows.

A node is a set of rows, one bit each. To try a feature, it *sifts* its own rows out of the list
that its nearest ancestor sorted by that feature, so nothing is sorted twice. A list's entry is a
*key* (feature, rank and row, ten bits each) and a tally (draws of class 1, above 16 bits of draws).
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, int64, types, uint64
from numba.core.cgutils import get_or_insert_function
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

from alnb.classifiers.compiled import inlined, kernel
from alnb.classifiers.forest_trees import LEAF, ONE, draw, halfway

WIDTH = 16
_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
AVAILABLE = "+avx512f" in _FEATURES.split(",")


class _Lanes(types.Type):
    def __init__(self, scalar: Any, element: Any) -> None:
        self.scalar, self.vector = scalar, ir.VectorType(element, WIDTH)
        super().__init__(f"Lanes({scalar})")


register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))
_INTS = _Lanes(types.int32, ir.IntType(32))
_REALS = _Lanes(types.float32, ir.FloatType())
_FLAGS = _Lanes(types.boolean, ir.IntType(1))
_ZEROS = _INTS.vector(None)


def _define(result: Any, build: Callable[..., Any], *given: Any) -> Any:
    """An intrinsic's signature and code, from a function of (LLVM builder, *values)."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(given, values, strict=True)
        ]
        return build(builder, *values) or context.get_dummy_value()

    return result(*given), generate


def _llvm(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _address(builder: Any, data: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), _INTS.vector.as_pointer())


def _spread(builder: Any, value: Any) -> Any:
    blank = ir.VectorType(value.type, WIDTH)(None)
    return builder.shuffle_vector(
        builder.insert_element(blank, value, _ZEROS.type.element(0)), blank, _ZEROS
    )


@intrinsic
def full(_: Any, number: Any) -> Any:
    """One number in every lane."""
    kind = _REALS if isinstance(number, types.Float) else _INTS
    return _define(kind, _spread, kind.scalar)


@intrinsic
def counting(_: Any) -> Any:
    """0 to 15."""
    return _define(_INTS, lambda b: _INTS.vector(list(range(WIDTH))))


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """Sixteen values of a contiguous int32 array, from the flat position `at`."""
    return _define(_INTS, lambda b, *place: b.load(_address(b, *place), align=4), array, types.intp)


@intrinsic
def store(_: Any, array: Any, at: Any, values: Any) -> Any:
    """The reverse of `load`."""

    def build(b: Any, data: Any, at: Any, values: Any) -> None:
        b.store(values, _address(b, data, at), align=4)

    return _define(types.none, build, array, types.intp, _INTS)


@intrinsic
def real(_: Any, values: Any) -> Any:
    """Integers as float32."""
    return _define(_REALS, lambda b, v: b.sitofp(v, _REALS.vector), _INTS)


@intrinsic
def bits(_: Any, values: Any) -> Any:
    """The bits of float32 values, which keep the order of those that are not negative."""
    return _define(_INTS, lambda b, v: b.bitcast(v, _INTS.vector), _REALS)


@intrinsic
def where(_: Any, flags: Any, chosen: Any, others: Any) -> Any:
    """As `np.where`."""
    return _define(chosen, lambda b, *values: b.select(*values), _FLAGS, chosen, chosen)


@intrinsic
def largest(_: Any, values: Any) -> Any:
    """The largest of the integers."""
    name = "vector.reduce.smax.v16i32"
    return _define(types.int32, lambda b, v: _llvm(b, name, v.type.element, v), _INTS)


@intrinsic
def running_sum(_: Any, values: Any) -> Any:
    """As `np.cumsum`."""

    def build(b: Any, v: Any) -> Any:
        for shift in (1, 2, 4, 8):
            earlier = _INTS.vector(list(range(WIDTH - shift, 2 * WIDTH - shift)))
            v = b.add(v, b.shuffle_vector(_ZEROS, v, earlier))
        return v

    return _define(_INTS, build, _INTS)


@intrinsic
def lookup(_: Any, first: Any, second: Any, places: Any) -> Any:
    """Entries of a table of 32, given as two vectors. Places count modulo 32."""
    name = "x86.avx512.vpermi2var.d.512"
    return _define(_INTS, lambda b, x, y, i: _llvm(b, name, x.type, x, i, y), _INTS, _INTS, _INTS)


@intrinsic
def compress(_: Any, flags: Any, values: Any) -> Any:
    """The flagged values, moved to the front."""
    name = "x86.avx512.mask.compress.v16i32"
    return _define(_INTS, lambda b, f, v: _llvm(b, name, v.type, v, v, f), _FLAGS, _INTS)


@intrinsic
def count(_: Any, flags: Any) -> Any:
    """How many flags are set."""
    word, long = ir.IntType(WIDTH), ir.IntType(64)
    return _define(types.int64, lambda b, f: b.ctpop(b.zext(b.bitcast(f, word), long)), _FLAGS)


def _operator(function: Any, on_ints: str, on_reals: str = "") -> None:
    """Give vectors an operator, by the names of LLVM's instructions or by a comparison's sign."""

    @intrinsic
    def apply(_: Any, x: Any, y: Any) -> Any:
        if not on_ints.rstrip("_").isalpha():
            return _define(_FLAGS, lambda b, *v: b.icmp_signed(on_ints, *v), _INTS, _INTS)
        name = on_reals if x == _REALS else on_ints
        return _define(x, lambda b, *v: getattr(b, name)(*v), x, x)

    @overload(function)
    def _(x, y):  # type: ignore[no-untyped-def]  # numba wants the lambdas' very signature
        if isinstance(x, _Lanes):
            both = isinstance(y, _Lanes)
            return (lambda x, y: apply(x, y)) if both else (lambda x, y: apply(x, full(y)))


_operator(operator.add, "add")
_operator(operator.sub, "sub", "fsub")
_operator(operator.mul, "mul", "fmul")
_operator(operator.truediv, "sdiv", "fdiv")
_operator(operator.and_, "and_")
_operator(operator.xor, "xor")
_operator(operator.rshift, "lshr")
_operator(operator.gt, ">")
_operator(operator.ne, "!=")


MAX_ROWS = 1024
TEN_BITS, LOW = 1023, 0xFFFF
SET = 2 * WIDTH  # the 32-bit words in a set of rows


@kernel
def grow_wide(
    ranks: np.ndarray,
    values: np.ndarray,
    merged_into: np.ndarray,
    y: np.ndarray,
    n_trees: int,
    n_tried: int,
    redraw: bool,
    state: np.uint64,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    p, n = ranks.shape
    feature = np.empty(2 * n * n_trees, np.int16)
    threshold = np.empty(2 * n * n_trees)
    starts = np.zeros(n_trees + 1, np.int64)
    features = np.arange(p).astype(np.uint64)
    room = p * n + (n_tried * (n + 1) // 2 + 2) * n + 2 * WIDTH  # for the deepest possible path
    keys, tallies, lefts = (
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
    )
    up_to = _sort(ranks, keys)
    drawn = np.empty(n, np.int32)
    lists = np.empty((n + 1, p), np.int64)  # by depth: where each feature's list stops and starts
    pending = np.empty((n + 1, 2), np.int64)  # right children: tally, first free place
    pending_rows = np.empty((n + 1) * SET, np.int32)
    node = uint64(0)

    for tree in range(n_trees):
        drawn[:] = 0
        total = 0
        for _ in range(len(y)):
            state, i = draw(state, len(y))
            drawn[merged_into[i]] += 1 + (y[i] << 16)
            total += 1 + (y[i] << 16)
        for j in range(p):
            lists[0, j] = ((j + 1) * n << 32) + j * n
        for i in range(uint64(p * n)):
            tallies[i] = drawn[uint64(keys[i] & TEN_BITS)]
        low_rows = high_rows = full(-1)
        free, depth = p * n, uint64(0)

        while True:
            size, positives = total & LOW, total >> 16
            gains, places, best = full(-1), full(0), -1
            if 0 < positives < size:
                for k in range(uint64(p)):
                    state, other = draw(state, uint64(p) - k)
                    j = features[k + other]
                    features[k + other], features[k] = features[k], j
                    stop = _sift(keys, tallies, lists[depth, j], low_rows, high_rows, free)
                    gains, places = _scan(keys, tallies, lefts, free, stop, total, gains, places)
                    if k < uint64(n_tried):
                        lists[depth, j], free = (stop << 32) + free, stop
                    if k + ONE >= uint64(n_tried):
                        best = largest(gains)
                        if best >= 0 or not redraw:
                            break
            if best >= 0:
                at = uint64(~largest(where(gains != best, full(-room), places ^ -1)))
                j, last_left = uint64(keys[at] >> 20), uint64(keys[at] >> 10 & TEN_BITS)
                first_right = uint64(keys[at + ONE] >> 10 & TEN_BITS)
                feature[node], threshold[node] = (
                    j,
                    halfway(values[j, last_left], values[j, first_right]),
                )
                node += ONE
                below = int64(j * uint64(n) + last_left) * SET
                low_left = low_rows & load(up_to, below)
                high_left = high_rows & load(up_to, below + WIDTH)
                store(pending_rows, int64(depth) * SET, low_rows ^ low_left)
                store(pending_rows, int64(depth) * SET + WIDTH, high_rows ^ high_left)
                pending[depth, 0], pending[depth, 1] = total - lefts[at], free
                for j in range(uint64(p)):
                    lists[depth + ONE, j] = lists[depth, j]
                low_rows, high_rows, total, depth = (
                    low_left,
                    high_left,
                    int64(lefts[at]),
                    depth + ONE,
                )
                continue
            state, coin = draw(state, 2)
            feature[node], threshold[node] = LEAF + (2 * positives + int64(coin) > size), 0.0
            node += ONE
            if depth == 0:
                break
            depth -= ONE
            total, free = pending[depth, 0], pending[depth, 1]
            low_rows = load(pending_rows, int64(depth) * SET)
            high_rows = load(pending_rows, int64(depth) * SET + WIDTH)
        starts[tree + 1] = node
    return feature[:node].copy(), threshold[:node].copy(), starts


@kernel
def _sort(ranks: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Write each feature's list of all rows. Return the set of rows up to each of its ranks."""
    p, n = ranks.shape
    up_to = np.zeros((p, n, SET), np.int32)
    for j in range(p):
        ends = np.cumsum(np.bincount(ranks[j]))
        for row in range(n):
            rank = int64(ranks[j, row])
            ends[rank] -= 1
            keys[j * n + ends[rank]] = j << 20 | rank << 10 | row
            up_to[j, rank, row % SET] |= 1 << row // SET
        for rank in range(1, len(ends)):
            for word in range(SET):
                up_to[j, rank, word] |= up_to[j, rank - 1, word]
    return up_to


@inlined
def _sift(
    keys: np.ndarray, tallies: np.ndarray, source: int, low_rows: Any, high_rows: Any, to: int
) -> int:
    """Copy a list's entries that are drawn and in the set of rows. Return where the copy stops."""
    at, stop = source & 0xFFFFFFFF, source >> 32
    while at < stop:
        key, tally = load(keys, at), load(tallies, at)
        inside = (lookup(low_rows, high_rows, key) >> (key >> 5 & 31) & 1) != 0
        kept = inside & (tally != 0) & (full(stop - at) > counting())
        store(keys, to, compress(kept, key))
        store(tallies, to, compress(kept, tally))
        at, to = at + WIDTH, to + count(kept)
    return to


@inlined
def _scan(
    keys: np.ndarray,
    tallies: np.ndarray,
    lefts: np.ndarray,
    at: int,
    stop: int,
    total: int,
    gains: Any,
    places: Any,
) -> tuple[Any, Any]:
    """Try every cut of a list. Each lane keeps its best gain so far, and its first place."""
    size, positives = real(full(total & LOW)), real(full(total >> 16))
    before, place = full(0), counting() + at
    while at < stop - 1:
        left = running_sum(load(tallies, at)) + before
        store(lefts, at, left)
        n_left = real(left & LOW)
        excess = real(left >> 16) * size - n_left * positives
        gain = bits(excess * excess / (n_left * (size - n_left)))
        is_cut = (load(keys, at) ^ load(keys, at + 1)) > TEN_BITS
        better = is_cut & (full(stop - 1) > place) & (gain > gains)
        gains, places = where(better, gain, gains), where(better, place, places)
        before = lookup(left, left, full(WIDTH - 1))
        at, place = at + WIDTH, place + WIDTH
    return gains, places
