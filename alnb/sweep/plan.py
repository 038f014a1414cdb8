"""What a sweep has left to do, what that will cost and how it is cut into shards; also in words."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from alnb.checks import few, one_of
from alnb.classifiers.learners import resolve_classifier
from alnb.protocol import FACTORS, Cell, Protocol, in_order
from alnb.study import open_store
from alnb.study.folder import Held, Store
from alnb.study.identity import digests, label
from alnb.sweep.study_file import Design, balanced
from alnb.tasks.sources import open_source, table_file

SECONDS = {"logreg": 0.5, "qda": 0.5, "rf": 4.5, "svm": 1.3}
"""Rough CPU time of a cell's own arms under the default protocol, in two dimensions."""
OWN_SECONDS = 8.0  # the same of a scikit-learn classifier, at a guess
COMMITTEE_SECONDS = 2.0
KERNEL_SECONDS = 5.0
SHORTEST_SHARD, LONGEST_SHARD = 60.0, 240.0

Sizes = tuple[int, int, int]  # the rows of the pool and of the test set, and the columns


@dataclass(frozen=True)
class Plan:
    """A design set against its output folder.

    Attributes
    ----------
    missing : the cells with anything to simulate. They include those `damaged`, and those in
        `lacking`, which are stored but for some methods.
    sizes, costs : each cell's sizes, and a guess at the CPU seconds of each missing one.
    pace : the stored experiments' CPU time over its guess; 1 while there are few.
    notes : what the user should be told before the sweep starts.
    """

    study: Design
    out: Path
    done: list[Cell]
    damaged: list[Cell]
    missing: list[Cell]
    pace: float
    lacking: dict[Cell, list[str]]
    sizes: dict[Cell, Sizes]
    costs: dict[Cell, float]
    notes: list[str]

    def seconds(self, cells: Sequence[Cell]) -> float:
        """An estimate of the CPU time that these missing cells take."""
        return self.pace * sum(self.costs[cell] for cell in cells)

    def shards(self, workers: int, count: int | None = None) -> list[list[Cell]]:
        """Cut the missing cells into about `count` shards, or into as many as suit `workers`.

        A kernel takes seconds to start, so shards are long at first; they shorten towards the
        end, so that the workers finish together.
        """
        groups = self._groups(count or workers)
        if count:
            dealt = [groups[first::count] for first in range(min(count, len(groups)))]
            return [[cell for group in hand for cell in group] for hand in dealt]
        left = self.seconds(self.missing)
        shortest = min(SHORTEST_SHARD, left / workers)
        shards: list[list[Cell]] = []
        room = 0.0
        for group in groups:
            seconds = self.seconds(group)
            if room < seconds / 2:
                shards.append([])
                room = min(max(left / (2 * workers), shortest), LONGEST_SHARD)
            shards[-1] += group
            room, left = room - seconds, left - seconds
        return shards

    def _groups(self, least: int) -> list[list[Cell]]:
        """Cells that share work, in an order that reaches every factor's values early.

        The cells of one task share the optimum errors, and those of one data set share the
        committee's picks. They are parted only to make `least` groups.
        """
        protocol = self.study.protocol

        def sharing_optima(c: Cell) -> tuple[Any, ...]:
            has_one = protocol.optimum_sets and protocol.definition("task", c.task).table is None
            if has_one and c not in self.lacking:
                return c.task, c.input_type, c.dimension, c.bayes_error, None, None
            return c.task, c.input_type, c.dimension, c.bayes_error, c.n_initial, c.replicate

        in_turn = sorted(self.missing, key=lambda cell: (in_order(cell.dataset), cell.classifier))
        for key in (sharing_optima, lambda c: c.dataset, lambda c: (*c.dataset, c.classifier)):
            groups = defaultdict(list)
            for cell in in_turn:
                groups[key(cell)].append(cell)
            if len(groups) >= least:
                break
        return [groups[row] for row in balanced(list(groups))]


def store_behind(out: Path, start_from: str | Path | None = None) -> Store | None:
    """What a sweep into `out` builds on: the store there, else the packed study to start from."""
    store = Store.find(out)
    if start_from is None:
        return store
    if not (packed := open_store(start_from)).packed:
        raise ValueError(f"{packed.path} is a sweep's own folder. To add to it, make it --out.")
    if store and store.manifest.get("started_from") != packed.path.resolve().name:
        raise ValueError(
            f"{out} is a store already, and did not start from {packed.path}. Choose a new output "
            "folder, or leave out --from."
        )
    return store or packed


def _as_begun(design: Design, store: Store, redo: Collection[str]) -> tuple[Design, list[str]]:
    """The design with `as_is` for each table that the store has split so, and a note on each."""
    protocol, notes = design.protocol, []
    for part in protocol.own_parts(design.cells):
        if part.table is None or part.name in redo or part.table.keys() & {"group", "as_is"}:
            continue
        begun = protocol.defining(replace(part, table=part.table | {"as_is": True}))
        cells, key = [cell for cell in design.cells if cell.task == part.name], label(part)
        if digests(protocol, cells)[key] != store.digests.get(key) == digests(begun, cells)[key]:
            protocol = begun
            notes.append(
                f"The stored results of {part.name} took the table as it is: with copies of a row "
                "on both sides of a split, or an identifier as a feature. New ones will too, to "
                f"match. That can flatter the scores; --redo {part.name!r} replaces them all."
            )
    return replace(design, protocol=protocol), notes


