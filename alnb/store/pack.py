"""Packing a store into a few small files, fit to commit or to share."""

import shutil
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from alnb.assessment.summary import ASSESSMENT_VERSION
from alnb.store import records
from alnb.store.files import UNFINISHED, write_json, write_whole
from alnb.store.folder import FORMAT_VERSION, IDENTITY, MANIFEST, Store
from alnb.store.provenance import provenance
from alnb.store.table import tidy_table, write_csv


def pack(store: Store, out: Path, overwrite: bool, picks: bool) -> None:
    """Write `store` to `out`, which may be the packed store itself, to renew its table."""
    if (out / MANIFEST).exists():
        if not Store.open(out).packed:
            raise ValueError(f"{out} is a sweep's own folder. Publish to another one.")
        if not overwrite:
            raise ValueError(
                f"{out} holds a study already. Choose another folder, or overwrite it."
            )
    experiments = store.experiments()
    table = tidy_table(store, experiments)
    rows = pa.concat_tables(map(records.to_table, experiments)).combine_chunks()
    kept = store.protocol.methods if picks else ()
    of_methods = rows.filter(pc.is_in(rows["arm"], pa.array(kept, pa.string())))
    bought = of_methods.select([*records.CELL_COLUMNS, "arm", "picks"])
    manifest = {"format_version": FORMAT_VERSION, "layout": "packed"}
    manifest |= {name: store.manifest[name] for name in (*IDENTITY, "versions")}
    manifest |= {"assessment_version": ASSESSMENT_VERSION, "rows": len(table)}

    out.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=out))  # a full disk spares the old study
    try:
        write_whole(draft / "curves.parquet", _parquet(rows.drop_columns("picks"), "correct"))
        write_whole(draft / "picks.parquet", _parquet(bought))
        write_csv(table, draft)
        write_json(draft / "provenance.json", provenance(store, experiments))
        write_json(draft / MANIFEST, manifest)
        for path in sorted(draft.iterdir(), key=lambda path: path.name == MANIFEST):
            path.replace(out / path.name)
    finally:
        shutil.rmtree(draft)


def _parquet(table: pa.Table, smooth: str | None = None) -> bytes:
    """`table` as Parquet, with the slowly changing lists of column `smooth` kept as differences."""
    buffer = pa.BufferOutputStream()
    pq.write_table(
        table,
        buffer,
        compression="zstd",
        compression_level=19,
        use_dictionary=[name for name in table.column_names if name not in ("correct", "picks")],
        column_encoding={f"{smooth}.list.element": "DELTA_BINARY_PACKED"} if smooth else None,
        write_page_checksum=True,
    )
    return buffer.getvalue().to_pybytes()
