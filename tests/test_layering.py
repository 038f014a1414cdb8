"""Imports point one way, as the map in docs/contributing.md says."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path
from pkgutil import resolve_name

import pytest

import alnb

PACKAGE = Path(alnb.__file__).parent
LAYERS = [  # each imports only from itself and from those after it
    {"__main__", "cli"},
    {"answers"},
    {"sweep"},
    {"plots", "notebook"},
    {"study"},
    {"learning", "skactiveml"},
    {"classifiers"},
    {"replication"},
    {"stats"},
    {"assessment"},
    {"tasks"},
    {"tables"},
    {"protocol"},
    {"theory"},
    {"checks", "files", "resources"},
]
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imported_by(source):
    """The package's modules that some code imports anywhere, inside a function too."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "Write imports in full."
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                found.add(whole if whole in MODULES else node.module)
    return found & MODULES.keys() - {"alnb"}


GRAPH = {name: imported_by(path.read_bytes()) for name, path in MODULES.items() if name != "alnb"}


def home(module):
    return module.split(".")[1]


def test_imports_are_seen_wherever_they_stand():
    source = "import alnb.checks\ndef f():\n    from alnb.study import packing, load_study"
    assert imported_by(source) == {"alnb.checks", "alnb.study.packing", "alnb.study"}


def test_no_modules_form_a_circle():
    TopologicalSorter(GRAPH).prepare()  # raises, and names the circle


def test_imports_point_down_the_layers():
    depth = {name: position for position, layer in enumerate(LAYERS) for name in layer}
    assert {home(module) for module in GRAPH} == set(depth)
    pairs = ((module, other) for module, used in GRAPH.items() for other in used)
    assert [(a, b) for a, b in pairs if depth[home(b)] < depth[home(a)]] == []


def missing_names(source):
    """What some code takes from the package's modules, by import or by a dot, that they lack."""
    nodes, paths = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "alnb":
            paths |= {x.asname or x.name: f"{node.module}.{x.name}" for x in node.names}
    found = {name: resolve_name(path) for name, path in paths.items()}
    modules = {name: found[name] for name, path in paths.items() if path in MODULES}
    return [
        ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Attribute)
        and (module := modules.get(ast.unparse(node.value)))
        and not hasattr(module, node.attr)
    ]


@pytest.mark.parametrize("folder", ["benchmarks", "tools"])
def test_scripts_that_no_test_runs_use_only_names_that_exist(folder):
    assert missing_names("from alnb import checks\nchecks.one_of, checks.gone") == ["checks.gone"]
    scripts = list((Path(__file__).parents[1] / folder).rglob("*.py"))
    assert scripts
    assert [name for path in scripts for name in missing_names(path.read_bytes())] == []


def test_the_theory_stands_alone():
    used = {home(x) for module in GRAPH if home(module) == "theory" for x in GRAPH[module]}
    assert used == {"theory", "checks"}


def test_reading_stored_results_loads_no_simulator():
    code = (
        "import sys, alnb; alnb.load_study(); alnb.load_curves(task='sd7', replicate=0); "
        "print(*{'numba', 'pygam', 'sklearn', 'matplotlib'} & {*sys.modules})"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
