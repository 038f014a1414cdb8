"""Running a sweep: hand out the shards of what is missing, and follow them to the end."""

import contextlib
import sys
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from alnb.checks import whole_number
from alnb.protocol import Cell
from alnb.store.folder import Store
from alnb.sweep.cluster import DaskWorkers
from alnb.sweep.execute import Shard, shard_notebook
from alnb.sweep.grid import Study
from alnb.sweep.local import LocalWorkers
from alnb.sweep.plan import Plan, make_plan
from alnb.sweep.run_record import RunRecord


@dataclass(frozen=True)
class SweepResult:
    """The plan that a sweep carried out, and the cause of each failure, by the cell's name."""

    plan: Plan
    failures: dict[str, str]


def run_sweep(
    study: Study,
    out: str | Path,
    jobs: int | None = None,
    shards: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    command: str = "run_sweep()",
) -> SweepResult:
    """Simulate those of a study's cells that the store at `out` lacks.

    Parameters
    ----------
    study : Study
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
    """
    for name, value in (("jobs", jobs), ("shards", shards)):
        if value is not None:
            whole_number(name, value, 1)
    study.check()
    notebook = shard_notebook()
    store = Store.create(out, study.protocol)
    with store.locked():
        plan = make_plan(study, store.path)
        if progress:
            for cell in plan.damaged:
                print(f"The result of {cell.name} is damaged; recomputing it.", file=sys.stderr)
        for cell in plan.damaged:
            store.file(cell).unlink()
        if not plan.missing:
            return SweepResult(plan, {})
        workers = DaskWorkers(scheduler, jobs, study) if scheduler else LocalWorkers(jobs)
        record = RunRecord(store, command, workers.count, workers.remote)
        work = [
            Shard(f"{record.name}-{number:03}", cells, study.protocol, notebook)
            for number, cells in enumerate(plan.shards(workers.count, shards), 1)
        ]
        try:
            with contextlib.closing(workers):
                record.save()
                _follow(plan, work, workers, record, progress)
            record.status = "failed" if record.failures else "finished"
        except BaseException as error:
            record.status = "interrupted" if isinstance(error, KeyboardInterrupt) else "failed"
            raise
        finally:
            record.save()
    return SweepResult(plan, record.failures)


def _follow(
    plan: Plan,
    shards: list[Shard],
    workers: LocalWorkers | DaskWorkers,
    record: RunRecord,
    progress: bool,
) -> None:
    store = record.store
    pending = {workers.submit(shard, store): shard for shard in shards}
    unseen = {store.file(cell).name: cell for cell in plan.missing}
    with contextlib.closing(_Bar(plan, progress)) as bar:
        while pending:
            for future in wait(pending, timeout=1, return_when=FIRST_COMPLETED).done:
                outcome = workers.collect(future, pending.pop(future), store)
                if progress and (deaths := len(outcome.journals) - 1) > 0:
                    tqdm.write(f"A kernel died; its shard was retried ({deaths}x).", sys.stderr)
                record.shards.append(outcome.record())
                record.failures |= outcome.failures
                record.save()
            present = (path.name for path in (store.path / "experiments").glob("*.parquet"))
            bar.advance([unseen.pop(name) for name in present if name in unseen])


class _Bar:
    """Counts experiments, but moves by their estimated cost, so that the time left is steady."""

    def __init__(self, plan: Plan, shown: bool) -> None:
        self.plan, self.done = plan, len(plan.done)
        self.bar = tqdm(
            total=self._weight(plan.missing),
            desc=self._count(),
            bar_format="{percentage:3.0f}%|{bar}| {desc}, {elapsed} gone, {remaining} left",
            smoothing=0,
            miniters=0,
            mininterval=0.5 if sys.stderr.isatty() else 10,
            disable=not shown,
        )

    def advance(self, cells: list[Cell]) -> None:
        self.done += len(cells)
        self.bar.set_description_str(self._count(), refresh=False)
        self.bar.update(self._weight(cells))

    def close(self) -> None:
        self.bar.close()

    def _weight(self, cells: list[Cell]) -> int:
        return sum(1 + round(1000 * self.plan.seconds([cell])) for cell in cells)

    def _count(self) -> str:
        return f"{self.done:,} of {len(self.plan.study.cells):,} experiments"
