"""Packing a store into a few small files, fit to commit or to share, and unpacking it to go on."""

import tempfile
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from alnb.assessment import summary
from alnb.files import (
    UNFINISHED,
    cannot_write,
    fingerprint,
    renew,
    set_aside,
    write_json,
    write_whole,
)
from alnb.protocol import Experiment
from alnb.study import identity, records
from alnb.study.folder import Store, provenance, remove
from alnb.study.identity import MANIFEST, new_manifest, recorded
from alnb.study.records import Filters
from alnb.study.table import csv_files, packed_table, remember, tidy_table

FILES = (
    "curves.parquet",
    "picks.parquet",
    "results.csv",
    "results.csv.gz",
    "dictionary.csv",
    "provenance.json",
    MANIFEST,
)
LARGEST_FILE = 4_000_000
"""Bytes. Beyond them the table is compressed, and the curves and picks are cut into parts."""


def publish(
    store: str | Path,
    out: str | Path,
    overwrite: bool = False,
    picks: bool = True,
    compress: bool = False,
    **filters: Any,
) -> Path:
    """Pack a study into a few small files: curves, the methods' picks, table and provenance.

    Parameters
    ----------
    store : str or Path
        A sweep's folder, or a packed study whose curves are to be assessed anew.
    out : str or Path
        The folder to write. Files in it that are no part of a study are left alone.
    overwrite : bool
        Whether to replace a packed study that `out` holds already.
    picks : bool
        Whether to keep the methods' picks, which take about as much room as the curves.
    compress : bool
        Whether to gzip the table even if it is under 4 MB.
    **filters : the part to pack. The placebo and the random runs are always kept.

    Returns
    -------
    Path
        `out`.
    """
    source, out, chosen = Store.open(store), Path(out).expanduser(), Filters(filters)
    earlier = Store.open(out) if (out / MANIFEST).exists() else None
    if earlier and not earlier.packed:
        raise ValueError(f"{out} is a sweep's own folder. Publish to another one.")
    if not overwrite and (present := [name for name in FILES if (out / name).exists()]):
        raise ValueError(
            f"{out} already holds {', '.join(present)}. Choose another folder, or replace them "
            "with --overwrite (in Python, overwrite=True)."
        )
    experiments = source.experiments(chosen)
    table = tidy_table(source, experiments)
    if "method" in chosen.wanted:
        table = table[table["method"].isin([*chosen.wanted["method"], "placebo"])]
    kept = set(table["method"])
    experiments = [one.without(one.scores.keys() - kept) for one in experiments]
    methods = [method for method in source.protocol.methods if method in kept]
    protocol = replace(source.protocol, methods=tuple(methods) or source.protocol.methods)
    studies = _study_files(source, out, earlier)

    with _draft(out) as draft:  # a full disk spares the old study
        parts = _write_curves(experiments, methods if picks else [], draft)
        tables = csv_files(table, 0 if compress else LARGEST_FILE)
        manifest = {k: source.manifest[k] for k in ("format_version", "simulation_version")}
        manifest |= {"layout": "packed", "protocol": recorded(protocol), "digests": source.digests}
        manifest |= {"key": {}, "versions": source.manifest["versions"], **parts}
        manifest |= {"files": source.own_files} if source.own_files else {}
        manifest |= {"assessment_version": summary.ASSESSMENT_VERSION, "rows": len(table)}
        manifest["table"] = next(iter(tables))
        manifest["written"] = [fingerprint(content) for content in tables.values()]
        manifest["study_files"] = {name: _digest(text) for name, text in studies.items()}
        for name, text in (tables | studies).items():
            write_whole(draft / name, text)
        about = provenance(source, experiments) | {"protocol": manifest["protocol"]}
        write_json(draft / "provenance.json", about)
        write_json(draft / MANIFEST, manifest)
        for name in FILES:
            if not earlier or ".csv" in name:  # it is no study's, or a spreadsheet can edit it
                ours = earlier.manifest.get("written", []) if earlier else []
                set_aside(out / name, ours + manifest["written"])
            if (out / name).is_dir() or (draft / name).is_dir() or not (draft / name).exists():
                remove(out / name)  # a file can take only a file's place
    return out


