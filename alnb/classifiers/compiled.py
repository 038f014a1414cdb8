"""The one way in which this package's kernels are compiled."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile on first use and keep the result on disk. Kernels release the GIL for signals."""
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError as error:
        if "cannot cache" not in str(error):
            raise
        warnings.warn(
            "No folder for compiled code is writable, so alnb compiles anew in every process. "
            "Set NUMBA_CACHE_DIR to a writable folder to avoid the wait.",
            stacklevel=1,
        )
        return njit(**options)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A kernel that is merged into its callers, for the inside of a hot loop."""
    return kernel(function, forceinline=True)


def _dot(a: np.ndarray, b: np.ndarray) -> float:
    """The inner product of `a` and the start of `b`, summed in whatever order is quickest."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


dot = kernel(_dot, forceinline=True, fastmath={"reassoc", "contract"})
