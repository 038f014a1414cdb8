"""Copies of the notebooks for students: the exercises without their solutions."""

from copy import deepcopy

import nbformat
from nbformat import NotebookNode


def without_solutions(notebook: NotebookNode) -> NotebookNode:
    """A copy in which each run of cells tagged "solution" is one empty cell to answer in."""
    student = deepcopy(notebook)
    cells, in_solution = [], False
    for cell in student.cells:
        is_solution = "solution" in cell.metadata.get("tags", [])
        if not is_solution:
            cells.append(cell)
        elif not in_solution:
            cells.append(nbformat.v4.new_code_cell("# Your answer", id=cell.id))
        in_solution = is_solution
    student.cells = cells
    student.metadata.pop("jupytext", None)  # a copy is paired with no .py file
    return student
