"""Running Python beside a real file system that is full or read-only."""

import shutil
import subprocess
import sys

import pytest


def run_with_mount(mount, folder, *arguments, env=None):
    """Return what Python prints after the shell line `mount`, in which $0 is `folder`."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if not shutil.which("unshare") or subprocess.run([*private, mount, folder]).returncode:
        pytest.skip("this user cannot mount a file system of its own")
    command = [*private, f'{mount}; exec "$@"', folder, sys.executable, *arguments]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
