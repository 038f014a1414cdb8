"""Python runs this first in every process that a test starts: see conftest.py.

The tests start hundreds of processes. Each would spend a second having the garbage collector search
the numerical libraries, which hold no garbage: again and again as they load, and at its exit.
"""

import atexit
import gc

gc.set_threshold(50_000)
atexit.register(gc.freeze)
