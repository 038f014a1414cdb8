"""A study and its plan in words: the grid, how it differs from the paper's, and the time."""

import math
from collections.abc import Sequence
from typing import Any

from alnb.protocol import FACTORS, Cell, Protocol
from alnb.sources import table_file
from alnb.sweep.grid import Design
from alnb.sweep.plan import KERNEL_SECONDS, Plan

PAPER_CELLS = math.prod(map(len, FACTORS.values()))


def factor_levels(cells: Sequence[Cell]) -> dict[str, list[Any]]:
    """The values that each factor, and the replicate, takes in `cells`, if it applies to any."""
    levels = {name: {getattr(c, name) for c in cells} - {None} for name in (*FACTORS, "replicate")}
    return {name: sorted(values) for name, values in levels.items() if values}


def differences(cells: Sequence[Cell], protocol: Protocol) -> list[str]:
    """Each way in which a study departs from the paper's grid under the default protocol."""
    designs = {tuple(getattr(cell, name) for name in FACTORS) for cell in cells}
    shared = sum(
        all(value in values for value, values in zip(design, FACTORS.values(), strict=True))
        for design in designs
    )
    found = []
    if shared < PAPER_CELLS:
        found.append(f"{shared:,} of the paper's {PAPER_CELLS:,} cells")
    if len(designs) > shared:
        found.append(f"{len(designs) - shared:,} outside the paper's grid")
    levels = factor_levels(cells)
    for name, values in FACTORS.items():
        if set(levels.get(name, values)) != set(values):
            found.append(f"{name}: {_listed(levels[name])} instead of {_listed(values)}")
    if len(levels["replicate"]) > 1:
        found.append(f"{len(levels['replicate'])} replicates instead of 1")
    settings = protocol.settings()
    for name, default in Protocol().settings().items():
        if settings[name] != default:
            found.append(f"{name}: {_listed(settings[name])} instead of {_listed(default)}")
    return found


def introduction(name: str, description: str, cells: Sequence[Cell], protocol: Protocol) -> str:
    """What a sweep prints before it starts."""
    lines = [f"{name}: {len(cells):,} experiments. {description}".strip()]
    papers_task = any(cell.task in FACTORS["task"] for cell in cells)
    if papers_task and (found := differences(cells, protocol)):
        lines += ["It differs from the paper's grid, as `--preset paper` runs it:"]
        lines += [f"  - {difference}" for difference in found]
    return "\n".join(lines)


def tables_as_read(design: Design) -> list[str]:
    """What was read from each table's file, with every guess and every column left out."""
    parts = (part for part in design.protocol.own_parts(design.cells) if part.folder)
    return [line for part in parts for line in table_file(part).describe()]


def dry_run(plan: Plan, workers: int, shards: int | None) -> str:
    """Every cell with its state, then the totals and an estimate of the time."""
    state = dict.fromkeys(plan.done, "done") | dict.fromkeys(plan.damaged, "damaged")
    state |= dict.fromkeys(plan.lacking, "add to")
    lines = [
        f"  {state.get(cell, 'to do'):8}{cell.name}"
        + (f": {_listed(plan.lacking[cell])}" if cell in plan.lacking else "")
        for cell in plan.study.cells
    ]
    lines += [""]
    lines += [f"{k}: {_listed(v)}" for k, v in factor_levels(plan.study.cells).items()]
    lines += [f"methods: {_listed(plan.study.protocol.methods)}, and the placebo", ""]
    lines += [*table_sizes(plan), *plan.notes]
    among = [(plan.damaged, "damaged"), (plan.lacking, "only to gain a method")]
    partly = "".join(f" ({len(cells):,} of them {what})" for cells, what in among if cells)
    lines += [f"{len(plan.done):,} done already, {len(plan.missing):,} to do{partly}."]
    if plan.missing:
        costs = [plan.seconds(cells) + KERNEL_SECONDS for cells in plan.shards(workers, shards)]
        wall = max(sum(costs) / workers, *costs)
        basis = "typical timings" if plan.pace == 1 else "the timings of those done"
        lines += [
            f"Estimated time: about {duration(wall)} ({len(costs)} shards, {workers} at a time; "
            f"{duration(sum(costs))} of CPU, from {basis})."
        ]
        if any(part.import_path for part in plan.study.protocol.own_parts(plan.missing)):
            lines += ["That takes your own code to be about as quick as ours."]
    return "\n".join(lines)


def table_sizes(plan: Plan) -> list[str]:
    """How each table is split, and how much of its pool is bought."""
    protocol, lines = plan.study.protocol, {}
    for cell, (pool, test, columns) in plan.sizes.items():
        if protocol.definition("task", cell.task).table is not None:
            batch, budget = protocol.batches(pool)
            lines[cell.task, cell.n_initial] = (
                f"{cell.task}: {columns:,} columns; {test:,} test rows, {cell.n_initial} initial "
                f"labels and a pool of {pool:,}, of which {budget:,} are bought {batch} at a time."
            )
    return list(lines.values())


def duration(seconds: float) -> str:
    """Such as `45 s`, `12 min` or `3.5 h`."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def _listed(value: Any) -> str:
    if not isinstance(value, list | tuple):
        return "all" if value is None else str(value)
    more = f" and {len(value) - 12:,} more" if len(value) > 15 else ""
    return ", ".join(map(str, value[:12] if more else value)) + more
