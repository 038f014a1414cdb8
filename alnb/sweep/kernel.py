"""The program that a shard's kernel runs: ipykernel, made to end when its sweep does.

ipykernel polls for its parent's death by itself, but only once it has started, and only while no
compiled code holds the interpreter. On Linux the operating system covers those moments too.
"""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1


def main() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0)
        if os.getppid() != int(os.environ["JPY_PARENT_PID"]):
            return
    from ipykernel.kernelapp import launch_new_instance

    launch_new_instance()


if __name__ == "__main__":
    main()
