"""How papermill starts a shard's kernel: this very Python, one thread, no open port."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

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
