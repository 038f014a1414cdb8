"""How a store came to be: the commands that filled it, what they cost, and what they ran on."""

from typing import TYPE_CHECKING, Any

from alnb.store.files import read_json
from alnb.store.folder import IDENTITY, Store

if TYPE_CHECKING:
    from alnb.experiment import Experiment


def provenance(store: Store, experiments: list["Experiment"] | None = None) -> dict[str, Any]:
    """A store's protocol, versions, runs and their totals. `experiments` saves reading them."""
    if store.packed:
        return read_json(store.path / "provenance.json", "Restore it from a copy.")
    experiments = experiments or store.experiments()
    mend = "It only describes a past run: delete it, and no result is lost."
    runs = [read_json(path, mend) for path in sorted((store.path / "runs").glob("[!.]*.json"))]
    shards = [shard for run in runs for shard in run["shards"]]
    cpu = sum(run["cpu_seconds"] for run in runs)
    work = sum(
        shard["experiment_cpu_seconds"] + shard["assessment_cpu_seconds"] for shard in shards
    )
    return {
        **{name: store.manifest[name] for name in IDENTITY},
        "versions": store.versions_used(),
        "experiments": len(experiments),
        "experiment_cpu_seconds": round(sum(experiment.seconds for experiment in experiments), 1),
        "commands": list(dict.fromkeys(run["command"] for run in runs)),
        "wall_seconds": round(sum(run["wall_seconds"] for run in runs), 1),
        "cpu_seconds": round(cpu, 1),
        "machinery_share": round(1 - work / cpu, 4) if shards else None,
        "peak_worker_megabytes": max((shard["peak_megabytes"] for shard in shards), default=None),
        "runs": runs,
    }
