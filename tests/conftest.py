"""Settings for every test, and for every kernel and process that a test starts."""

import os

# Before NumPy loads: on these small problems, extra BLAS and OpenMP threads only slow fits down.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"
