"""One round of CAL or of A² beside the run's progress, and the widgets that replay a run."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as ui
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from alnb import theory
from alnb.checks import counted, whole_number
from alnb.plots.style import BLUE, GREEN, GREY, INK, PURPLE, SKY
from alnb.plots.theory import parts
from alnb.plots.theory.parts import DISPUTED, Explorer, plain
from alnb.theory.agnostic import ASquaredRun
from alnb.theory.finite import FiniteSpace
from alnb.theory.line import LineClass
from alnb.theory.line_spaces import LineRegion
from alnb.theory.realisable import CalRun
from alnb.theory.separators import Arc


def plot_cal_round(run: CalRun, number: int, axes: Sequence[Axes] | None = None) -> Figure:
    """Round `number` (from 1) of a run of CAL: its labels and what they leave, and Δ so far."""
    step = _round(run, number)
    figure, left, right = parts.panels(axes)
    V = step.before
    if isinstance(V, LineRegion):
        _cal_on_line(left, step, run.hypotheses, run.target)
    elif isinstance(V, Arc):
        _cal_in_plane(left, step, run.target)
    elif isinstance(V, FiniteSpace):
        parts.draw_matrix(left, V.hypotheses, V.members, V.disputed, run.target)
        parts.draw_labelled(left, step.X, np.full(len(step.X), run.target), step.y)
    else:
        heights = step.X @ run.target
        parts.draw_labelled(left, np.arange(len(heights)), heights, step.y)
        left.axhline(0, color=INK, lw=1)
        reach = 1.1 * np.abs(heights).max()
        left.set(xlim=(-1, len(heights)), ylim=(-reach, 1.25 * reach), xlabel="Point of the round")
        parts.key(left, parts.label_marks() | {"h*": parts.stroke(INK, lw=1)})
        left.set_ylabel("Height above the target's plane")
    after = plain(step.after.mass) if step.after else "an empty V"
    left.set_title(f"Round {number}: Δ goes from {plain(V.mass)} to {after}")
    masses = [run.history[0].before.mass, *run.rounds["mass_after"].dropna()]
    _progress(right, masses, number, {"ε": run.epsilon})
    right.set_title(f"{counted(run.rounds['n_labels'][number], 'label')} so far")
    return figure


def plot_a_squared_round(
    run: ASquaredRun, number: int, axes: Sequence[Axes] | None = None
) -> Figure:
    """Sample `number` (from 1) of a run of A²: errors, their bounds and the cut, and Δ so far."""
    step = _round(run, number)
    figure, left, right = parts.panels(axes)
    line: Any = run.hypotheses
    on_line = isinstance(line, LineClass)
    place: Any = parts.Zoom(step.before.region, line.cdf) if on_line else np.asarray
    curves, top = step.before.profile(step.sample), 0.0
    names = ["Sample error"] if len(curves) == 1 else ["Best with a here", "Best with b here"]
    for (x, mistakes), name, colour in zip(curves, names, (BLUE, PURPLE), strict=False):
        shown = _thinned(place(x), mistakes, 100 // len(curves))
        x, mistakes = place(x[shown]), mistakes[shown]
        lower = [run.plan.lower(count, step.labels) for count in mistakes]
        upper = [run.plan.upper(count, step.labels) for count in mistakes]
        if on_line:
            left.fill_between(x, lower, upper, color=colour, alpha=0.25, lw=0)
        else:
            left.vlines(x, lower, upper, color=colour, alpha=0.4, lw=5)
        left.plot(x, mistakes / step.labels, "-" if on_line else "o", color=colour, label=name)
        top = max(top, *upper)
    left.fill_between([], [], color=BLUE, alpha=0.25, lw=0, label="LB to UB")
    if step.cut is None:
        height = step.before.best(step.sample)[1] / step.labels
        answer = np.atleast_1d(place(run.hypothesis))
        left.plot(answer, [height] * len(answer), "*", color=INK, ms=16, label="Answer")
    else:
        left.axhline(step.cut, color=DISPUTED, lw=1.5, label="Least upper bound")
    kept = step.after
    if on_line:
        uniform = getattr(kept, "uniform", kept)
        starts, stops = place(line.quantile(getattr(uniform, "pieces", uniform.region))).T
        left.hlines([-0.06 * top] * len(starts), starts, stops, GREEN, lw=10, label="Kept")
    else:
        left.plot(kept.members, 0 * kept.members - 0.06 * top, "s", color=GREEN, label="Kept")
    left.vlines(place(run.target), -0.12 * top, top, INK, ls=":", lw=1.5, label="h*")
    if on_line:
        place.label(left)
    else:
        left.set(xlim=(x.min() - 0.5, x.max() + 0.5), xlabel="Hypothesis")
        left.xaxis.set_major_locator(MaxNLocator(integer=True))
    left.set(ylim=(-0.12 * top, 1.45 * top), ylabel="Error within DIS(V)")
    parts.key(left, ncols=2)
    phase = "Final sample" if step.cut is None else f"Round {number}"
    left.set_title(f"{phase}: {step.labels:,} labels")
    _a_squared_progress(right, run, number)
    right.set_title(f"Δ = {plain(step.after.mass)}")
    return figure


def plot_a_squared_cost(
    run: ASquaredRun, passive_labels: int, axes: Sequence[Axes] | None = None
) -> Figure:
    """How far a run of A² shrank Δ, and its labels beside those of passive learning."""
    figure, left, right = parts.panels(axes)
    _a_squared_progress(left, run, len(run.history))
    left.set_title(f"ν = {plain(run.plan.nu)}, ε = {plain(run.plan.epsilon)}")
    final = sum(step.labels for step in run.history if step.cut is None)
    counts = [run.n_labels - final, final, run.n_labels, passive_labels]
    parts.log_axis(right, "y")
    bars = right.bar(range(4), np.maximum(counts, 1), color=[SKY, SKY, BLUE, GREY])
    right.bar_label(bars, [f"{count:,}" if count < 1e6 else plain(count) for count in counts])
    right.set_xticks(range(4), ["Rounds", "Final", "A² in all", "Passive"])
    right.set(xlim=(-0.6, 3.6), ylim=(1, max(1e10, 10 * max(counts))), ylabel="Labels")
    ratio = passive_labels / max(run.n_labels, 1)
    right.set_title("Passive / A² = " + (f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"))
    return figure


def cal_stepper(run: CalRun) -> Explorer:
    """Replay a run of CAL, round by round, with `plot_cal_round`."""
    return _stepper(run, plot_cal_round)


def a_squared_stepper(run: ASquaredRun) -> Explorer:
    """Replay a run of A², sample by sample, with `plot_a_squared_round`."""
    return _stepper(run, plot_a_squared_round)


def a_squared_explorer(
    target: float = 0.3,
    noise: float = 0.01,
    epsilon: float = 1e-3,
    delta: float = 0.05,
    seed: int = 0,
    bound: str = "chernoff",
) -> Explorer:
    """Sliders for ν and ε that rerun A² on thresholds, over `plot_a_squared_cost`."""
    line = theory.Thresholds()

    def draw(axes: list[Axes], nu: float, accuracy: float, name: str) -> None:
        run = theory.a_squared(line, target, nu, accuracy, delta, seed, bound=name)
        plot_a_squared_cost(run, theory.passive_labels(line, nu, accuracy, delta, name), axes)

    theory.passive_labels(line, noise, epsilon, delta, bound)  # refuses bad values by their names
    rates = {0, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.2, 0.35, noise}
    accuracies = {1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, epsilon}
    controls = [
        ui.SelectionSlider(options=[(plain(v), v) for v in sorted(values)], value=v0, description=d)
        for values, v0, d in ((rates, noise, "ν"), (accuracies, epsilon, "ε"))
    ]
    choice = ui.Dropdown(options=list(theory.BOUNDS), value=bound, description="Bound")
    return Explorer(draw, [*controls, choice])


def _stepper(run: Any, plot: Callable[..., Figure]) -> Explorer:
    if not run.history:
        raise ValueError("This run bought no label, so it has no round to replay. Lower epsilon.")
    slider = ui.IntSlider(1, min=1, max=len(run.history), description="Round")
    buttons = [ui.Button(description="Back"), ui.Button(description="Next")]
    for button, step in zip(buttons, (-1, 1), strict=True):
        button.on_click(lambda _, step=step: setattr(slider, "value", slider.value + step))
    return Explorer(lambda axes, number: plot(run, number, axes), [slider], buttons)


def _round(run: CalRun | ASquaredRun, number: int) -> Any:
    if whole_number("The round's number", number, least=1) > len(run.history):
        raise ValueError(f"There is no round {number}: this run has {len(run.history)}.")
    return run.history[number - 1]


def _cal_on_line(ax: Axes, step: Any, line: Any, target: Any) -> None:
    zoom = parts.Zoom(step.before.region, line.cdf)
    for V, height, alpha in ((step.before, 3, 0.3), (step.after, 0, 1.0)):
        if V:
            starts, stops = zoom(V.region).T
            stops = np.maximum(stops, starts + 0.004)
            ax.hlines([height] * len(starts), starts, stops, DISPUTED, lw=16, alpha=alpha)
    parts.draw_labelled(ax, zoom(step.X), 1 + step.y, step.y)
    for end in np.atleast_1d(target):
        if step.before.disagrees(np.array([end]))[0]:
            ax.vlines(zoom(end), -0.5, 3.4, INK, ls=":", lw=1.5)
            ax.text(float(zoom(end)), 3.45, "h*", ha="center")
    ax.set_yticks(range(4), ["DIS after", "Label 0", "Label 1", "DIS before"])
    ax.set_ylim(-0.5, 3.8)
    zoom.label(ax, step.X)


def _cal_in_plane(ax: Axes, step: Any, target: np.ndarray) -> None:
    """The disc, with narrow wedges fanned out about the target until they span about 60°."""
    V = step.before
    middle, width = (V.low + V.high) / 2, V.high - V.low
    aside = math.remainder(math.atan2(target[1], target[0]) - middle, math.tau)
    pivot = middle + aside if abs(aside) <= width / 2 else middle  # a wrong label can lose h*
    zoom = float(f"{math.pi / 3 / width:.1g}") if width < math.pi / 6 else 1.0
    parts.draw_disc(ax)
    for arc, alpha in ((V, 0.18), (step.after, 0.6)):
        if arc:
            low, high = pivot + zoom * (np.array([arc.low, arc.high]) - pivot)
            parts.draw_wedges(ax, low, high, alpha)
    turn = zoom * (middle + aside - pivot)
    if zoom == 1 or abs(turn) < math.pi / 2:
        parts.draw_separator(ax, np.array([math.cos(pivot + turn), math.sin(pivot + turn)]))
    points = step.X @ [1, 1j]
    from_boundary = (np.angle(points) - pivot) % math.pi - math.pi / 2
    points = points * np.exp(1j * (zoom - 1) * from_boundary)
    parts.draw_labelled(ax, points.real, points.imag, step.y)
    if zoom > 1:
        ax.text(0, -1.3, f"Angles magnified {zoom:,.0f} times", ha="center")
    regions = {"DIS before": parts.shade(alpha=0.18), "after": parts.shade(alpha=0.67)}
    parts.key(ax, regions | parts.label_marks())


def _thinned(x: np.ndarray, mistakes: np.ndarray, most: int) -> np.ndarray:
    """The positions of at `most` evenly spread points of a curve, and of its minimum."""
    if len(x) <= most:
        return np.arange(len(x))
    spread = np.searchsorted(x, np.linspace(x[0], x[-1], most))
    return np.union1d(np.minimum(spread, len(x) - 1), [mistakes.argmin()])


def _a_squared_progress(ax: Axes, run: ASquaredRun, number: int) -> None:
    rounds = [step for step in run.history if step.cut is not None]
    masses = [run.hypotheses.candidates().mass, *(step.after.mass for step in rounds)]
    _progress(ax, masses, number, {"ε": run.plan.epsilon, "8Θν": run.plan.noise_floor})


def _progress(ax: Axes, masses: list[float], number: int, levels: dict[str, float]) -> None:
    """Δ after each round, bold up to round `number`, with the levels at which the loop ends."""
    levels = {name: level for name, level in levels.items() if 0 < level < np.inf}
    bottom = min([*levels.values(), *(mass for mass in masses if mass > 0)]) / 3
    shown, last = np.maximum(masses, bottom), max(len(masses) - 1, 1)
    parts.log_axis(ax, "y")
    ax.plot(
        [0, last], [masses[0], masses[0] * 0.5**last], "--", color=GREY, lw=1.2, label="Halving"
    )
    ax.plot(shown, "o-", color=BLUE, alpha=0.2)
    ax.plot(shown[: number + 1], "o-", color=BLUE, label="Δ(V)")
    for (name, level), colour in zip(levels.items(), (INK, DISPUTED), strict=False):
        ax.axhline(level, color=colour, lw=1.2, label=name)
    ax.set(xlim=(-0.05 * last, 1.05 * last), xlabel="Round", ylabel="Δ(V)")
    top = max(1.0, *levels.values())
    ax.set_ylim(bottom, top * (top / bottom) ** 0.2)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    parts.key(ax)
