"""The committed notebooks are paired, executed, clean and fit for papermill.

Each rule is a function, so that the last test can show it refusing a notebook that breaks it.
"""

import ast
import re
from copy import deepcopy
from pathlib import Path

import jupytext
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from papermill.translators import PythonTranslator

from alnb.notebook import NOT_HERE, OTHER_RUN

ROOT = Path(__file__).parents[1]
NOTEBOOKS = ROOT / "notebooks"
NAMES = sorted({path.stem for path in NOTEBOOKS.glob("[0-9]*.*")})
MARKS = NOT_HERE, OTHER_RUN
REBUILD = "Run `make notebooks`."


def read_pair(name):
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    return notebook, jupytext.read(NOTEBOOKS / f"{name}.py")


def tags(cell):
    return set(cell.metadata.get("tags", []))


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in tags(cell)]


def in_step(notebook, source):
    def content(either):
        return [(cell.cell_type, cell.source, tags(cell)) for cell in either.cells]

    assert content(notebook) == content(source), f"The .ipynb and the .py differ. {REBUILD}"


def executed_from_top_to_bottom(notebook, source):
    counts = [cell.execution_count for cell in code_cells(notebook) if "widget" not in tags(cell)]
    assert counts == list(range(1, len(counts) + 1)), REBUILD
    assert any(cell.outputs for cell in code_cells(notebook)), REBUILD


def outputs_are_clean(notebook, source):
    for cell in code_cells(notebook):
        for output in cell.outputs:
            assert output.output_type != "error", cell.source
            assert output.get("name") != "stderr", output.text
            text = output.get("text", "") + output.get("data", {}).get("text/plain", "")
            assert not re.search(r" at 0x[0-9a-f]+|site-packages", text), cell.source
    assert "widgets" not in notebook.metadata, "Saved widget state breaks GitHub's view."


def papermill_sees_every_parameter(notebook, source):
    cells = tagged(notebook, "parameters")
    assert len(cells) == 1
    (cell,) = cells
    # check_parameters knows the injected cell by this first line.
    assert not cell.source.startswith("# Parameters\n")
    assigned = {}
    for statement in ast.parse(cell.source).body:
        assert isinstance(statement, ast.Assign | ast.AnnAssign), ast.unparse(statement)
        target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
        derived = any(isinstance(n, ast.Name | ast.BinOp) for n in ast.walk(statement.value))
        assert not derived, f"Derive {ast.unparse(target)} in a later cell."
        assigned[ast.unparse(target)] = ast.literal_eval(statement.value)
    seen = {p.name: ast.literal_eval(p.default) for p in PythonTranslator.inspect(cell)}
    assert seen
    assert seen == assigned


def parameters_are_checked_next(notebook, source):
    cells = code_cells(notebook)
    following = cells[cells.index(tagged(notebook, "parameters")[0]) + 1]
    first = ast.parse(following.source).body[0]
    assert ast.unparse(first).endswith("check_parameters()")
    assert cells.index(following) <= 2, "Only the cell of imports may come before the parameters."


def only_widgets_escape_nbval(notebook, source):
    for cell in code_cells(notebook):
        escapes = {tag for tag in tags(cell) if tag.startswith("nbval") or "raises" in tag}
        assert escapes == ({"nbval-skip"} if "widget" in tags(cell) else set()), cell.source
        assert "NBVAL_" not in cell.source


def every_premise_holds(notebook, source):
    for cell in code_cells(notebook):
        said = [output.get("data", {}).get("text/markdown", "") for output in cell.outputs]
        assert not any(x in text for text in said for x in MARKS), (
            f"A premise is false: {cell.source}"
        )


def ends_with_solved_exercises(notebook, source):
    starts = [re.search("^## Exercises", cell.source, re.MULTILINE) for cell in notebook.cells]
    assert any(starts)
    before = notebook.cells[: [bool(start) for start in starts].index(True)]
    assert tagged(notebook, "solution")
    assert not any("solution" in tags(cell) for cell in before)


