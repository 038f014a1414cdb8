"""A store on disk: one protocol's experiments, a file each or packed, and how they came to be."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from typing import Any, NamedTuple

import pyarrow as pa

from alnb.files import UNFINISHED, lock, read_json, write_json, write_whole
from alnb.protocol import SIMULATION_VERSION, Cell, Experiment, Protocol, own_code
from alnb.study import identity, records
from alnb.study.identity import FORMAT_1, MANIFEST, new_manifest, read_manifest, recorded
from alnb.study.records import DamagedResult, Filters

CONTENTS = ("experiments", "assessed", "runs", "notebooks", "studies")
DERIVED = ("results.csv", "dictionary.csv", "report.html")
TURN_SECONDS = 600  # to wait for another writer's turn, which as a rule takes milliseconds


class Held(NamedTuple):
    """What a store has of one cell. The last two fields are as in `identity`."""

    seconds: float
    methods: list[str]
    names: set[str]  # of those methods, the task and the classifier
    outdated: set[str]
    unranked: set[str]


class Store:
    """A folder of results. Get one from `Store.open` or `Store.create`.

    `manifest` is its store.json in today's format, and `protocol` has every method swept into it.
    """

    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        self.path, self.manifest = path, manifest
        self.protocol = Protocol.from_settings(manifest["protocol"])
        self.packed, self.digests = manifest["layout"] == "packed", manifest["digests"]
        self.own_files: dict[str, dict[str, str | None]] = manifest.get("files", {})

    @classmethod
    def open(cls, path: str | Path) -> "Store":
        """Open a sweep's folder or a packed study, of this or any earlier format."""
        return cls(Path(path).expanduser(), read_manifest(Path(path).expanduser()))

    @classmethod
    def find(cls, path: Path) -> "Store | None":
        """The sweep's folder at `path`, or None if one can be made there."""
        if (path / MANIFEST).exists():
            if (store := cls.open(path)).packed:
                raise ValueError(
                    f"{path} is a packed study, which takes no more experiments. Choose another "
                    f"output folder, and add --from {path} to go on from its curves."
                )
            return store
        if in_the_way := [name for name in (*CONTENTS, *DERIVED) if (path / name).exists()]:
            raise ValueError(
                f"{path} is not a store, yet holds {', '.join(in_the_way)}, which a sweep "
                "would write to. Choose a new or empty folder."
            )
        return None

    @classmethod
    def create(cls, path: str | Path, protocol: Protocol, cells: Iterable[Cell] = ()) -> "Store":
        """Open the store at `path` to add `cells` of `protocol`, making it if there is none."""
        path, cells = Path(path).expanduser(), list(cells)
        digests, files = identity.digests(protocol, cells), identity.files_read(protocol, cells)
        cls.find(path)  # refuse before a lock is made in a folder that is not ours
        with lock(path / ".turn", TURN_SECONDS):
            if store := cls.find(path):
                store.check_accepts(protocol, digests)
            if store and not store._differences(protocol):
                manifest = store.manifest | {"protocol": recorded(protocol.after(store.protocol))}
                for part in store.own_files.keys() - store._changes(digests):
                    files[part] = store.own_files[part] | files.get(part, {})
            else:  # a folder that holds no results yet starts afresh
                manifest = new_manifest(protocol)
            manifest |= {"digests": manifest["digests"] | digests}
            manifest |= {"files": files} if files or "files" in manifest else {}
            if not store or manifest != store.manifest:
                write_json(path / MANIFEST, manifest)
        return cls(path, manifest)

    def check_accepts(
        self, protocol: Protocol, digests: dict[str, str], redo: Collection[str] = ()
    ) -> list[str]:
        """Raise unless results simulated now belong beside those stored; return what to mention.

        `digests` are those of `identity.digests`. Results that involve `redo` do not count.
        """
        afresh = "leave out --from" if self.packed else "choose another output folder"
        if (cause := self._differences(protocol)) and self._files():
            raise ValueError(f"{self.path} {cause}; or {afresh}.")
        changes = self._changes(digests)
        held, notes = self.contents() if changes else {}, []
        for part, file in changes.items():
            kind, _, name = part.partition(" ")
            count = sum(kind == "metric" or name in x.names for x in held.values())
            then, now = self.digests[part], digests[part]
            is_same = not file and identity.same_as_in_format_1(name, then)
            if not count or name in redo or is_same:
                continue
            if file or not (library := identity.new_library(then, now)):
                what = "its code, its arguments, its rows, or how alnb splits or encodes them"
                what = f"{file}, which it reads" if file else what
                mend = "" if kind == "metric" else f" To replace them, add --redo {name!r}."
                raise ValueError(
                    f"{self.path} holds {count:,} experiments from before a change to the {part}: "
                    f"to {what}. To keep them, give the new one another name, or {afresh}.{mend}"
                )
            notes.append(
                f"The {part} now comes from {library}, and {count:,} stored experiments come from "
                f"another version. They are kept; --redo {name!r} replaces them."
            )
        return notes

    def _changes(self, digests: dict[str, str]) -> dict[str, Path | None]:
        """The parts that are not as they were, each with the file that changed, if one did."""
        edited = {
            part: own_code.located(name)
            for part in digests
            for name, then in self.own_files.get(part, {}).items()
            if own_code.checksum(name) != then
        }
        return {x: None for x, now in digests.items() if self.digests.get(x, now) != now} | edited

    def _differences(self, protocol: Protocol) -> str | None:
        ours, theirs = map(identity.shared_settings, (protocol, self.protocol))
        if (version := self.manifest["simulation_version"]) != SIMULATION_VERSION:
            ours_is = f"and this is {SIMULATION_VERSION}. Use the alnb that made it"
            return f"holds version {version} of the simulation, {ours_is}"
        changed = [f"{k} is {theirs[k]}, not {ours[k]}" for k in ours if ours[k] != theirs[k]]
        there = f"(there {'; '.join(changed)}). To add to it, set those as it has them"
        return f"holds results of another protocol {there}" if changed else None

    def file(self, cell: Cell) -> Path:
        """Where a cell's experiment is kept: under its name, and a key of it and this store."""
        key = identity.digest({"cell": cell.name} | self.manifest["key"])
        return self.path / "experiments" / f"{file_name(cell)}-{key}.parquet"

    def write(self, experiment: Experiment, earlier: Iterable[dict[str, str]] = ()) -> None:
        """Store an experiment, whole or not at all. `earlier` versions simulated some of it."""
        cell, protocol, store = experiment.cell, experiment.protocol, self
        parts = {identity.label(part) for part in protocol.own_parts([cell])}
        is_new = {*protocol.methods} - {*self.protocol.methods} or parts - self.digests.keys()
        if is_new or self._differences(protocol) or identity.files_read(protocol, [cell]):
            store = Store.create(self.path, protocol, [cell])
        content = records.to_parquet(experiment, [*earlier, identity.versions()])
        with lock(self.path / ".turn", TURN_SECONDS):
            now = read_manifest(self.path)
            changed = (now["digests"].get(part) != store.digests[part] for part in parts)
            if now["key"] != store.manifest["key"] or any(changed):
                raise ValueError(
                    f"The code, a table or the protocol of {self.path} changed while "
                    f"{cell.name} ran, so it was not stored. Run the sweep again."
                )
            write_whole(store.file(cell), content)

    def discard(self, names: Collection[str]) -> None:
        """Remove the experiments of these tasks and classifiers, and the arms of these methods."""
        for cell, held in self.contents().items():
            if cell.task in names or cell.classifier in names:
                self.file(cell).unlink()
            elif {*held.methods} & {*names}:
                left = self.read(cell).without(names)
                write_whole(self.file(cell), records.to_parquet(left, self.versions_of(cell)))

    def read(self, cell: Cell) -> Experiment:
        """One experiment of a sweep's folder."""
        (experiment,) = records.from_table(self._read(self.file(cell)), self.protocol)
        if experiment.cell != cell:
            raise ValueError(f"Two cells are called {cell.name}. Rename a task or a classifier.")
        return experiment

    def intact(self, cell: Cell) -> Experiment | None:
        """That experiment; None if it is absent or damaged."""
        with suppress(FileNotFoundError, DamagedResult):
            return self.read(cell)
        return None

    def contents(self) -> dict[Cell, Held]:
        """What is held of each cell whose experiment is intact."""
        found = {}
        for path in self._files():
            with suppress(*(() if self.packed else (DamagedResult,))):  # a plan names those
                for one in self._experiments_in(path):
                    methods = [method for method in one.scores if method != "placebo"]
                    names = {one.cell.task, one.cell.classifier, *methods}
                    old = identity.outdated(one), identity.unranked(one)
                    found[one.cell] = Held(one.seconds, methods, names, *old)
        return found

    def scan(self, filters: Filters | None = None) -> Iterator[Experiment]:
        """Each experiment that has something to pass the filters, with all its methods.

        They come in no particular order, and one at a time. A sweep may be writing meanwhile.
        """
        filters, kept = filters or Filters({}), 0
        if not (paths := self._files()):
            raise ValueError(f"{self.path} holds no experiments yet. Run `alnb sweep` into it.")
        for path in paths:
            for one in self._experiments_in(path):
                methods = [filters.keeps({"method": method}) for method in one.scores]
                if filters.keeps(vars(one.cell)) and any(methods):
                    kept += 1
                    yield one
        filters.check(kept, self.path)

    def experiments(self, filters: Filters | None = None) -> list[Experiment]:
        """The experiments of `scan`, in the order of their cells."""
        return sorted(self.scan(filters), key=lambda experiment: experiment.cell)

    def versions_of(self, *cells: Cell) -> list[dict[str, str]]:
        """Each distinct set of library versions that simulated these cells of a sweep's folder."""
        used = (found for cell in cells for found in records.versions_in(self.file(cell)))
        return list({identity.digest(versions): versions for versions in used}.values())

    def _files(self) -> list[Path]:
        return [self.path] if self.packed else sorted(self.path.glob("experiments/[!.]*.parquet"))

    def _experiments_in(self, path: Path) -> Iterator[Experiment]:
        if not self.packed:
            yield from records.from_table(self._read(path), self.protocol)
            return
        mend = "Restore it from a copy, or publish the study again."
        for part in self.manifest.get("parts", [""]):
            files = (path / f"{name}.parquet" / part for name in ("curves", "picks"))
            rows = records.with_picks(*(records.read_parquet(file, mend) for file in files))
            yield from records.from_table(rows, self.protocol)

    def _read(self, path: Path) -> pa.Table:
        mend = "Run the sweep again to recompute it."
        table = records.read_parquet(path, mend)
        if not records.is_whole(table, self.protocol):
            raise DamagedResult(f"{path} is damaged (rows or columns are missing). {mend}")
        if path != self.file(Cell(*(table[name][0].as_py() for name in records.CELL_COLUMNS))):
            raise DamagedResult(
                f"{path} belongs to another cell or protocol. Move it out of this store."
            )
        return table


