"""Keep the hosts off the network."""

import ctypes
import shutil
import subprocess
import sys
from functools import cache

CLONE_NEWNET = 0x40000000


@cache
def isolate() -> bool:
    """Leave this thread, and all that it starts from now on, only loopback. False if the system does not allow it.

    The process goes on where it is, so a pytest-xdist worker can call this. Call it before making a `Lab`.
    """
    if sys.platform != "linux" or not shutil.which("ip") or ctypes.CDLL(None).unshare(CLONE_NEWNET):
        return False
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    return True
