"""A ball of hypotheses, its region of disagreement, and the ratio whose supremum is Θ."""

import math
from collections.abc import Sequence
from typing import Any

import ipywidgets as ui
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from alnb.plots import style
from alnb.plots.style import BLUE, GREY, INK
from alnb.plots.theory import parts
from alnb.plots.theory.parts import DISPUTED, Explorer
from alnb.theory import FiniteClass, HypothesisClass, Intervals, Separators, Thresholds
from alnb.theory.base import Array
from alnb.theory.finite import OnPoints, SampledClass, has_levelled
from alnb.theory.separators import SeparatorsOnPoints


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
    if isinstance(hypotheses, Thresholds | Intervals):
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
    for n, colour in zip(ratios, (GREY, style.SKY, BLUE, INK), strict=True):
        ax.plot(ratios[n], color=colour, lw=1.5, label=f"{n:,} tried: {thetas[n]:.3g}")
    parts.log_axis(ax, "x")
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
    if isinstance(hypotheses, Thresholds | Intervals):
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


def _span(line: Thresholds | Intervals, target: Any) -> tuple[float, float]:
    """The part of the line to draw: all of it, or else the target and all but the far tails."""
    ends = np.where(np.isfinite([line.low, line.high]), [0, 1], [0.005, 0.995])
    shown = np.append(line.quantile(ends), target)
    return shown[np.isfinite(shown)].min(), shown[np.isfinite(shown)].max()


def _line(ax: Axes, line: Thresholds | Intervals, target: Any, radius: float) -> None:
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
