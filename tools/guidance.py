"""Write docs/guidance.md from notebook 13's stored outputs: `python -m tools.guidance`."""

from pathlib import Path

import nbformat

ROOT = Path(__file__).resolve().parent.parent
PAGE = """\
# What to expect from active learning

If you have a labelled table like yours, measure it: see [your own data](own-data.md). Otherwise
find your classifier and your noise below. *Noise* is the error that the best possible classifier
would make, and *idle* features say nothing of the class. The figures are for two classes, 25 labels
at the start, and 200 more bought by entropy from a pool of 500.

{}

The tasks are [random Gaussian mixtures](random-tasks.md), and [notebook
13](../notebooks/13_why_it_works.ipynb) computes this page. For real tables and other strategies,
see [the benchmark](benchmark.md).
"""


def page() -> str:
    """The page, around what the notebook's cells that are tagged `guidance` say."""
    notebook = nbformat.read(ROOT / "notebooks" / "13_why_it_works.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if "guidance" in cell.metadata.get("tags", [])]
    return PAGE.format("\n\n".join(x.data["text/markdown"] for c in cells for x in c.outputs))


if __name__ == "__main__":
    (ROOT / "docs" / "guidance.md").write_text(page(), encoding="utf-8")
