"""A config's `batch` as jobs, each known by its file's content and the code that reads it."""

import functools
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from whichway.reading.limits import MOST_BYTES
from whichway.studies.batch.files import entries
from whichway.studies.digests import Digest, digest


class Batch:
    """The files and options that `config` gives. `code` is the digest of a file's job."""

    def __init__(self, config: Mapping[str, Any] | None, code: Digest) -> None:
        if not config:
            raise ValueError(
                "the config lists no recordings; give their files under batch: groups:"
            )
        self.entries, self.options = entries(config["groups"]), dict(config.get("options") or {})
        self.paired, self._code = config.get("paired", False), code
        if self.paired and len(config["groups"]) < 2:
            raise ValueError("paired needs two or more groups")
        self.paths = {digest(one.path).hash: one.path for one in self.entries}
        """By a key that is safe in a file's name and a command, whatever the path holds."""
        # On demand, because each job on a cluster makes a `Batch` and needs one file of it.
        self.digest = functools.cache(self._digest)

    def _digest(self, key: str) -> Digest:
        path, files = Path(self.paths[key]), {}
        try:
            state = str(size := path.stat().st_size)
            if path.is_file() and size <= MOST_BYTES:
                with path.open("rb") as stream:
                    state = files[path] = hashlib.file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            # The job names the fault, and runs again once it is gone.
            state = str(error.strerror)
        return digest(self._code, self.options, Digest(state, files, {}))

    def megabytes(self, *keys: str) -> float:
        """The size of these files, or of all."""
        paths = [self.paths[key] for key in keys or self.paths]
        return (
            sum(min(os.path.getsize(one), MOST_BYTES) for one in filter(os.path.isfile, paths))
            / 1e6
        )
