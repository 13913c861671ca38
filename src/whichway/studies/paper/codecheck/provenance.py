"""The hardware and software at hand."""

import os
import platform
import re
import subprocess
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

import psutil

from whichway import __version__


def machine() -> dict[str, str]:
    return {
        "Date": datetime.now(UTC).isoformat(timespec="seconds"),
        "Processor": _processor(),
        "Logical cores": str(os.cpu_count()),
        "Memory": f"{psutil.virtual_memory().total / 2**30:.1f} GiB",
        "System": platform.platform(),
        "Python": platform.python_version(),
        "whichway": __version__,
        "Commit": _commit(),
    }


def packages() -> dict[str, str]:
    found = {package.name: package.version for package in metadata.distributions()}
    return dict(sorted(found.items(), key=lambda item: item[0].lower()))


def _processor() -> str:
    # On Linux, platform.processor() gives the architecture at best.
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return model[1] if model else platform.processor() or platform.machine()


def _commit() -> str:
    def git(*arguments: str) -> str:
        here = Path(__file__).parent
        return subprocess.check_output(
            ["git", *arguments], cwd=here, text=True, stderr=subprocess.DEVNULL
        ).strip()

    try:
        # An installed copy may lie within some other project's repository.
        git("ls-files", "--error-unmatch", __file__)
        return git("describe", "--always", "--dirty", "--abbrev=40")
    except (OSError, subprocess.CalledProcessError):
        return "unknown"
