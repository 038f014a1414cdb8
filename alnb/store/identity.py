"""What results depend on beside their cell: the protocol, the simulation, and the libraries."""

import ast
import hashlib
import json
import platform
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from alnb import __version__
from alnb.protocol import SIMULATION_VERSION, Protocol

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "pygam", "pandas", "pyarrow", "papermill")


def identity(protocol: Protocol) -> dict[str, Any]:
    """Everything but the cell that determines an experiment, as `store.json` records it."""
    return {
        "simulation_version": SIMULATION_VERSION,
        "protocol": protocol.settings(),
        "strategy_code": {name: _code_digest(name) for name in protocol.methods if ":" in name},
    }


def digest(content: Any) -> str:
    """Twelve hexadecimal digits of the SHA-256 of `content` as JSON with sorted keys."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


@cache
def versions() -> dict[str, str]:
    """The versions of Python, alnb and the libraries that results pass through."""
    libraries = {name: metadata.version(name) for name in LIBRARIES}
    return {"python": platform.python_version(), "alnb": __version__} | libraries


def _code_digest(method: str) -> str | None:
    """A digest of the module that holds a user's strategy, blind to comments and layout."""
    source = getattr(import_module(method.partition(":")[0]), "__file__", None)
    if source is None or not source.endswith(".py"):
        return None
    return digest(ast.unparse(ast.parse(Path(source).read_bytes())))
