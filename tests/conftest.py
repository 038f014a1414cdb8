"""Settings for every test, and for every kernel and process that a test starts."""

import gc
import os
import runpy
from pathlib import Path

STARTUP = Path(__file__).with_name("startup")

# Before NumPy loads: on these small problems, extra BLAS and OpenMP threads only slow fits down.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

runpy.run_path(str(STARTUP / "sitecustomize.py"))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.getenv("PYTHONPATH"), str(STARTUP)]))


def pytest_collection_finish():
    """Hide the libraries from the collection that statsmodels' Holm correction forces each time."""
    gc.freeze()
