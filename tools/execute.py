"""Execute notebooks from their .py sources, and write the .ipynb files and figures/.

Usage: python tools/execute.py [NUMBER ...]     (no number: all of them)
"""

import os
import sys
import time
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parent.parent


def execute(source: Path) -> None:
    notebook = jupytext.read(source)
    NotebookClient(
        notebook,
        resources={"metadata": {"path": source.parent}},
        skip_cells_with_tag="widget",
        record_timing=False,
        store_widget_state=False,
    ).execute()
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"  # random ids would change every line of the diff
    nbformat.write(notebook, source.with_suffix(".ipynb"))


if __name__ == "__main__":
    os.environ["ALNB_FIGURES"] = str(ROOT / "figures")
    for number in sys.argv[1:] or [""]:
        for source in sorted((ROOT / "notebooks").glob(f"{number}*.py")):
            start = time.perf_counter()
            execute(source)
            print(f"{source.stem}: {time.perf_counter() - start:.0f} s")
