"""Figures and widgets for `alnb.theory`: a ball and its ratio, and the rounds of CAL and A²."""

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
from alnb.plots import parts, style
from alnb.plots.parts import DISPUTED, Explorer, log_axis, plain
from alnb.plots.style import BLUE, GREEN, GREY, INK, PURPLE, SKY
from alnb.theory import FiniteClass, HypothesisClass, Separators, Thresholds
from alnb.theory.agnostic import ASquaredRun
from alnb.theory.base import Array
from alnb.theory.finite import OnPoints, SampledClass, has_levelled
from alnb.theory.line import LineClass
from alnb.theory.realisable import CalRun
from alnb.theory.separators import Arc, SeparatorsOnPoints


def plot_disagreement(
    hypotheses: HypothesisClass, target: Any, radius: float, axes: Sequence[Axes] | None = None
) -> Figure:
    """`plot_ball` beside `plot_ratio` (or `plot_convergence`), on the two `axes` if given."""
    figure, left, right = parts.panels(axes)
    plot_ball(hypotheses, target, radius, left)
    if isinstance(hypotheses, SampledClass):
        plot_convergence(hypotheses, target, right)
    else:
        plot_ratio(hypotheses, target, radius, right)
    return figure


def plot_ball(
    hypotheses: HypothesisClass, target: Any, radius: float, ax: Axes | None = None
) -> Axes:
    """Members of B(h*, r) in blue, h* in black, and their region of disagreement shaded."""
    mass, target = hypotheses.disagreement_mass(target, radius), hypotheses.check(target)
    ax = style.axes(ax)
    if isinstance(hypotheses, LineClass):
        _line(ax, hypotheses, target, radius)
    elif isinstance(hypotheses, FiniteClass):
        reach = radius * (1 + 1e-12)
        members = np.flatnonzero(hypotheses.distances(target) <= reach)
        parts.draw_matrix(ax, hypotheses, members, hypotheses.entries(target) <= reach, target)
    elif isinstance(hypotheses, OnPoints):
        _points(ax, hypotheses, target, radius)
    elif isinstance(hypotheses, Separators) and hypotheses.dimension > 1:
        (_plane if hypotheses.dimension == 2 else _sphere)(ax, target, radius)
    else:
        raise ValueError(f"There is no picture of a ball for {hypotheses!r}. Use plot_ratio.")
    ax.set_title(f"r = {radius:.3g}:  Δ {_relation(hypotheses)} {mass:.3f}")
    return ax


def plot_ratio(
    hypotheses: HypothesisClass, target: Any, radius: float | None = None, ax: Axes | None = None
) -> Axes:
    """Δ(B(h*, r))/r against r, with its supremum Θ and a dot at `radius`."""
    theta, jumps = hypotheses.disagreement_coefficient(target), hypotheses.jumps(target)
    ax = style.axes(ax)
    jumps = jumps[jumps > 0]
    radii = np.unique([*np.linspace(0.002, 1, 500), *jumps, *jumps * (1 - 1e-9)])
    radii = radii[radii >= hypotheses.least_radius]
    ax.plot(radii, hypotheses.disagreement_mass(target, radii) / radii, color=BLUE, label="Δ / r")
    top = max(theta, 1) if math.isfinite(theta) else 50
    if math.isfinite(theta):
        ax.axhline(theta, color=INK, ls="--", lw=1.2, label="Supremum")
    if radius:
        ratio = hypotheses.disagreement_mass(target, radius) / radius
        ax.plot(radius, ratio, "o", color=DISPUTED, ms=10, clip_on=ratio > top, label="This r")
    ax.set(xlim=(0, 1), ylim=(0, 1.22 * top), xlabel="Radius r", ylabel="Δ(B(h*, r)) / r")
    ax.set_title(f"Θ {_relation(hypotheses)} {theta:.4g}" if math.isfinite(theta) else "Θ = ∞")
    parts.key(ax, loc="upper right")
    return ax


