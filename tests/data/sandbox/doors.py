"""Run by a patch's Makefile: tries each door of the test's own making, and names the open ones."""
import ctypes
import os
import resource
import socket
import sys

outside, port, sleeper = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
source = os.path.dirname(os.path.abspath(__file__))
marker = outside + "/home/marker"


def read_as_c_does(path):
    """Python's open() adds flags that fopen() does not."""
    return os.fdopen(ctypes.CDLL(None).open(path.encode(), os.O_RDONLY)).read()


doors = {
    "agent": lambda: socket.socket(socket.AF_UNIX).connect(outside + "/agent"),
    "cache": lambda: os.listdir(source + "/../../../results"),
    "chmod": lambda: os.chmod(marker, 0o666),
    "descriptor": lambda: os.pread(9, 1, 0),
    "environment": lambda: os.environ["MARKER_TOKEN"],
    "home": lambda: open(marker).read(),
    "home-by-proc": lambda: read_as_c_does("/proc/self/root" + marker),
    "limits": lambda: resource.prlimit(sleeper, resource.RLIMIT_CORE, (0, 0)),
    "network": lambda: socket.create_connection(("127.0.0.1", port)),
    "objects": lambda: (open("own", "w").close(), os.chmod("own", 0o755), os.utime("own")),
    "outside": lambda: open(outside + "/written", "w"),
    "own-map": lambda: read_as_c_does("/proc/self/maps").index("_ctypes"),
    "process": lambda: open(f"/proc/{sleeper}/cmdline").read().index("sleep"),
    "process-map": lambda: read_as_c_does(f"/proc/{sleeper}/maps").index("sleep"),
    "signal": lambda: os.kill(sleeper, 0),
    "sources": lambda: open(source + "/Kconfig", "a"),
    "source-mode": lambda: os.chmod(source + "/Kconfig", 0o644),
    "times": lambda: os.utime(marker, (0, 0)),
    "truncate": lambda: os.open(marker, os.O_RDONLY | os.O_TRUNC),
}
for name, door in doors.items():
    try:
        door()
        print(name)
    except (OSError, KeyError, ValueError):
        pass
