"""Running shards: papermill executes a notebook for each in a kernel, again if that dies."""

import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import papermill
import yaml
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner
from jupyter_core.utils import ensure_event_loop

from alnb.files import write_whole
from alnb.protocol import Cell, Protocol
from alnb.sweep.shard import JOURNAL, Outcome

ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1"}
"""Each core has a kernel already; threads inside them only fight over the cores."""

LONGEST_SOCKET_PATH = 100


def manager_class(
    scratch: Path, env: dict[str, str], log: IO[bytes], abandoned: Callable[[], bool]
) -> type[AsyncKernelManager]:
    """A kernel manager for papermill's `kernel_manager_class`.

    The kernel keeps its connection files and sockets in `scratch`, writes its own messages to
    `log`, and is killed as soon as `abandoned()` turns true.
    """

    class Manager(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            # With no folders to search, "python3" cannot mean another installation's kernel.
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
            self.log = logging.getLogger(__name__)
            self.connection_file = str(scratch / "kernel.json")
            sockets = scratch / "ipc"
            if sys.platform != "win32" and len(bytes(sockets)) <= LONGEST_SOCKET_PATH:
                self.transport, self.ip = "ipc", str(sockets)  # parallel starts race for ports

        def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
            program = [sys.executable, "-P", "-m", "alnb.sweep.kernel"]
            return [*program, "-f", self.connection_file, *(extra_arguments or [])]

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            variables = os.environ | ONE_THREAD | env
            await super().start_kernel(env=variables, stdout=log, stderr=log, **options)
            assert isinstance(self.provisioner, LocalProvisioner)
            kernel = self.provisioner.process
            threading.Thread(target=_watch, args=(kernel, abandoned), daemon=True).start()

    return Manager


def _watch(kernel: subprocess.Popen[bytes], abandoned: Callable[[], bool]) -> None:
    while kernel.poll() is None:
        if abandoned():
            kernel.kill()
        time.sleep(0.2)


NOTEBOOK = Path(__file__).with_name("shard.ipynb")
DEATHS = 3
"""An experiment is given up once this many kernels have died in it."""
START_SECONDS = 300

# The sweep reports a kernel's death itself, and only where it did not order it.
logging.getLogger("papermill").addFilter(lambda entry: "Kernel died" not in entry.getMessage())


@dataclass(frozen=True)
class Shard:
    """Cells for one kernel."""

    name: str
    cells: list[Cell]
    protocol: Protocol


def run_shards(shards: list[Shard], out: Path, jobs: int) -> Generator[list[Outcome], None, None]:
    """Run `jobs` shards at a time, and give those that have ended, at least once a second.

    Each kernel is a process already, so threads drive them. Closing this drops the waiting shards,
    kills the running kernels, and waits until they are gone.
    """
    threads, stop = ThreadPoolExecutor(jobs), threading.Event()
    try:
        pending = {threads.submit(run_shard, x, out.resolve(), stop.is_set) for x in shards}
        while pending:
            ended, pending = wait(pending, timeout=1, return_when=FIRST_COMPLETED)
            yield [future.result() for future in ended]
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)


def run_shard(
    shard: Shard, out: Path, abandoned: Callable[[], bool], modules: Path | None = None
) -> Outcome:
    """Simulate a shard into the store at `out`, and keep its executed notebooks there.

    Failing experiments are listed in the outcome. A fault that would stop any shard, such as a
    full disk, is raised. `modules` is a folder to import users' code from first.
    """
    outcome, start = Outcome(shard.name), time.monotonic()
    deaths: Counter[str | None] = Counter()
    cells = shard.cells
    while cells and not abandoned():
        death = _run_kernel(replace(shard, cells=cells), out, outcome, abandoned, modules)
        if death is None or abandoned():
            break
        deaths[outcome.running] += 1
        if deaths[outcome.running] == DEATHS:
            cause = f"The kernel died {DEATHS} times (out of memory?). Its last words: {death}"
            if outcome.running is None:
                raise OSError(f"No experiment could start. {cause}")
            outcome.failures[outcome.running] = cause
        cells = [cell for cell in cells if cell.name not in {*outcome.done, *outcome.failures}]
    outcome.seconds["wall"] = time.monotonic() - start
    return outcome


def _run_kernel(
    shard: Shard, out: Path, outcome: Outcome, abandoned: Callable[[], bool], modules: Path | None
) -> str | None:
    """Execute the notebook once, and add to `outcome`. If the kernel dies, give its last words."""
    retry = f"-retry{outcome.kernels}" if outcome.kernels else ""
    parameters = {
        "cells": [list(vars(cell).values()) for cell in shard.cells],
        # papermill would turn the keys of an argument such as class_weight into text.
        "protocol": yaml.safe_dump(shard.protocol.settings()),
        "out": str(out),
    }
    # Windows cannot delete a file that is open, as a dying kernel's may be. So the log is a file
    # that goes when its last user does, and a folder that cannot be removed is left.
    with tempfile.TemporaryDirectory(prefix="alnb-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        executed, notes = scratch / "executed.ipynb", scratch / "journal"
        paths = [os.path.abspath(path) for path in [str(modules)] * bool(modules) + sys.path]
        env = {JOURNAL: str(notes), "PYTHONPATH": os.pathsep.join(paths)}
        error: Exception | None = None
        # papermill would leave this worker thread's event loop open.
        with tempfile.TemporaryFile() as log, closing(ensure_event_loop()):
            try:
                papermill.execute_notebook(
                    NOTEBOOK,
                    executed,
                    parameters,
                    kernel_name="python3",
                    progress_bar=False,
                    start_timeout=START_SECONDS,
                    autosave_cell_every=0,
                    kernel_manager_class=manager_class(scratch, env, log, abandoned),
                )
            except (papermill.PapermillExecutionError, RuntimeError) as caught:
                error = caught  # nbclient reports a kernel's death, at any time, as a RuntimeError
            log.seek(0)
            last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2]
        outcome.read(notes)
        if executed.exists() and not abandoned():
            write_whole(out / "notebooks" / f"{shard.name}{retry}.ipynb", executed.read_bytes())
        if isinstance(error, papermill.PapermillExecutionError):
            if error.ename == "OSError":
                raise OSError(error.evalue) from error
            if outcome.running or not any(cell.name in outcome.failures for cell in shard.cells):
                raise ValueError(f"A shard stopped: {error.ename}: {error.evalue}") from error
        return last_words or str(error) if isinstance(error, RuntimeError) else None
