"""Pages that stand alone, with their figures inside them: the reports of every command."""

import base64
import io
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from alnb import __version__
from alnb.files import sealed, write_output

SIZES = {"wide": (10.5, 4.2), "tall": (5.0, 8.0)}
"""Of a figure of two panels, on a desk and on a phone."""

# Autoescaping keeps users' column names and labels as text.
_TEMPLATES = Environment(
    loader=PackageLoader("alnb.plots"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: Any) -> str:
    """Fill one of the files in templates/."""
    return _TEMPLATES.get_template(template).render(values, version=__version__)


def write_page(path: str | PathLike[str], template: str, **values: Any) -> Path:
    """Write a filled template. It replaces only an earlier page that nobody has edited."""
    return write_output(path, sealed(render(template, **values).encode()))


def drawn(plot: Callable[..., Any], *arguments: Any) -> str:
    """The figure or axes that `plot` returns, in alnb's style, as a PNG in base 64."""
    import matplotlib.pyplot as plt

    from alnb.plots.style import STYLE

    with plt.style.context(STYLE), plt.ioff():
        figure = plot(*arguments).figure
        figure.savefig(png := io.BytesIO(), format="png", dpi=130, metadata={"Software": None})
    plt.close(figure)
    return base64.b64encode(png.getvalue()).decode()
