"""Elements that the theory's figures and widgets share.

Text is plain Unicode and every limit is set explicitly, so that a widget can redraw quickly on
axes that it reuses.
"""

import io
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as ui
import matplotlib.pyplot as plt
import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Wedge
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from alnb.checks import counted
from alnb.plots.style import BLUE, CLASS_COLOURS, GREY, INK, VERMILION
from alnb.theory import FiniteClass
from alnb.theory.base import Array

DISPUTED = VERMILION  # the colour of a region of disagreement
FADED = "#E4E4E4"
TWO_PANELS = (10.5, 4.2)
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Explorer(ui.VBox):
    """Shows `draw(axes, *values)` on two axes, anew whenever one of the `controls` changes.

    The axes are reused, so `draw` must set every limit itself. That makes it faster than
    `alnb.notebook.interact`.
    """

    def __init__(
        self, draw: Callable[..., Any], controls: Sequence[Any], buttons: Sequence[Any] = ()
    ) -> None:
        self.draw, self.controls, self.buttons = draw, controls, buttons
        self.figure = Figure(figsize=TWO_PANELS, dpi=90)
        self.figure.set_layout_engine("none")  # placing axes and text for us doubles the time
        self._canvas = FigureCanvasAgg(self.figure)
        margins = {"left": 0.11, "right": 0.98, "bottom": 0.15, "top": 0.91, "wspace": 0.27}
        for ax in self.figure.subplots(1, 2, gridspec_kw=margins):
            ax.xaxis.set_label_coords(0.5, -0.1)
            ax.yaxis.set_label_coords(-0.16, 0.5)
        image = ui.Image(format="png", layout={"max_width": "945px"})
        super().__init__([ui.HBox([*controls, *buttons]), image])

        def redraw(_change: Any = None) -> None:
            png, pixels = io.BytesIO(), self.frame(*(control.value for control in controls))
            imsave(png, pixels, format="png", pil_kwargs={"compress_level": 1})
            image.value = png.getvalue()

        redraw()
        for control in controls:
            control.continuous_update = False  # else a drag queues up stale frames
            control.observe(redraw, "value")

    def frame(self, *values: Any) -> np.ndarray:
        """The picture for these values of the controls, as rows of RGBA pixels."""
        for ax in self.figure.axes:  # ax.clear() would also rebuild the ticks, which is slow
            for artist in [*ax.lines, *ax.patches, *ax.collections, *ax.texts, *ax.images]:
                artist.remove()
            ax.containers.clear()
        with rc_context({"axes.titley": 1.0}):
            self.draw(self.figure.axes, *values)
        self._canvas.draw()
        return np.array(self._canvas.buffer_rgba())


def panels(axes: Sequence[Axes] | None) -> tuple[Figure, Axes, Axes]:
    """The figure and its left and right axes: those given, or new ones."""
    left, right = plt.subplots(1, 2, figsize=TWO_PANELS)[1] if axes is None else axes
    figure = left.figure
    assert isinstance(figure, Figure)
    return figure, left, right


def key(ax: Axes, entries: Mapping[str, Any] | None = None, **place: Any) -> None:
    """A compact legend along the top of `ax`: of `entries`, or else of all that has a label."""
    handles, names = ax.get_legend_handles_labels()
    entries = entries or dict(zip(names, handles, strict=True))
    place = {"loc": "upper center", "ncols": len(entries)} | place
    spacing: Any = {
        "columnspacing": 0.9,
        "handlelength": 1.3,
        "handletextpad": 0.4,
        "labelspacing": 0.2,
    }
    ax.legend(entries.values(), entries, fontsize=12, borderpad=0, **{**spacing, **place})


def key_above(ax: Axes, entries: dict[str, Any]) -> None:
    """A legend above `ax`: of the two labels, `entries` and the target."""
    entries = label_marks() | entries | {"h*": stroke(INK, ":", lw=1.5)}
    key(ax, entries, loc="lower center", bbox_to_anchor=(0.5, 1))


def stroke(colour: str, style: str = "-", **looks: Any) -> Line2D:
    """A line for a key; with the `style` "", only its marker."""
    return Line2D([], [], color=colour, ls=style, **looks)


def shade(colour: str = DISPUTED, alpha: float = 0.22) -> Patch:
    """A filled area for a key."""
    return Patch(fc=colour, alpha=alpha, lw=0)


def label_marks() -> dict[str, Line2D]:
    """The key to `draw_labelled`."""
    return {
        f"Label {label}": stroke(CLASS_COLOURS[label], "", marker=marker, ms=8, mec=INK, mew=0.5)
        for label, marker in enumerate("o^")
    }


def log_axis(ax: Axes, which: str) -> None:
    """Make the axes named in `which` ("x", "y" or "xy") logarithmic, with plain labels."""
    for name in which:
        axis = getattr(ax, f"{name}axis")
        if axis.get_scale() != "log":
            ax.set(**{f"{name}scale": "log"})
        axis.set_major_locator(LogLocator(numticks=8))
        axis.set_major_formatter(FuncFormatter(lambda value, _: plain(value, (0.01, 1e4))))
        axis.set_minor_locator(NullLocator())


