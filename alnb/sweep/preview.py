"""A study and its plan in words: the grid, how it differs from the paper's, and the time."""

import math
from collections.abc import Sequence
from typing import Any

from alnb.protocol import FACTORS, Cell, Protocol
from alnb.sweep.plan import KERNEL_SECONDS, Plan

PAPER_CELLS = math.prod(map(len, FACTORS.values()))


def factor_levels(cells: Sequence[Cell]) -> dict[str, list[Any]]:
    """The values that each factor, and the replicate, takes in `cells`."""
    return {name: sorted({getattr(c, name) for c in cells}) for name in (*FACTORS, "replicate")}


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
        found.append(f"{len(designs) - shared:,} cells outside the paper's grid")
    levels = factor_levels(cells)
    for name, values in FACTORS.items():
        if set(levels[name]) != set(values):
            found.append(f"{name}: {_listed(levels[name])} instead of {_listed(values)}")
    if len(levels["replicate"]) > 1:
        found.append(f"{len(levels['replicate'])} replicates instead of 1")
    defaults = Protocol().settings()
    for name, value in protocol.settings().items():
        if value != defaults[name]:
            found.append(f"{name}: {_listed(value)} instead of {_listed(defaults[name])}")
    return found


def introduction(name: str, description: str, cells: Sequence[Cell], protocol: Protocol) -> str:
    """What a sweep prints before it starts."""
    lines = [f"{name}: {len(cells):,} experiments. {description}".strip()]
    if found := differences(cells, protocol):
        lines += ["It differs from the paper's grid, as `--preset paper` runs it:"]
        lines += [f"  - {difference}" for difference in found]
    return "\n".join(lines)


def dry_run(plan: Plan, workers: int, shards: int | None) -> str:
    """Every cell with its state, then the totals and an estimate of the time."""
    state = dict.fromkeys(plan.done, "done") | dict.fromkeys(plan.damaged, "damaged")
    lines = [f"  {state.get(cell, 'to do'):8}{cell.name}" for cell in plan.study.cells]
    lines += [""]
    lines += [f"{k}: {_listed(v)}" for k, v in factor_levels(plan.study.cells).items()]
    lines += [f"methods: {_listed(plan.study.protocol.methods)}, and the placebo", ""]
    damaged = f" ({len(plan.damaged):,} of them damaged)" if plan.damaged else ""
    lines += [f"{len(plan.done):,} done already, {len(plan.missing):,} to do{damaged}."]
    if plan.missing:
        costs = [plan.seconds(cells) + KERNEL_SECONDS for cells in plan.shards(workers, shards)]
        wall = max(sum(costs) / workers, *costs)
        basis = "typical timings" if plan.pace == 1 else "the timings of those done"
        lines += [
            f"Estimated time: about {duration(wall)} ({len(costs)} shards, {workers} at a time; "
            f"{duration(sum(costs))} of CPU, from {basis})."
        ]
    return "\n".join(lines)


def duration(seconds: float) -> str:
    """Such as `45 s`, `12 min` or `3.5 h`."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def _listed(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
