"""Running a sweep: hand out the shards of what is missing, follow them, and record the run."""

import os
import platform
import sys
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from joblib import cpu_count
from tqdm import tqdm

from alnb.checks import whole_number
from alnb.files import renew, write_json
from alnb.study.folder import Store, locked
from alnb.study.identity import versions
from alnb.study.packing import unpack
from alnb.sweep import cluster
from alnb.sweep.execute import Shard, run_shards
from alnb.sweep.plan import Plan, make_plan, store_behind
from alnb.sweep.shard import Outcome
from alnb.sweep.study_file import Design


def _cpu_seconds() -> float:
    """The CPU time of this process and of its children that have ended, such as kernels."""
    return sum(os.times()[:4])


@dataclass
class Run:
    """What a sweep did, which it also saves in the store's runs/.

    Attributes
    ----------
    plan : what it found done, and what it set out to do.
    failures : the cause of each failure, by the cell's name.
    fallbacks : each fallback that was used, and in how many experiments.
    """

    plan: Plan
    command: str
    workers: int = 0
    on_cluster: bool = False
    shards: list[dict[str, Any]] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    fallbacks: Counter[str] = field(default_factory=Counter)
    started: datetime = field(default_factory=lambda: datetime.now(UTC))

    def __post_init__(self) -> None:
        self.name = f"{self.started:%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:4]}"
        self._clock, self._cpu = time.monotonic(), _cpu_seconds()

    def save(self, status: str = "running") -> None:
        """The status ends as finished, failed or interrupted; a killed run stays "running"."""
        cpu = _cpu_seconds() - self._cpu
        if self.on_cluster or os.name == "nt":  # there the kernels do not count as children
            cpu += sum(shard["cpu_seconds"] for shard in self.shards)
        record = {
            "command": self.command,
            "started": self.started.isoformat(timespec="seconds"),
            "status": status,
            "workers": self.workers,
            "on_cluster": self.on_cluster,
            "machine": f"{platform.system()} {platform.machine()}, {cpu_count()} cores",
            "versions": versions(),
            "wall_seconds": round(time.monotonic() - self._clock, 2),
            "cpu_seconds": round(cpu, 2),
            "failed": sorted(self.failures),
            "notes": self.plan.notes,
            "fallbacks": dict(self.fallbacks),
            "shards": self.shards,
        }
        write_json(self.plan.out / "runs" / f"{self.name}.json", record)


def run_sweep(
    study: Design,
    out: str | Path,
    jobs: int | None = None,
    shards: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    command: str = "run_sweep()",
    *,
    start_from: str | Path | None = None,
    redo: str | Sequence[str] = (),
) -> Run:
    """Simulate those of a study's cells and methods that the store at `out` lacks.

    Parameters
    ----------
    study : Design
        From `read_study` or `preset` in `alnb.sweep.study_file`.
    out : str or Path
        The store, which is made if need be.
    jobs : int, optional
        Kernels at a time; by default one a core. On a cluster, the workers to plan for.
    shards : int, optional
        How many notebooks to divide the work among. The results do not depend on it.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers then run the shards.
    progress : bool
        Whether to draw a progress bar on standard error.
    command : str
        What the store's provenance gives as the origin of the results.
    start_from : str or Path, optional
        A packed study, or a published one's name, whose curves a new store starts with.
    redo : str or list of str
        Tasks, classifiers or methods whose stored results are discarded first.
    """
    for name, value in (("jobs", jobs), ("shards", shards)):
        if value is not None:
            whole_number(name, value, 1)
    out, redo = Path(out).expanduser(), [redo] if isinstance(redo, str) else list(redo)
    study.check()
    store_behind(out, start_from)  # refuse before a lock is made in a folder that is not ours
    with locked(out), ExitStack() as stack:
        plan = make_plan(study, out, start_from, redo)
        store = _made_ready(plan, store_behind(out, start_from), redo, progress)
        if not plan.missing:
            return Run(plan, command)
        client = scheduler and stack.enter_context(closing(cluster.connect(scheduler)))
        workers = jobs or (max(sum(client.nthreads().values()), 1) if client else cpu_count())
        run = Run(plan, command, workers, on_cluster=bool(client))
        work = [
            Shard(f"{run.name}-{number:03}", cells, plan.study.protocol)
            for number, cells in enumerate(plan.shards(workers, shards), 1)
        ]
        ends = cluster.run_shards(work, store, client) if client else run_shards(work, out, workers)
        run.save()
        try:
            with closing(ends):
                _follow(run, ends, store, progress)
        except BaseException as error:
            run.save("interrupted" if isinstance(error, KeyboardInterrupt) else "failed")
            raise
        run.save("failed" if run.failures else "finished")
    return run


def _made_ready(plan: Plan, earlier: Store | None, redo: list[str], progress: bool) -> Store:
    """The store, with all that the plan counts on in it, and nothing that it will replace."""
    design = plan.study
    damaged = [f"The result of {cell.name} is damaged; recomputing it." for cell in plan.damaged]
    for note in plan.notes + (damaged if progress else []):
        print(note, file=sys.stderr)
    if earlier and earlier.packed:
        unpack(earlier, plan.out)
    if earlier and redo:
        Store.open(plan.out).discard(redo)
    store = Store.create(plan.out, design.protocol, design.cells)
    for cell in plan.damaged:
        store.file(cell).unlink()
    if design.file:
        renew(store.path / "studies" / design.file[0], design.file[1])
    return store


def _follow(run: Run, ends: Iterable[list[Outcome]], store: Store, progress: bool) -> None:
    """Record each shard as it ends, and move the bar as experiments reach the store."""
    plan, folder = run.plan, store.path / "experiments"
    unseen = {store.file(cell).name: cell for cell in plan.missing}
    before = {store.file(cell).name: store.file(cell).stat().st_mtime_ns for cell in plan.lacking}
    # The bar counts experiments, but moves by their estimated cost, so the time left is steady.
    weights = {cell: 1 + round(1000 * plan.seconds([cell])) for cell in plan.missing}
    total = len(plan.study.cells)
    with tqdm(
        total=sum(weights.values()),
        desc=f"{len(plan.done):,} of {total:,}",
        bar_format="{percentage:3.0f}%|{bar}| {desc} experiments, {elapsed} gone, {remaining} left",
        smoothing=0,
        miniters=0,
        mininterval=0.5 if sys.stderr.isatty() else 10,
        disable=not progress,
    ) as bar:
        for outcomes in ends:
            for outcome in outcomes:
                if progress and (deaths := outcome.kernels - 1) > 0:
                    tqdm.write(f"A kernel died; its shard was retried ({deaths}x).", sys.stderr)
                run.shards.append(outcome.record())
                run.failures |= outcome.failures
                run.fallbacks += outcome.fallbacks
                run.save()
            if progress and folder.exists():
                names = unseen.keys() & os.listdir(folder)
                new = [x for x in names if (folder / x).stat().st_mtime_ns != before.get(x)]
                step = sum(weights[unseen.pop(name)] for name in new)
                bar.set_description_str(f"{total - len(unseen):,} of {total:,}", refresh=False)
                bar.update(step)