def file_name(cell: Cell) -> str:
    """A cell's name as every file system takes it, and as pandas does not pass over."""
    return re.sub(r"[^A-Za-z0-9.-]", "_", cell.name).lstrip("._")[:120]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other sweeps out, and clear away what a killed one was in the middle of writing."""
    with lock(path / ".lock", 0):
        for folder in ("", *CONTENTS):
            for draft in (path / folder).glob(f"{UNFINISHED}*"):
                remove(draft)
        yield


def remove(path: Path) -> None:
    if path.is_dir():
        rmtree(path)
    path.unlink(missing_ok=True)


def provenance(store: Store, experiments: Iterable[Experiment] | None = None) -> dict[str, Any]:
    """A store's protocol, versions, runs and their totals, for all or these of its experiments."""
    if store.packed:
        known = read_json(store.path / "provenance.json", "Restore it from a copy.")
        if experiments is None:
            return known
    seconds = {one.cell: one.seconds for one in experiments or store.scan()}
    if store.packed:
        runs, versions = known["runs"], known["versions"]
    else:
        mend = "It only describes a past run: delete it, and no result is lost."
        runs = [read_json(path, mend) for path in sorted((store.path / "runs").glob("[!.]*.json"))]
        versions = store.versions_of(*sorted(seconds))
    shards = [shard for run in runs for shard in run["shards"]]
    cpu = sum(run["cpu_seconds"] for run in runs)
    work = sum(
        shard["experiment_cpu_seconds"] + shard["assessment_cpu_seconds"] for shard in shards
    )
    code = {part.partition(" ")[::2]: x.removeprefix(FORMAT_1) for part, x in store.digests.items()}
    return {
        **{name: store.manifest[name] for name in ("simulation_version", "protocol", "digests")},
        "strategy_code": {name: x for (kind, name), x in code.items() if kind == "method"},
        "versions": versions,
        "experiments": len(seconds),
        "experiment_cpu_seconds": round(sum(seconds.values()), 1),
        "commands": list(dict.fromkeys(run["command"] for run in runs)),
        "wall_seconds": round(sum(run["wall_seconds"] for run in runs), 1),
        "cpu_seconds": round(cpu, 1),
        "machinery_share": round(1 - work / cpu, 4) if shards else None,
        "peak_worker_megabytes": max((shard["peak_megabytes"] for shard in shards), default=None),
        "runs": runs,
    }
