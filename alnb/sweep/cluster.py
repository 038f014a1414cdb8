"""Running shards on a Dask cluster that shares no disk with this machine.

A worker simulates its shard into a temporary store and returns the files. If it dies meanwhile,
the scheduler gives the shard to another, and the seeds make the results the same.
"""

import sys
import tempfile
from concurrent.futures import Future
from importlib import import_module
from pathlib import Path
from typing import Any

from alnb import __version__
from alnb.protocol import SIMULATION_VERSION
from alnb.store.files import write_json, write_whole
from alnb.store.folder import MANIFEST, Store
from alnb.sweep.execute import Outcome, Shard, run_shard
from alnb.sweep.grid import Study

Files = dict[str, bytes]  # relative path -> content
CONNECT_SECONDS = 15


class DaskWorkers:
    """The workers of the scheduler at `address`. Each of their threads runs one kernel."""

    remote = True

    def __init__(self, address: str, jobs: int | None, study: Study) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise OSError("--scheduler needs Dask: pip install 'alnb[cluster]'") from error
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise OSError(
                f"No Dask scheduler answers at {address} ({error}). "
                "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
            ) from error
        threads = sum(self._client.nthreads().values())
        if not threads:
            print("The scheduler has no workers yet; the sweep waits for them.", file=sys.stderr)
        self.count = jobs or max(threads, 1)
        self._modules = strategy_modules(study)
        self._tasks: dict[Future[Any], Any] = {}

    def submit(self, shard: Shard, store: Store) -> Future[Any]:
        task = self._client.submit(
            run_remotely,
            shard,
            store.manifest,
            self._modules,
            __version__,
            key=f"alnb-{shard.name}",
            priority=-len(self._tasks),
        )
        ended: Future[Any] = Future()
        task.add_done_callback(lambda _: ended.set_result(None))
        self._tasks[ended] = task
        return ended

    def collect(self, future: Future[Any], shard: Shard, store: Store) -> Outcome:
        """Fetch a finished shard's files into the store."""
        from distributed import CancelledError, KilledWorker

        try:
            outcome, files = self._tasks.pop(future).result()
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

    def close(self) -> None:
        """Disconnect. The scheduler then cancels what is left, and workers kill its kernels."""
        self._client.close()


def strategy_modules(study: Study) -> Files:
    """The source of users' strategy modules that lie beside the study file or in this folder."""
    near = {folder.resolve() for folder in (study.folder, Path.cwd()) if folder}
    files = {}
    for method in study.protocol.methods:
        if ":" not in method:
            continue
        module = import_module(method.partition(":")[0].partition(".")[0])
        for place in getattr(module, "__path__", None) or [module.__file__ or ""]:
            top = Path(place).absolute()
            if top.parent.resolve() in near and module.__name__ != "alnb":
                for path in top.rglob("*.py") if top.is_dir() else [top]:
                    files[path.relative_to(top.parent).as_posix()] = path.read_bytes()
    return files


def run_remotely(
    shard: Shard, manifest: dict[str, Any], modules: Files, version: str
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
    with tempfile.TemporaryDirectory(prefix="alnb-", dir=worker.local_directory) as folder:
        out, sources = Path(folder, "store"), Path(folder, "modules")
        write_json(out / MANIFEST, manifest)
        for name, content in modules.items():
            write_whole(sources / name, content)
        outcome = run_shard(shard, out, abandoned, sources)
        if given_up:
            raise OSError(f"Shard {shard.name} was cancelled on its worker. Run the sweep again.")
        made = sorted(out.glob("*/[!.]*"))
        return outcome, {path.relative_to(out).as_posix(): path.read_bytes() for path in made}
