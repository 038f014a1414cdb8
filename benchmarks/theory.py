"""Time CAL, A² and the lecture's widgets against their targets.

Usage: python benchmarks/theory.py

Exits with 1 if the median CPU time of a job is over its target. A widget's time runs from the
change of a control to the finished PNG, and leaves out the browser.
"""

import sys
import time
from itertools import cycle
from statistics import median

import numpy as np

from alnb import theory
from alnb.plots import theory as plots
from alnb.plots.style import use_style

LINE, INTERVALS, PLANE = theory.Thresholds(), theory.Intervals(), theory.Separators(2)


def moving(box, control, values):
    """A job that moves one control of a widget to its next value."""
    slider, upcoming = box.children[0].children[control], cycle(values)
    return lambda seed: setattr(slider, "value", next(upcoming))


def stepping(stepper, run):
    return moving(stepper(run), 0, [*range(2, len(run.rounds) + 1), 1])


def jobs():
    """(name, target in ms or None, repeats, function of a seed)."""
    ten, ramp = theory.Separators(10), theory.BoundaryNoise(0.002)
    yield "CAL, thresholds, ε = 1e-9", 50, 21, lambda s: theory.cal(LINE, 0.3, 1e-9, seed=s).rounds
    yield (
        "CAL, 10 dimensions, ε = 1e-3",
        60_000,
        3,
        lambda s: theory.cal(ten, np.ones(10), 1e-3, seed=s),
    )
    yield (
        "A², thresholds, ν = 0.01, ε = 1e-3",
        None,
        21,
        lambda s: theory.a_squared(LINE, 0.3, 0.01, 1e-3, seed=s),
    )
    yield (
        "Best interval on 1e10 labels",
        None,
        21,
        lambda s: theory.passive(INTERVALS, (0.4, 0.6), 0.1, 10**10, s),
    )
    balls = {
        "thresholds": (LINE, 0.3),
        "intervals": (INTERVALS, (0.4, 0.6)),
        "plane": (PLANE, [0.6, 0.8]),
        "sphere": (ten, np.ones(10)),
        "finite class": (theory.FiniteClass(np.eye(10)), 0),
    }
    for name, problem in balls.items():
        yield (
            f"Slider r, {name}",
            200,
            7,
            moving(plots.ball_explorer(*problem), 1, [0.05, 0.2, 0.4]),
        )
    yield "Slider ν, A²", 200, 7, moving(plots.a_squared_explorer(), 0, [0, 0.001, 0.03, 0.2])
    for name in ("thresholds", "intervals", "plane"):
        run = theory.cal(*balls[name], 1e-6, k=20)
        yield f"CAL stepper, {name}", 200, 7, stepping(plots.cal_stepper, run)
    for name in ("thresholds", "intervals"):
        run = theory.a_squared(*balls[name], ramp, 1e-3)
        yield f"A² stepper, {name}", 200, 7, stepping(plots.a_squared_stepper, run)


def main():
    use_style()
    missed = False
    print(f"{'Job':<36}{'CPU median':>12}{'CPU worst':>11}{'Wall median':>13}{'Target':>8}  (ms)")
    for name, target, repeats, job in jobs():
        cpu, wall = [], []
        for seed in range(repeats):
            start = time.process_time(), time.perf_counter()
            job(seed)
            cpu.append(1000 * (time.process_time() - start[0]))
            wall.append(1000 * (time.perf_counter() - start[1]))
        missed |= target is not None and median(cpu) > target
        print(
            f"{name:<36}{median(cpu):>12.1f}{max(cpu):>11.1f}{median(wall):>13.1f}{target or '':>8}"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
