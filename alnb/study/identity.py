"""store.json: what a store's results depend on beside their cell, in either format.

That is the protocol, users' code and tables, and the libraries.
"""

import ast
import hashlib
import json
import platform
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from alnb import __version__
from alnb.files import read_json
from alnb.protocol import SIMULATION_VERSION, Cell, Experiment, Protocol, own_code
from alnb.protocol.definitions import Definition

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "pygam", "pandas", "pyarrow", "papermill")
FORMAT_1 = "format 1 "
"""Starts a digest that format 1 took, of the whole module that holds a strategy."""


def shared_settings(protocol: Protocol) -> dict[str, Any]:
    """The settings on which all the experiments of a store must agree."""
    free = ("methods", "definitions", "zone")
    return {name: value for name, value in protocol.settings().items() if name not in free}


def label(part: Definition) -> str:
    """Such as `method mine:near_centre`: the key of a part's digest in a store."""
    return f"{part.kind} {part.name}"


def digests(protocol: Protocol, cells: Iterable[Cell]) -> dict[str, str]:
    """A digest of what each name stands for just now, but for those that are built in."""
    return {label(part): _part_digest(part) for part in protocol.own_parts(cells)}


def files_read(protocol: Protocol, cells: Iterable[Cell]) -> dict[str, dict[str, str | None]]:
    """For each part whose code has read files, their checksums. A table goes by its rows."""
    return {
        label(part): {name: own_code.checksum(name) for name in names}
        for part in protocol.own_parts(cells)
        if part.import_path and part.table is None
        if (names := own_code.files_behind(part.import_path))
    }


def digest(content: Any) -> str:
    """Twelve hexadecimal digits of the SHA-256 of `content` as JSON with sorted keys."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


@cache
def versions() -> dict[str, str]:
    """The versions of Python, alnb and the libraries that results pass through."""
    libraries = {name: metadata.version(name) for name in LIBRARIES}
    return {"python": platform.python_version(), "alnb": __version__} | libraries


def same_as_in_format_1(method: str, then: str) -> bool:
    """Whether `then` is a digest of format 1, and the method's module is still the same."""
    if not then.startswith(FORMAT_1) or ":" not in method:
        return False
    source = getattr(import_module(method.partition(":")[0]), "__file__", None) or ""
    code = ast.unparse(ast.parse(Path(source).read_bytes())) if source.endswith(".py") else None
    return then == f"{FORMAT_1}{code if code is None else digest(code)}"


def new_library(then: str, now: str) -> str | None:
    """The installed library that a part comes from, if only its version has changed since."""
    asked, _, rest = now.partition(" from ")
    library = rest.rpartition(" ")[0]
    is_new = then.startswith((asked, FORMAT_1)) and f" from {library} " not in then
    return library if is_new else None


def outdated(experiment: Experiment) -> set[str]:
    """The classifier, or else the methods, whose curves this alnb would not give again.

    Those are the ones whose forest was scikit-learn's for having more than two classes. Each arm
    that used it has a note that says so.
    """
    cause = "Only binary classification is supported"
    arms = {arm for arm, notes in experiment.notes.items() for note in notes if cause in note}
    return {experiment.cell.classifier} if "placebo" in arms else arms


def unranked(experiment: Experiment) -> set[str]:
    """Its arms of `density_weighted` that ranked nothing: outdated, if it had no probabilities."""
    uses = {arm: experiment.protocol.definition("method", arm).use for arm in experiment.scores}
    arms = [arm for arm, use in uses.items() if use == "density_weighted"]
    return {x for x in arms if "ranked its decision values" not in str(experiment.notes.get(x))}


def _part_digest(part: Definition) -> str:
    from alnb.tasks.sources import open_source

    try:
        record = json.dumps(part.record())
    except TypeError:
        record = None
    if record is None or not isinstance(part.use, str):
        raise ValueError(
            f"A store cannot keep the {label(part)}: it is, or is given, a Python object. Put that "
            'in a module, and name it as "module:attribute". Arguments are numbers, text and lists.'
        )
    path = part.import_path
    code, library = own_code.code_behind(part.kind, path) if path else (None, None)
    rows = open_source(part).digest() if part.kind == "task" else None
    if part.table is not None:
        return digest(rows)
    if library:  # what the study asks for comes first, so that only the library's part may differ
        return f"{digest([part.use, part.arguments, rows])} from {library} {digest(code)}"
    return digest([part.use, part.arguments, rows, code])


FORMAT_VERSION = 2
MANIFEST = "store.json"

_SHARED_IN_FORMAT_1 = ("simulation_version", "protocol", "strategy_code")


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise FileNotFoundError(
            f"{folder} is not a study: {cause}. Name the --out folder of `alnb sweep`."
        )
    mend = "Restore it from a copy, or sweep into a new folder."
    manifest = read_json(folder / MANIFEST, mend)
    version = manifest.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ValueError(
            f"{folder} is a store of format {version}, and this alnb reads formats up to "
            f"{FORMAT_VERSION}. Upgrade alnb to use it."
        )
    own = ("strategy_code",) if version == 1 else ("digests", "key")
    needed = {"layout", "simulation_version", "protocol", *own}
    if not isinstance(version, int) or not needed <= manifest.keys():
        raise ValueError(f"{folder / MANIFEST} is damaged, or was not written by alnb. {mend}")
    return _from_format_1(manifest) if version == 1 else manifest


def new_manifest(protocol: Protocol) -> dict[str, Any]:
    """That of a sweep's folder with nothing in it."""
    shared = digest(shared_settings(protocol))
    return {
        "format_version": FORMAT_VERSION,
        "layout": "sweep",
        "simulation_version": SIMULATION_VERSION,
        "protocol": recorded(protocol),
        "digests": {},
        "key": {"simulation_version": SIMULATION_VERSION, "protocol": shared},
        "versions": versions(),
    }


def recorded(protocol: Protocol) -> dict[str, Any]:
    """The settings without this machine's folders, since a store may be shared."""
    unplaced = (replace(part, folder="." if part.folder else "") for part in protocol.definitions)
    return json.loads(json.dumps(replace(protocol, definitions=tuple(unplaced)).settings()))


def _from_format_1(manifest: dict[str, Any]) -> dict[str, Any]:
    """Its files keep their names, since the key is what named them."""
    code = manifest["strategy_code"].items()
    return {name: value for name, value in manifest.items() if name != "strategy_code"} | {
        "format_version": FORMAT_VERSION,
        "protocol": Protocol.from_settings({"forest": "sklearn"} | manifest["protocol"]).settings(),
        "digests": {f"method {name}": f"{FORMAT_1}{digest}" for name, digest in code},
        "key": {name: manifest[name] for name in _SHARED_IN_FORMAT_1},
    }
