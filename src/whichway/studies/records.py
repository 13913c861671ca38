"""What each cube, figure, table and verdict was made from, kept in the study's own folder.

Estimates bear their digest in their names. These results have fixed names, so the job that makes
them leaves a record: the digest of its code and settings, and a checksum of each file that it read
or wrote. `job` is Snakemake's, or the `snakemake` of a script.
"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from whichway.core.atomic import write_text
from whichway.studies.digests import digest
from whichway.studies.sweep import Sweep


def needs_record(job: Any) -> bool:
    return job.wildcards.get("digest") is None


def checksums(paths: Iterable[str]) -> dict[str, str]:
    """The SHA-256 of each of these files that exists, and of those in any folder among them."""
    found = {}
    for path in (Path(str(one)) for one in paths):
        for file in filter(Path.is_file, [path, *path.rglob("[!.]*")]):
            with file.open("rb") as stream:
                found[file.as_posix()] = hashlib.file_digest(stream, "sha256").hexdigest()
    return found


def write_record(job: Any, read: dict[str, str]) -> None:
    record = {"causes": _causes(job), "read": read, "wrote": checksums(job.output)}
    record["versions"] = job.params.made_from.versions
    write_text(_path(job), json.dumps(record, indent=1, sort_keys=True))


def is_current(job: Any) -> bool:
    """Whether the job's outputs are there, as its present causes made them."""
    try:
        record = json.loads(_path(job).read_bytes())
        causes, read, wrote = record["causes"], dict(record["read"]), record["wrote"]
    except (OSError, ValueError, KeyError, TypeError):
        return False
    if causes != _causes(job) or wrote != checksums(job.output):
        return False
    # An input that has been deleted since takes nothing from the result.
    return all(read.get(name, now) == now for name, now in checksums(job.input).items())


def _causes(job: Any) -> str:
    settings = {key: one for key, one in job.params.items() if not isinstance(one, Sweep)}
    # A cube's digest stands for its sweep, however that is cut into files.
    names = [] if "sweep" in dict(job.params.items()) else [Path(f).as_posix() for f in job.input]
    return digest(settings, names).hash


def _path(job: Any) -> Path:
    """`records/<rule>/<job>.json`, for the log `logs/<rule>/<job>.log`."""
    folder, _, name = Path(str(job.log[0])).as_posix().rpartition("/logs/")
    return Path(folder, "records", name).with_suffix(".json")
