"""Installed as `sitecustomize`, so that a job meets the fault named in $FAULT at an exact point.

kill-before GLOB    the whole run is killed with a matching file half written
kill-after GLOB     the same, once the file is in place but before Snakemake hears of it
disk-full SCRIPT    that script can write only the first bytes of any file
"""

import os
import resource
import signal
import sys
from fnmatch import fnmatch

kind, _, where = os.environ.get("FAULT", "").partition(" ")
rename = os.replace


def rename_or_kill(source, target):
    if not fnmatch(str(target), where):
        return rename(source, target)
    if kind == "kill-before":
        os.truncate(source, os.path.getsize(source) // 2)
    else:
        rename(source, target)
    os.killpg(0, signal.SIGKILL)


if kind.startswith("kill"):
    os.replace = rename_or_kill
elif kind == "disk-full" and sys.orig_argv[-1].endswith(where):
    sys.dont_write_bytecode = True
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
