"""pyproject.toml, the lock file, the conda environment and the citation say the same things."""

import re
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import alnb

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
LOCK = (ROOT / "requirements.lock").read_text().splitlines()


def test_lock_holds_only_names_versions_and_markers():
    assert len(LOCK) > len(PROJECT["dependencies"])
    assert [line for line in LOCK if not re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line)] == []


@pytest.mark.parametrize("python", ["3.11.0", "3.12.0", "3.13.0", "3.14.0"])
@pytest.mark.parametrize(
    "machine", ["linux x86_64", "darwin x86_64", "darwin arm64", "win32 AMD64"]
)
def test_lock_meets_every_requirement(python, machine):
    environment = {"python_full_version": python, "python_version": python[:4]}
    environment["sys_platform"], environment["platform_machine"] = machine.split()
    locked = {
        pin.name: next(iter(pin.specifier)).version
        for pin in map(Requirement, LOCK)
        if pin.marker is None or pin.marker.evaluate(environment)
    }
    extras = [line for name in EXTRAS.keys() - {"features"} for line in EXTRAS[name]]
    for wanted in map(Requirement, PROJECT["dependencies"] + extras):
        if wanted.marker and not wanted.marker.evaluate(environment):
            continue
        version = locked.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{wanted} is not met. Run `make lock`."


def test_lock_leaves_out_the_pretrained_networks_libraries():
    heavy = {Requirement(line).name for line in EXTRAS["features"]}
    assert "torch" in heavy and not heavy & {Requirement(pin).name for pin in LOCK}


def test_conda_environment_has_every_dependency_and_what_binder_needs():
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    python, *packages, from_pip = environment["dependencies"]
    assert re.fullmatch(r"python=3\.\d+", python)
    # conda-forge's -base and -core builds leave out Qt and pandoc.
    listed = {Requirement(re.sub("-(base|core)", "", line)) for line in packages}
    wanted = PROJECT["dependencies"] + EXTRAS["lab"]
    assert {need for need in map(Requirement, wanted) if not need.marker} - listed == set()
    assert environment["channels"] == ["conda-forge", "nodefaults"]
    assert any(line.startswith("-e .") for line in from_pip["pip"])


def test_versions_agree():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    assert PROJECT["version"] == citation["version"] == alnb.__version__
