"""alnb as people get it: from a wheel or a git URL, with no extras, away from the checkout.

The notebooks run there too, widgets and all, under the settings of other_settings.yaml. To read the
executed ones afterwards, give pytest `--basetemp FOLDER`.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
import scrapbook
import yaml
from filelock import FileLock
from packaging.requirements import Requirement
from sklearn.datasets import load_breast_cancer

import alnb

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))
SETTINGS = yaml.safe_load((ROOT / "tests" / "other_settings.yaml").read_text(encoding="utf-8"))


def run(*command, cwd):
    env = os.environ | {"PYTHONPATH": str(ROOT / "tests" / "startup")}  # and so not the checkout
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def pip_install(programs, *what):
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    run(*pip, "install", "--no-compile", *what, cwd=programs)


def package_files(folder):
    files = (path for path in (folder / "alnb").rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix() for path in files if path.is_file()}


def link_requirements(requirements, site, extras=(), done=None):
    """Link into `site` just the locked packages that these need, in place of downloading them."""
    done = set() if done is None else done
    for wanted in map(Requirement, requirements or ()):
        applies = (wanted.marker.evaluate({"extra": x}) for x in ("", *extras))
        if wanted in done or (wanted.marker and not any(applies)):
            continue
        done.add(wanted)
        package = metadata.distribution(wanted.name)
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(package.locate_file(top))
        link_requirements(package.requires, site, wanted.extras, done)


@pytest.fixture(scope="module")
def installed(tmp_path_factory, worker_id):
    """The wheel, an environment with only what it asks for, and its notebooks; made once.

    The wheel is built through the source archive, which must therefore be complete too.
    """
    base = tmp_path_factory.getbasetemp()
    home = (base if worker_id == "master" else base.parent) / "installed"
    with FileLock(home.with_suffix(".lock")):
        if not (home / "mine").exists():
            run(sys.executable, "-m", "build", "--outdir", home, ROOT, cwd=base)
            venv.create(environment := home / "environment", symlinks=True)
            site = Path(sysconfig.get_path("purelib", vars={"base": environment}))
            pip_install(environment / "bin", "--no-deps", *home.glob("*.whl"))
            for compiled in ROOT.glob("alnb/**/__pycache__/*.nb[ci]"):  # numba's, of the same code
                copy = site / compiled.relative_to(ROOT)
                copy.parent.mkdir(exist_ok=True)
                shutil.copy(compiled, copy)
            link_requirements(metadata.Distribution.at(*site.glob("alnb-*")).requires, site)
            run(sys.executable, "-m", "pip", "--python", environment, "check", cwd=home)
            (environment / "share").mkdir()  # nbconvert's templates and the kernel's description
            (environment / "share" / "jupyter").symlink_to(Path(sys.prefix, "share", "jupyter"))
            run(environment / "bin" / "alnb", "init", "mine", cwd=home)
    return home


@pytest.fixture
def wheel(installed):
    return next(installed.glob("*.whl"))


@pytest.fixture
def programs(installed):
    return installed / "environment" / "bin"


@pytest.fixture
def papermill(installed, programs, tmp_path):
    """Execute the copy of a notebook that `alnb init` made; return it with its outputs."""

    def execute(name, setting, out):
        options = ["--no-progress-bar", "--execution-timeout", "600"]
        for key, value in setting.items():
            options += ["-p", key, value if isinstance(value, str) else json.dumps(value)]
        command = [programs / "python", "-m", "papermill", installed / "mine" / name, out]
        run(*command, *options, cwd=tmp_path)
        return scrapbook.read_notebook(str(tmp_path / out))

    return execute


def test_the_environment_has_no_extra(programs, tmp_path):
    code = "import importlib.util as u; print(*map(u.find_spec, ['skactiveml', 'pytest', 'dask']))"
    assert run(programs / "python", "-c", code, cwd=tmp_path).split() == ["None"] * 3


def test_wheel_holds_the_package_the_notebooks_and_the_data(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = (path for path in ROOT.glob("data/**/*") if "__pycache__" not in path.parts)
    data = [path.relative_to(ROOT).as_posix() for path in files if path.is_file()]
    bundled = data + [f"notebooks/{name}" for name in NOTEBOOKS]
    assert names >= package_files(ROOT) | {f"alnb/bundled/{name}" for name in bundled}
    assert {name.split("/")[0] for name in names} == {"alnb"}


def test_a_git_url_installs_what_the_wheel_does(wheel, programs, tmp_path):
    repository = tmp_path / "repository"  # of the working tree, so that uncommitted work counts
    run("git", "init", repository, cwd=tmp_path)
    git = ["git", "--git-dir", repository / ".git", "--work-tree", ROOT]
    run(*git, "add", "--all", cwd=ROOT)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, *identity, "commit", "--no-gpg-sign", "--message", "Snapshot", cwd=ROOT)

    target = tmp_path / "installed"
    pip_install(programs, f"git+{repository.as_uri()}", "--no-deps", "--target", target)
    with zipfile.ZipFile(wheel) as archive:
        expected = {n: archive.read(n) for n in archive.namelist() if n.startswith("alnb/")}
    assert package_files(target) == set(expected)
    assert [name for name in expected if (target / name).read_bytes() != expected[name]] == []


def test_loads_the_published_study_from_inside_the_package(programs, tmp_path):
    code = "import alnb; print(alnb.__file__, alnb.load_study().zone.sum(), sep='\\n')"
    where, zones = run(programs / "python", "-c", code, cwd=tmp_path).splitlines()
    assert Path(where).is_relative_to(programs.parent)
    assert int(zones) == alnb.load_study().zone.sum()


def test_help_needs_no_numerical_library(programs, tmp_path):
    command = [programs / "python", "-X", "importtime", programs / "alnb", "--help"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "sweep" in done.stdout
    assert "argparse" in done.stderr and "numpy" not in done.stderr


def test_compares_on_a_table(programs, tmp_path):
    load_breast_cancer(as_frame=True).frame.to_csv(tmp_path / "table.csv", index=False)
    options = ["--label", "target", "--repeats", "5", "--budget", "10", "--report", "report.html"]
    printed = run(programs / "alnb", "compare", "table.csv", *options, "--json", cwd=tmp_path)
    result = json.loads(printed)
    assert (result["n_rows"], result["n_features"]) == (569, 30)
    assert result["summary"]["margin"]["verdict"] in ("better", "worse", "unclear")
    assert "<img" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_sweeps_the_quick_preset(programs, tmp_path):
    run(programs / "alnb", "sweep", "--preset", "quick", "--out", "quick", cwd=tmp_path)
    study = alnb.load_study(tmp_path / "quick")
    assert set(study.classifier) == {"logreg", "qda", "rf", "svm"}
    assert "<img" in (tmp_path / "quick" / "report.html").read_text(encoding="utf-8")


def test_the_manuals_own_study_is_swept_added_to_and_opened(programs, papermill, tmp_path):
    manual = (ROOT / "docs" / "sweeps.md").read_text(encoding="utf-8")
    for name in ("mine.py", "mine.yaml"):
        (tmp_path / name).write_text(manual.partition(f"# {name}\n")[2].partition("```")[0])
    survey = load_breast_cancer(as_frame=True).frame.rename(columns={"target": "outcome"})
    survey.to_csv(tmp_path / "survey.csv", index=False)
    sweep = [programs / "alnb", "sweep", "mine.yaml", "--out", "mine"]
    assert "24 simulated" in run(*sweep, cwd=tmp_path)
    first = alnb.load_curves(tmp_path / "mine")

    with (tmp_path / "mine.py").open("a") as module:
        module.write("\ndef last(pool):\n    return pool.unlabelled[-pool.batch_size :]\n")
    study = (tmp_path / "mine.yaml").read_text()
    (tmp_path / "mine.yaml").write_text(study.replace("methods: [", 'methods: ["mine:last", '))
    assert "24 of them only for the methods that they lacked" in run(*sweep, cwd=tmp_path)
    assert alnb.load_curves(tmp_path / "mine").drop("mine:last", level="arm").equals(first)

    for name in ("04_full_study", "05_nb_regression", "06_qbc_comparison"):
        papermill(f"{name}.ipynb", {"study": "mine"}, f"{name}.ipynb")
    said = (tmp_path / "04_full_study.ipynb").read_text(encoding="utf-8")
    assert all(name in said for name in ("Near a third", "mine:last", "mine:moons", "survey"))


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_runs_cleanly_and_its_results_follow_its_parameters(name, papermill, tmp_path):
    settings = SETTINGS.get(name[:2])
    assert settings, "Give this notebook other settings in other_settings.yaml."
    for folder in ("data", "tests"):  # for the paths in the settings
        (tmp_path / folder).symlink_to(ROOT / folder)
    recorded = [scrapbook.read_notebook(str(ROOT / "notebooks" / name)).scraps["results"].data]
    for position, setting in enumerate(settings):
        notebook = papermill(name, setting, f"{position}-{name}")
        for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
            assert output.get("name") != "stderr", (setting, output.text)
            said = output.get("data", {}).get("text/markdown", "")
            assert not re.search(r"\b(nan|inf|0 of the 0)\b", said), (setting, said)
        results = notebook.scraps["results"].data
        assert any(type(value) in (int, float) for value in results.values())
        recorded.append(results)
    assert recorded.count(recorded[0]) < len(recorded), "No setting changed any result."