def plain(value: float, in_full: tuple[float, float] = (1e-4, 1e6)) -> str:
    """Two significant digits as a lecturer writes them: 0.25, 1,200 or 3 × 10⁻⁷."""
    rounded = float(f"{value:.2g}")
    if not (rounded and math.isfinite(rounded)) or in_full[0] <= abs(rounded) < in_full[1]:
        return f"{rounded:,.15g}"
    mantissa, exponent = f"{rounded:.1e}".split("e")
    power = "10" + str(int(exponent)).translate(_RAISED)
    return power if mantissa == "1.0" else f"{float(mantissa):g}\xa0×\xa0{power}"  # unbreakable


class Zoom:
    """Spreads the pieces of a region over the horizontal axis: one unit each, by probability."""

    def __init__(self, region: Array, cdf: Callable[[Any], Array]) -> None:
        self.region, self._cdf = region[region[:, 1] > region[:, 0]], cdf
        places = np.arange(len(self.region))[:, None]
        self._places = (1.1 * places + [0, 1]).ravel()

    def __call__(self, x: Any) -> Array:
        return np.interp(self._cdf(x), self._cdf(self.region.ravel()), self._places)

    def label(self, ax: Axes, X: Array | None = None) -> None:
        """Set the limits, and name each piece: by its ends, or by its width and its share of X."""
        names, between = [], " " if len(self.region) == 1 else "\n"
        for start, stop in self.region:
            digits = min(16, 1 - math.floor(math.log10(min(stop - start, 1))))
            if X is not None and len(self.region) > 1:
                inside = counted(np.sum((start <= X) & (stop >= X)), "label")
                names.append(f"Width {plain(stop - start)}\n{inside}")
            else:
                ends = f"x from {start:.{digits}f}{between}to {stop:.{digits}f}"
                names.append(ends.replace("inf", "∞"))
        ax.set_xticks(self._places[::2] + 0.5, names)
        ax.tick_params(axis="x", length=0)
        ax.set_xlim(-0.03, self._places[-1] + 0.03)


def draw_labelled(ax: Axes, x: Array, height: Array, y: Array) -> None:
    """Labelled points: circles for 0 and triangles for 1."""
    size = 8 if len(y) <= 100 else 3
    for label, marker in enumerate("o^"):
        style: dict[str, Any] = {"color": CLASS_COLOURS[label], "mec": INK, "mew": size / 16}
        ax.plot(x[y == label], height[y == label], marker, ms=size, zorder=3, **style)


def draw_disc(ax: Axes) -> None:
    """The unit circle, on bare square axes with room for a key."""
    ax.add_patch(Circle((0, 0), 1, fill=False, color=GREY))
    ax.set(xlim=(-1.25, 1.25), ylim=(-1.15, 1.4), aspect="equal")
    ax.set_axis_off()


def draw_wedges(ax: Axes, low: float, high: float, alpha: float) -> None:
    """The two wedges swept by the boundary as the normal turns from the angle `low` to `high`."""
    start, stop = np.degrees([low, min(high, low + math.pi)])
    for turn in (90, 270):
        ax.add_patch(Wedge((0, 0), 1, start + turn, stop + turn, fc=DISPUTED, alpha=alpha, lw=0))


def draw_separator(ax: Axes, w: Array) -> None:
    """The target's boundary and its normal."""
    ax.plot([1.1 * w[1], -1.1 * w[1]], [-1.1 * w[0], 1.1 * w[0]], color=INK)
    ax.annotate("", 0.5 * w, (0, 0), arrowprops={"arrowstyle": "-|>", "color": INK})
    backing = {"boxstyle": "round,pad=0.1", "fc": "white", "lw": 0}
    ax.text(0.64 * w[0], 0.64 * w[1], "h*", ha="center", va="center", bbox=backing)


def draw_matrix(
    ax: Axes, hypotheses: FiniteClass, members: Array, disputed: Array, target: int
) -> None:
    """A finite class: 1s filled in, other rows than `members` faded, disputed columns marked."""
    rows, columns = hypotheses.predictions.shape
    ink = np.tile(to_rgb(FADED), (rows, 1))
    ink[members], ink[target] = to_rgb(BLUE), to_rgb(INK)
    paper = np.ones((rows, columns, 3))
    paper[np.ix_(members, np.flatnonzero(disputed))] = 0.75 + 0.25 * np.array(to_rgb(DISPUTED))
    picture = np.where(hypotheses.predictions[..., None], ink[:, None], paper)
    ax.imshow(picture, aspect="auto", interpolation="nearest")
    top = -0.5 - 0.04 * rows
    ax.plot(np.flatnonzero(disputed), np.full(disputed.sum(), top), "v", color=DISPUTED)
    ax.set(xlabel="Point", ylabel="Hypothesis")
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, top - 0.18 * rows))
    ax.set_xticks(range(0, columns, math.ceil(columns / 11)))
    ax.set_yticks(range(0, rows, math.ceil(rows / 11)))
    key(ax, {"Says 1": shade(BLUE, 1), "Ruled out": shade(FADED, 1), "In dispute": shade()})
