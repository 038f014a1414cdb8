"""One look, one colour and one name for each thing, in every figure."""

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes

# The Okabe-Ito palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, GREY, INK = "#E69F00", "#56B4E9", "#7F7F7F", "#222222"

COLOURS = {
    "entropy": BLUE,
    "qbc": VERMILION,
    "qbc_vote": ORANGE,
    "margin": GREEN,
    "least_confident": SKY,
    "placebo": PURPLE,
    "random": GREY,
}
CLASS_COLOURS = (ORANGE, SKY)

NAMES = {
    "entropy": "Entropy",
    "qbc": "QBC",
    "qbc_vote": "QBC (votes)",
    "margin": "Margin",
    "least_confident": "Least confident",
    "placebo": "Placebo",
    "random": "Random",
    "logreg": "LogReg",
    "qda": "QDA",
    "rf": "RF",
    "svm": "SVM",
}

STYLE = {
    "figure.figsize": (7.5, 4.2),
    "figure.dpi": 90,
    "figure.constrained_layout.use": True,
    "font.size": 12,
    "axes.titlesize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK]),
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.fontsize": 11,
}


def use_style() -> None:
    """Give all later figures the project's look."""
    mpl.rcParams.update(STYLE)  # type: ignore[arg-type]


def colour(method: str) -> str:
    """A method's colour; a user's own method is drawn in ink."""
    return COLOURS.get(method, INK)


def label(name: str) -> str:
    """A method's or classifier's name as it appears in figures."""
    return NAMES.get(name, name)


def axes(ax: Axes | None = None, size: tuple[float, float] | None = None) -> Axes:
    """Return `ax`, or the axes of a new figure."""
    import matplotlib.pyplot as plt

    return ax if ax is not None else plt.subplots(figsize=size)[1]
