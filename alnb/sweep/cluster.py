"""Running shards on a Dask cluster that shares no disk with this machine.

A shard travels with the user's modules, its tables, and what is stored of its cells. A worker
simulates it into a temporary store and returns the files. If the worker dies meanwhile, the
scheduler gives the shard to another, and the seeds make the results the same.
"""

import sys
import tempfile
import time
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

from alnb import __version__
from alnb.files import write_json, write_whole
from alnb.protocol import SIMULATION_VERSION, own_code
from alnb.study.folder import Store
from alnb.study.identity import MANIFEST, digest, label, read_manifest
from alnb.study.table import cache_file
from alnb.sweep.execute import Shard, run_shard
from alnb.sweep.shard import Outcome

Files = dict[str, bytes]  # relative path -> content
CONNECT_SECONDS = 15


def connect(address: str) -> Any:
    """A client of the scheduler at `address`. Once it is closed, the workers kill its kernels."""
    try:
        from distributed import Client
    except ImportError as error:
        raise OSError("--scheduler needs Dask: pip install 'alnb[cluster]'") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OSError(
            f"No Dask scheduler answers at {address} ({error}). "
            "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        ) from error
    if not client.nthreads():
        print("The scheduler has no workers yet; the sweep waits for them.", file=sys.stderr)
    return client


def run_shards(shards: list[Shard], store: Store, client: Any) -> Generator[Any, None, None]:
    """As `execute.run_shards` does, but with a kernel for each thread of each worker."""
    pending = {}
    for turn, shard in enumerate(shards):
        sent = shard, store.manifest, luggage(shard, store), __version__
        task = client.submit(run_remotely, *sent, key=f"alnb-{shard.name}", priority=-turn)
        pending[task] = shard
    while pending:
        time.sleep(0.5)
        yield [_collected(task, pending.pop(task), store) for task in list(pending) if task.done()]


def _collected(task: Any, shard: Shard, store: Store) -> Outcome:
    """Fetch a finished shard's files into the store."""
    from distributed import CancelledError, KilledWorker

    try:
        outcome, files = task.result()
    except KilledWorker:
        cause = "Each worker that took its shard died (out of memory or of time?)."
        return Outcome(shard.name, failures={cell.name: cause for cell in shard.cells})
    except CancelledError as error:
        raise OSError(
            "The Dask scheduler went away or cancelled the work. Finished shards are kept; "
            "run the same command to go on."
        ) from error
    except (ImportError, RuntimeError) as error:
        raise OSError(
            f"The cluster could not run a shard ({error}). Check that its scheduler and "
            "workers have the same alnb as this machine."
        ) from error
    for name, content in files.items():
        write_whole(store.path / name, content)
    return outcome


def luggage(shard: Shard, store: Store) -> Files:
    """What a worker needs beside alnb. A package of the user's own goes whole."""
    files = {}
    for part in shard.protocol.own_parts(shard.cells):
        if part.folder:
            files[_table_folder(part.name) + part.use] = Path(part.folder, part.use)
        module = (part.import_path or "").partition(":")[0]
        read = [own_code.located(name).resolve() for name in store.own_files.get(label(part), ())]
        for name, (file, _) in own_code.own_sources(module).items():
            file, is_package = file.parent.resolve() / file.name, file.name == "__init__.py"
            root = file.parents[name.count(".") + is_package]
            beside = [x for x in read if x.is_file() and x.is_relative_to(root)]
            for path in [*(file.parent.rglob("*.py") if is_package else [file]), *beside]:
                files[f"modules/{path.relative_to(root).as_posix()}"] = path
    for cell in shard.cells:
        for path in (store.file(cell), cache_file(store, cell)):
            if path.exists():
                files[f"store/{path.relative_to(store.path).as_posix()}"] = path
    return {name: path.read_bytes() for name, path in files.items()}


def _table_folder(task: str) -> str:
    return f"tables/{digest(task)}/"


def run_remotely(
    shard: Shard, manifest: dict[str, Any], files: Files, version: str
) -> tuple[Outcome, Files]:
    """Run a shard on a worker, and return its outcome with the files that it made."""
    from distributed import get_worker

    if (version, manifest["simulation_version"]) != (__version__, SIMULATION_VERSION):
        raise ValueError(
            f"A worker has alnb {__version__} (simulation {SIMULATION_VERSION}), and the sweep "
            f"has {version} (simulation {manifest['simulation_version']}). Make them agree."
        )
    worker = get_worker()
    key = worker.get_current_task()
    given_up = False

    def abandoned() -> bool:
        nonlocal given_up
        task = worker.state.tasks.get(key)
        given_up = given_up or task is None or task.state == "cancelled"
        return given_up

    # The worker's own folder, which Dask clears away even after a kill.
    with tempfile.TemporaryDirectory(
        prefix="alnb-", dir=worker.local_directory, ignore_cleanup_errors=True
    ) as folder:
        out = Path(folder, "store")
        write_json(out / MANIFEST, manifest)
        for name, content in files.items():
            write_whole(Path(folder, name), content)
        moved = (
            replace(part, folder=str(Path(folder, _table_folder(part.name))))
            for part in shard.protocol.definitions
            if part.folder
        )
        shard = replace(shard, protocol=shard.protocol.defining(*moved))
        outcome = run_shard(shard, out, abandoned, Path(folder, "modules"))
        if given_up:
            raise OSError(f"Shard {shard.name} was cancelled on its worker. Run the sweep again.")
        if other := read_manifest(out)["digests"].items() - manifest["digests"].items():
            raise ValueError(
                f"On a worker the {min(other)[0]} is not the same as here, so its results were "
                "not kept. Install the same libraries there, and edit nothing during a sweep."
            )
        made = sorted(out.glob("*/[!.]*"))
        return outcome, {path.relative_to(out).as_posix(): path.read_bytes() for path in made}