def plot_convergence(hypotheses: SampledClass, target: Any, ax: Axes | None = None) -> Axes:
    """Δ/r at four stages of a search. It has levelled off if the last two peaks agree."""
    if not isinstance(hypotheses, SampledClass):
        raise ValueError(f"{hypotheses!r} is not searched, so nothing converges. Use plot_ratio.")
    ax, ratios = style.axes(ax), hypotheses.convergence(target)
    thetas = ratios.max()
    for n, colour in zip(ratios, (GREY, SKY, BLUE, INK), strict=True):
        ax.plot(ratios[n], color=colour, lw=1.5, label=f"{n:,} tried: {thetas[n]:.3g}")
    log_axis(ax, "x")
    ax.set(xlim=(ratios.index[0], 1), ylim=(0, 1.3 * max(thetas.max(), 1)))
    ax.set(xlabel="Radius r", ylabel="Δ / r, at least")
    verdict = "levelled off" if has_levelled(thetas) else "not converged"
    ax.set_title(f"Θ ≥ {thetas.max():.3g}: {verdict}")
    parts.key(ax, ncols=2)
    return ax


def ball_explorer(hypotheses: HypothesisClass, target: Any, radius: float = 0.1) -> Explorer:
    """Sliders for h* and r over `plot_disagreement`.

    Beyond the plane every h* looks alike, so the first slider sets the dimension instead. Where
    each h* takes a search, only r moves.
    """
    target = hypotheses.check(target)
    hypotheses.disagreement_mass(target, radius)
    size = ui.FloatSlider(radius, min=0, max=1, step=0.01, description="r")
    if isinstance(hypotheses, SampledClass | SeparatorsOnPoints):
        return Explorer(lambda axes, r: plot_disagreement(hypotheses, target, r, axes), [size])
    if isinstance(hypotheses, LineClass):
        low, high = _span(hypotheses, target)
        slider = ui.FloatSlider if isinstance(hypotheses, Thresholds) else ui.FloatRangeSlider
        chooser = slider(value=target, min=low, max=high, step=(high - low) / 100, description="h*")
    elif isinstance(hypotheses, FiniteClass):
        chooser = ui.IntSlider(target, max=len(hypotheses) - 1, description="h*")
    elif len(target) == 2:
        degrees = round(math.degrees(math.atan2(target[1], target[0])))
        chooser = ui.IntSlider(degrees, min=-180, max=180, description="h* (°)")
    else:
        chooser = ui.IntSlider(
            len(target), min=3, max=max(100, len(target)), description="Dimension"
        )

    def draw(axes: list[Axes], choice: Any, r: float) -> None:
        if not isinstance(hypotheses, Separators):
            plot_disagreement(hypotheses, choice, r, axes)
        elif hypotheses.dimension == 2:
            angle = math.radians(choice)
            plot_disagreement(hypotheses, [math.cos(angle), math.sin(angle)], r, axes)
        else:
            plot_disagreement(Separators(choice), np.ones(choice), r, axes)

    return Explorer(draw, [chooser, size])


def _relation(hypotheses: HypothesisClass) -> str:
    is_witnessed = isinstance(hypotheses, SeparatorsOnPoints) and hypotheses.dimension > 2
    return "≥" if is_witnessed or isinstance(hypotheses, SampledClass) else "="


def _span(line: LineClass, target: Any) -> tuple[float, float]:
    """The part of the line to draw: all of it, or else the target and all but the far tails."""
    ends = np.where(np.isfinite([line.low, line.high]), [0, 1], [0.005, 0.995])
    shown = np.append(line.quantile(ends), target)
    return shown[np.isfinite(shown)].min(), shown[np.isfinite(shown)].max()


def _line(ax: Axes, line: LineClass, target: Any, radius: float) -> None:
    (low, high), ends = _span(line, target), line.ends(target)
    if isinstance(line, Thresholds):
        bars, own = [(z, 1.0) for z in ends + radius * np.linspace(-1, 1, 11)], 5
    else:
        bars, own = _nearby_intervals(ends, radius), 4
    x = np.linspace(low, high, 2001)
    disputed = line.entry_radius(target, x) <= radius * (1 + 1e-12)
    ax.fill_between(x, -1, len(bars), where=list(disputed), color=DISPUTED, alpha=0.22, lw=0)
    starts, stops = line.quantile(np.clip(bars, 0, 1)).clip(low, high).T
    colours = [INK if row == own else BLUE for row in range(len(bars))]
    ax.hlines(range(len(bars)), starts, np.maximum(stops, starts + x[8] - low), colours, lw=5)
    ax.set_yticks([own], ["h*"])
    ax.set(xlim=(low, high), ylim=(-1, 1.14 * len(bars)), xlabel="x (a bar marks the label 1)")
    ax.set_ylabel("Members of the ball")
    _ball_key(ax, lw=5)


