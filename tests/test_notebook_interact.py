"""`interact`, in a real kernel with no browser."""

import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbclient.output_widget import OutputWidget
from nbformat.v4 import new_code_cell, new_notebook

SLIDER = """
from ipywidgets import IntSlider
from alnb.notebook import interact, say

slider = IntSlider({start})

@interact(n=slider, unit=["rows", "labels"])
def share(n, unit):
    say(f"{{12 // n}} {{unit}}")
"""


def execute(*sources):
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    return NotebookClient(notebook, timeout=120).execute()


def test_it_redraws_in_place_and_the_client_has_nothing_to_send(monkeypatch):
    sent = []  # a message from the client in mid-cell is what can lose the kernel's reply
    monkeypatch.setattr(OutputWidget, "send", lambda self, data: sent.append(data))
    notebook = execute(SLIDER.format(start=3), "slider.value = 2")
    (saved,) = notebook.metadata.widgets.values()
    states = [widget["state"] for widget in saved["state"].values()]
    shown = [output["data"] for state in states for output in state.get("outputs", [])]
    assert shown == [{"text/markdown": "6 rows"}]
    assert {"n", "unit"} <= {state.get("description") for state in states}
    assert [len(cell.outputs) for cell in notebook.cells] == [1, 0]
    assert sent == []


def test_an_error_in_the_first_drawing_stops_the_notebook():
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        execute(SLIDER.format(start=0))