def make_plan(
    design: Design, out: Path, start_from: str | Path | None = None, redo: Collection[str] = ()
) -> Plan:
    """See what `out` lacks of a checked design, once `redo` is discarded. Nothing is written."""
    held: dict[Cell, Held] = {}
    damaged: list[Cell] = []
    notes: list[str] = []
    if store := store_behind(out, start_from):
        design, notes = _as_begun(design, store, redo)
        notes += store.check_accepts(design.protocol, digests(design.protocol, design.cells), redo)
        held = store.contents()
        damaged = [cell for cell in design.cells if cell not in held and store.file(cell).exists()]
    cells, protocol = design.cells, design.protocol
    known = {*protocol.methods, *(name for c in cells for name in (c.task, c.classifier))}
    known = known.union(*(x.names for x in held.values()))
    for name in redo:
        one_of("task, classifier or method", name, sorted(known), shown=20)
        count = sum(name in x.names for x in held.values())
        notes.append(f"--redo discards the results of {name} in {count:,} stored experiments.")

    tasks = {cell.task for cell in cells}
    sources = {task: open_source(protocol.definition("task", task)) for task in tasks}
    notes += [f"{task}: {note}" for task in sorted(tasks) for note in sources[task].notes]
    sizes = {cell: sources[cell.task].sizes(cell, protocol) for cell in cells}
    kept = {c: held[c] for c in cells if c in held and not {c.task, c.classifier} & {*redo}}
    expected = sum(cost(cell, protocol, sizes[cell], x.methods) for cell, x in kept.items())
    pace = sum(x.seconds for x in kept.values()) / expected if len(kept) >= 8 else 1.0
    lacking, costs = {}, {}
    for cell in cells:
        if cell not in kept:
            costs[cell] = cost(cell, protocol, sizes[cell], protocol.methods)
        elif methods := [m for m in protocol.methods if m not in kept[cell].methods or m in redo]:
            lacking[cell] = methods
            costs[cell] = cost(cell, protocol, sizes[cell], methods, with_baseline=False)
    simulated = {name for c in costs for name in (c.classifier, *lacking.get(c, protocol.methods))}
    outdated = {name for c, x in held.items() if c.task not in redo for name in x.outdated}
    if mixed := sorted(simulated & outdated - {*redo}):
        raise ValueError(
            f"The stored curves of {', '.join(mixed)} on more than two classes came from "
            "scikit-learn's forest, and new ones would come from alnb's, which is much quicker. "
            f"To replace them, add {' '.join(f'--redo {name!r}' for name in mixed)}. To keep them, "
            "choose another output folder, without --from."
        )
    unranked = {(c.classifier, x) for c in held if c.task not in redo for x in held[c].unranked}
    for name, method in sorted(pair for pair in unranked if {*pair} <= simulated - {*redo}):
        part = protocol.definition("classifier", name)
        if part.built_in:
            continue
        if not hasattr(resolve_classifier(part.use, part.arguments), "predict_proba"):
            raise ValueError(
                f"The stored curves of {method} with {name} took its decision values for logits, "
                "and new ones would rank them, which picks better rows. To replace them, add "
                f"--redo {method!r}. To keep them, choose another output folder, without --from."
            )
    done = [cell for cell in cells if cell not in costs]
    return Plan(design, out, done, damaged, list(costs), pace, lacking, sizes, costs, notes)


def cost(
    cell: Cell, protocol: Protocol, sizes: Sizes, methods: Sequence[str], with_baseline: bool = True
) -> float:
    """A guess at the CPU seconds of some of a cell's arms, with its share of what cells share."""
    pool, test, columns = sizes
    batch, budget = protocol.batches(pool)
    rows, wide = (2 * cell.n_initial + budget) / 600, max(1, columns / 20)
    model = protocol.definition("classifier", cell.classifier)
    fit = SECONDS.get(model.use, OWN_SECONDS) if model.built_in else OWN_SECONDS
    forest = (0.1 + 0.9 * protocol.n_trees / 500) * (columns / 2) ** 0.5
    fit *= {"rf": forest, "svm": wide * max(1, rows)}.get(str(model.use), wide)
    size = budget / batch / 100 * (0.15 + 0.15 * test / 2000 + 0.1 * pool / 500 + 0.6 * rows)
    arms = len(methods) + with_baseline * (1 + protocol.n_random)
    committees = sum(method.startswith("qbc") for method in methods) * forest * max(1, rows)
    optimum = 0.02 * fit * protocol.optimum_sets * protocol.optimum_train_size / 2000
    has_optimum = with_baseline and protocol.definition("task", cell.task).table is None
    return size * (fit * arms / 13 + committees * COMMITTEE_SECONDS / 4) + has_optimum * optimum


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
        found.append(f"{shared:,} of the paper's {PAPER_CELLS:,} combinations of factors")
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


def introduction(design: Design) -> str:
    """What a sweep prints before it starts: its size, its departures, and how tables were read."""
    cells, protocol = design.cells, design.protocol
    lines = [f"{design.name}: {len(cells):,} experiments. {design.description}".strip()]
    papers_task = any(cell.task in FACTORS["task"] for cell in cells)
    if papers_task and (found := differences(cells, protocol)):
        lines += ["It differs from the paper's grid, as `--preset paper` runs it:"]
        lines += [f"  - {difference}" for difference in found]
    for part in protocol.own_parts(cells):
        lines += table_file(part).describe() if part.folder else []
    return "\n".join(lines)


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
    return few(value, 15)