def _points(ax: Axes, hypotheses: OnPoints, target: Any, radius: float) -> None:
    """The points' first two features; on a line, the point and the target's label."""
    labels = hypotheses.predict(target, hypotheses.points)
    x, y = np.column_stack([hypotheses.points.reshape(len(labels), -1), labels]).T[:2]
    kinds = np.where(hypotheses.entries(target) <= radius * (1 + 1e-12), 2, labels)
    looks = {"Agreed: 0": "#C4C4C4", "Agreed: 1": BLUE, "In dispute": DISPUTED}
    for kind, (name, colour) in enumerate(looks.items()):
        ax.plot(x[kinds == kind], y[kinds == kind], ".", color=colour, ms=4, label=name)
    ax.set(xlim=(x.min(), x.max()), ylim=y.min() + (np.ptp(y) or 1) * np.array([-0.03, 1.16]))
    ax.set(xlabel="Feature 1", ylabel="Feature 2" if hypotheses.points[0].size > 1 else "Label")
    parts.key(ax, markerscale=3)


def _ball_key(ax: Axes, lw: float) -> None:
    lines = {"h*": parts.stroke(INK, lw=lw), "In the ball": parts.stroke(BLUE, lw=lw)}
    parts.key(ax, lines | {"In dispute": parts.shade()})


def _nearby_intervals(target: Array, radius: float) -> list[tuple[float, float]]:
    a, b = target
    moves = [(-1, 0), (-0.5, -0.5), (1, 0), (-0.5, 0.5), (0, 0)]
    moves += [(0.5, -0.5), (0, -1), (0.5, 0.5), (0, 1)]
    step = min(radius, b - a)
    bars = [(max(a + step * i, 0.0), min(b + step * j, 1.0)) for i, j in moves]
    if (spare := min(radius, 1) - (b - a)) >= -1e-12:
        bars += [(start, start + spare) for start in np.linspace(0, 0.996 * (1 - spare), 6)]
    return bars


def _plane(ax: Axes, w: Array, radius: float) -> None:
    angle, turn = math.atan2(w[1], w[0]), math.pi * min(radius, 0.5)
    parts.draw_disc(ax)
    parts.draw_wedges(ax, angle - turn, angle + turn, alpha=0.22)
    normals = angle + np.linspace(-turn, turn, 7)
    ends = np.array([[-1], [1]])
    ax.plot(-np.sin(normals) * ends, np.cos(normals) * ends, color=BLUE, lw=1)
    parts.draw_separator(ax, w)
    _ball_key(ax, lw=2)


def _sphere(ax: Axes, w: Array, radius: float) -> None:
    """Seen from the side with h* pointing up, which by symmetry loses nothing."""
    across, up = Separators(len(w)).sample(1200, seed=0)[:, :2].T
    height = math.sin(math.pi * min(radius, 0.5))
    parts.draw_disc(ax)
    levels = np.linspace(-height, height, 80)
    reach = np.sqrt(1 - levels**2)
    ax.fill_betweenx(levels, -reach, reach, color=DISPUTED, alpha=0.18, lw=0)
    inside = np.abs(up) <= height
    ax.plot(across[inside], up[inside], ".", color=DISPUTED, ms=3, label="In dispute")
    ax.plot(across[~inside], up[~inside], ".", color=GREY, ms=3, label="Agreed")
    parts.key(ax, markerscale=4)
    parts.draw_separator(ax, np.array([0.0, 1.0]))
    ax.text(-1.25, -1.1, f"d = {len(w)}")


def plot_cal_round(run: CalRun, number: int, axes: Sequence[Axes] | None = None) -> Figure:
    """Round `number` (from 1) of a run of CAL: its labels and what they leave, and Δ so far."""
    step = _round(run, number)
    figure, left, right = parts.panels(axes)
    V = step.before
    if isinstance(run.hypotheses, LineClass):
        _cal_on_line(left, step, run.hypotheses, run.target)
    elif isinstance(V, Arc):
        _cal_in_plane(left, step, run.target)
    elif isinstance(run.hypotheses, FiniteClass):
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
    log_axis(right, "y")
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
    line = Thresholds()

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
    log_axis(ax, "y")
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
