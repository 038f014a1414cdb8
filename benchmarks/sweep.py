"""What a sweep costs beside its experiments: the command's start, and a shard's.

Usage: python benchmarks/sweep.py [STUDY_FOLDER]     (by default, the published study)
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from alnb.study import load_provenance

ALNB = [sys.executable, "-m", "alnb"]
SHARDS = 4
STUDY = """
task: sd7
input_type: continuous
dimension: 2
classifier: qda
bayes_error: 0.2
methods: [entropy]
optimum_sets: 0
"""


def help_seconds() -> float:
    start = time.perf_counter()
    subprocess.run([*ALNB, "--help"], check=True, capture_output=True)
    return time.perf_counter() - start


def shard_seconds() -> float:
    """CPU time a shard, in the kernel and the driver, that goes to neither curves nor tests."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "study.yaml").write_text(STUDY)
        options = ["--out", "out", "--jobs", "1", "--shards", str(SHARDS), "--no-report", "--quiet"]
        command = [*ALNB, "sweep", "study.yaml", *options]
        subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL)
        provenance = load_provenance(Path(folder, "out"))
    return provenance["machinery_share"] * provenance["cpu_seconds"] / SHARDS


if __name__ == "__main__":
    print(f"alnb --help: {statistics.median(help_seconds() for _ in range(9)):.3f} s (median of 9)")
    print(f"Machinery of one shard: {shard_seconds():.1f} CPU s (mean of {SHARDS})")
    study = load_provenance(sys.argv[1] if sys.argv[1:] else None)
    shards = sum(len(run["shards"]) for run in study["runs"])
    print(
        f"Machinery in the study: {study['machinery_share']:.1%} of "
        f"{study['cpu_seconds'] / 60:.0f} CPU min, in {shards} shards"
    )
