"""Running shards on this machine. Each kernel is a process already, so threads drive them."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor

from joblib import cpu_count

from alnb.store.folder import Store
from alnb.sweep.execute import Outcome, Shard, run_shard


class LocalWorkers:
    """`jobs` kernels at a time, by default one a core, that write straight into the store."""

    remote = False

    def __init__(self, jobs: int | None) -> None:
        self.count = jobs or cpu_count()
        self._threads = ThreadPoolExecutor(self.count)
        self._stop = threading.Event()

    def submit(self, shard: Shard, store: Store) -> Future[Outcome]:
        return self._threads.submit(run_shard, shard, store.path.resolve(), self._stop.is_set)

    def collect(self, future: Future[Outcome], shard: Shard, store: Store) -> Outcome:
        return future.result()

    def close(self) -> None:
        """Drop waiting shards, kill running kernels, and wait until they are gone."""
        self._stop.set()
        self._threads.shutdown(cancel_futures=True)
