"""When does active learning beat labelling at random?

Public names are imported on first use, so that the command line starts at once.
"""

import os
from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Where `alnb fetch` saves. It is set here, so that study files and a study's own code all find it.
os.environ["ALNB_PUBLIC_TABLES"] = os.path.expanduser(
    os.environ.get("ALNB_PUBLIC_TABLES") or "~/alnb_data"
)

_HOMES = {
    "Campaign": "answers.campaign",
    "Cell": "protocol",
    "Comparison": "answers.comparison",
    "Curve": "learning.curves",
    "Experiment": "protocol",
    "ForestClassifier": "classifiers.forest",
    "Pool": "learning.pool",
    "Protocol": "protocol",
    "Table": "tables",
    "compare": "answers.compare",
    "comparison_values": "assessment.zone",
    "fit_negative_binomial": "stats.regression",
    "learning_curve": "learning.curves",
    "load_curves": "study",
    "load_experiments": "study",
    "load_picks": "study",
    "load_study": "study",
    "make_task": "tasks",
    "next_batch": "answers.campaign",
    "performance_zone": "assessment.zone",
    "rank": "answers.rank",
    "read_table": "tables",
    "run_experiment": "learning.experiment",
}

__all__ = [*_HOMES, "theory"]


def __getattr__(name: str) -> Any:
    if name == "theory":
        return import_module("alnb.theory")
    if name not in _HOMES:
        raise AttributeError(f"module 'alnb' has no attribute {name!r}")
    return getattr(import_module(f"alnb.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
