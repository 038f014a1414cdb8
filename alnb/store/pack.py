"""Packing a store into a few small files, fit to commit or to share."""

import shutil
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from alnb.assessment import summary
from alnb.store import records
from alnb.store.files import UNFINISHED, write_json, write_whole
from alnb.store.folder import FORMAT_VERSION, IDENTITY, MANIFEST, Store
from alnb.store.provenance import provenance
from alnb.store.table import tidy_table, write_csv

FILES = (
    "curves.parquet",
    "picks.parquet",
    "results.csv",
    "dictionary.csv",
    "provenance.json",
    MANIFEST,  # last, so that a folder is a study only once the rest is there
)


def pack(store: Store, out: Path, overwrite: bool, picks: bool) -> None:
    """Write `store` to `out`, which may be the packed store itself, to renew its table."""
    if (out / MANIFEST).exists() and not Store.open(out).packed:
        raise ValueError(f"{out} is a sweep's own folder. Publish to another one.")
    if not overwrite and (present := [name for name in FILES if (out / name).exists()]):
        raise ValueError(
            f"{out} already holds {', '.join(present)}. Choose another folder, or replace them "
            "with --overwrite (in Python, overwrite=True)."
        )
    experiments = store.experiments()
    table = tidy_table(store, experiments)
    rows = pa.concat_tables(map(records.to_table, experiments)).combine_chunks()
    kept = store.protocol.methods if picks else ()
    of_methods = rows.filter(pc.is_in(rows["arm"], pa.array(kept, pa.string())))
    bought = of_methods.select([*records.CELL_COLUMNS, "arm", "picks"])
    manifest = {"format_version": FORMAT_VERSION, "layout": "packed"}
    manifest |= {name: store.manifest[name] for name in (*IDENTITY, "versions")}
    manifest |= {"assessment_version": summary.ASSESSMENT_VERSION, "rows": len(table)}

    out.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=out))  # a full disk spares the old study
    try:
        write_whole(draft / "curves.parquet", _parquet(rows.drop_columns("picks"), "correct"))
        write_whole(draft / "picks.parquet", _parquet(bought, "picks"))
        write_csv(table, draft)
        write_json(draft / "provenance.json", provenance(store, experiments))
        write_json(draft / MANIFEST, manifest)
        for name in FILES:
            (draft / name).replace(out / name)
    finally:
        shutil.rmtree(draft)


def _parquet(table: pa.Table, lists: str) -> bytes:
    """`table` as Parquet, with the small integers in column `lists` laid out to compress well."""
    buffer = pa.BufferOutputStream()
    pq.write_table(
        table,
        buffer,
        compression="zstd",
        compression_level=19,
        use_dictionary=[name for name in table.column_names if name != lists],
        column_encoding={f"{lists}.list.element": "BYTE_STREAM_SPLIT"},
        write_page_checksum=True,
    )
    return buffer.getvalue().to_pybytes()