def unpack(packed: Store, out: Path) -> None:
    """Make `out` a sweep's folder that holds all that a packed study does, assessments too."""
    about, table = provenance(packed), packed_table(packed)
    manifest = new_manifest(packed.protocol) | {"digests": packed.digests}
    manifest |= {"files": packed.own_files, "started_from": packed.path.resolve().name}
    assessed: dict[tuple[Any, ...], dict[str, Any]] = defaultdict(dict)
    for row in [] if table is None else table.to_dict("records"):
        cell = tuple(None if pd.isna(row[name]) else row[name] for name in records.CELL_COLUMNS)
        assessed[cell][row["method"]] = {name: row[name] for name in summary.COLUMNS}
    with _draft(out) as draft:
        store = Store(draft, manifest)
        for one in packed.scan():
            write_whole(store.file(one.cell), records.to_parquet(one, about["versions"]))
            remember(store, one, assessed[tuple(vars(one.cell).values())])
        for number, run in enumerate(about["runs"]):
            write_json(draft / "runs" / f"0-earlier-{number:04}.json", run)
        for name, text in _study_files(packed).items():
            renew(draft / "studies" / name, text)
        write_json(draft / MANIFEST, manifest)


@contextmanager
def _draft(out: Path) -> Iterator[Path]:
    """A hidden folder whose contents move to `out` if the block ends well; the manifest last."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=out))
    except OSError as error:
        raise cannot_write(out, error) from error
    try:
        yield draft
        for path in sorted(draft.iterdir(), key=lambda path: path.name == MANIFEST):
            path.replace(out / path.name)
    finally:
        remove(draft)


def _study_files(
    store: Store, out: Path | None = None, earlier: Store | None = None
) -> dict[str, bytes]:
    """The study files that filled a store, but for any that would replace a user's in `out`."""
    listed = (store.path / name for name in store.manifest.get("study_files", ()))
    found = {}
    for path in listed if store.packed else sorted((store.path / "studies").glob("[!.]*")):
        if not path.is_file():
            continue
        text, there = path.read_bytes(), out and out / path.name
        ours = earlier.manifest.get("study_files", {}).get(path.name) if earlier else None
        if there and there.exists() and _digest(there.read_bytes()) not in (ours, _digest(text)):
            warnings.warn(
                f"{there} differs from the study file that was swept, {path}. It is left as it is.",
                stacklevel=4,
            )
        else:
            found[path.name] = text
    return found


def _digest(text: bytes) -> str:
    return identity.digest(text.replace(b"\r\n", b"\n").hex())


def _write_curves(experiments: list[Experiment], picks_of: list[str], out: Path) -> dict[str, Any]:
    """Write the curves and the picks, in as few parts as fit; return the manifest's entry."""
    tables, count = [records.to_table(experiment) for experiment in experiments], 1
    while True:
        size = -(-len(tables) // count)
        parts = [_files(tables[i : i + size], picks_of) for i in range(0, len(tables), size)]
        largest = max(len(content) for part in parts for content in part.values())
        if largest <= LARGEST_FILE or size == 1:
            break
        count = count * largest // LARGEST_FILE + 1
    names = [f"part-{number:03}.parquet" for number in range(len(parts))] if count > 1 else [""]
    for name, part in zip(names, parts, strict=True):
        for file, content in part.items():
            write_whole(out / file / name, content)
    return {"parts": names} if count > 1 else {}


def _files(tables: list[pa.Table], picks_of: list[str]) -> dict[str, bytes]:
    rows = pa.concat_tables(tables).combine_chunks()
    of_methods = rows.filter(pc.is_in(rows["arm"], pa.array(picks_of, pa.string())))
    return {
        "curves.parquet": _parquet(rows.drop_columns("picks"), "correct"),
        "picks.parquet": _parquet(
            of_methods.select([*records.CELL_COLUMNS, "arm", "picks"]), "picks"
        ),
    }


def _parquet(table: pa.Table, lists: str) -> bytes:
    """`table` as Parquet, with the small integers in column `lists` laid out to compress well."""
    return records.parquet_bytes(
        table,
        compression_level=19,
        use_dictionary=[name for name in table.column_names if name != lists],
        column_encoding={f"{lists}.list.element": "BYTE_STREAM_SPLIT"},
    )