def no_logistic_regression_is_given_c(notebook, source):
    """scikit-learn 1.10 warns of it. A `sample_weight` of C gives the same fit in every version."""
    for cell in code_cells(notebook):
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "LogisticRegression":
                assert "C" not in [keyword.arg for keyword in node.keywords], cell.source


RULES = [
    in_step,
    executed_from_top_to_bottom,
    outputs_are_clean,
    papermill_sees_every_parameter,
    parameters_are_checked_next,
    only_widgets_escape_nbval,
    every_premise_holds,
    ends_with_solved_exercises,
    no_logistic_regression_is_given_c,
]


def test_the_numbers_have_no_gap():
    assert len(NAMES) >= 12
    assert [int(name[:2]) for name in NAMES] == list(range(1, len(NAMES) + 1))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("name", NAMES)
def test_notebook_keeps_the_rule(name, rule):
    rule(*read_pair(name))


def test_figures_are_those_that_the_notebooks_save_and_the_index_lists():
    sources = "".join(path.read_text(encoding="utf-8") for path in NOTEBOOKS.glob("*.py"))
    saved = re.findall(r'save_as="([^"]+)"', sources)
    assert sorted(saved) == sorted(path.stem for path in (ROOT / "figures").glob("*.png"))
    index = (ROOT / "docs" / "figures.md").read_text(encoding="utf-8")
    assert sorted(saved) == sorted(re.findall(r"figures/(\w+)\.png", index))


def edit_a_cell(notebook):
    notebook.cells[0].source += " And more."


def drop_a_tag(notebook):
    tagged(notebook, "solution")[0].metadata.tags = []


def clear_outputs(notebook):
    for cell in code_cells(notebook):
        cell.outputs, cell.execution_count = [], None


def rerun_a_cell(notebook):
    code_cells(notebook)[2].execution_count = 99


def add_a_warning(notebook):
    code_cells(notebook)[0].outputs.append(new_output("stream", name="stderr", text="Warning"))


def falsify_a_premise(notebook):
    marked = new_output("display_data", {"text/markdown": f"> **{NOT_HERE}**"})
    code_cells(notebook)[0].outputs.append(marked)


def hide_a_parameter(notebook):
    tagged(notebook, "parameters")[0].source += "\nnoise = 0.1  # eta = 0.1 in the text"


def derive_a_parameter(notebook):
    tagged(notebook, "parameters")[0].source += "\nsteps = 500 // 5"


def delay_the_check(notebook):
    position = notebook.cells.index(tagged(notebook, "parameters")[0])
    notebook.cells.insert(position + 1, new_code_cell("x = 1"))


def skip_a_result(notebook):
    code_cells(notebook)[3].metadata.tags = ["nbval-ignore-output"]


def pass_c(notebook):
    code_cells(notebook)[2].source += "\nLogisticRegression(C=1000)"


def untag_solutions(notebook):
    for cell in tagged(notebook, "solution"):
        cell.metadata.tags = []


@pytest.mark.parametrize(
    ("rule", "spoil"),
    [
        (in_step, edit_a_cell),
        (in_step, drop_a_tag),
        (executed_from_top_to_bottom, clear_outputs),
        (executed_from_top_to_bottom, rerun_a_cell),
        (outputs_are_clean, add_a_warning),
        (papermill_sees_every_parameter, hide_a_parameter),
        (papermill_sees_every_parameter, derive_a_parameter),
        (parameters_are_checked_next, delay_the_check),
        (only_widgets_escape_nbval, skip_a_result),
        (every_premise_holds, falsify_a_premise),
        (ends_with_solved_exercises, untag_solutions),
        (no_logistic_regression_is_given_c, pass_c),
    ],
)
def test_rule_refuses_a_spoilt_notebook(rule, spoil):
    notebook, _ = read_pair(NAMES[0])
    source = deepcopy(notebook)
    rule(notebook, source)
    spoil(notebook)
    with pytest.raises(AssertionError):
        rule(notebook, source)
