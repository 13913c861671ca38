"""The file inside a gzip or zip archive."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath

from whichway.reading import limits
from whichway.reading.names import listed

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
# Workbooks are zip archives too.
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


def unpacked(data: bytes, member: str | None) -> tuple[bytes, str | None, list[str]]:
    """The content, `member` unless it picked the content, and notes. Other data pass through."""
    try:
        if data.startswith(_GZIP):
            data = limits.read(gzip.GzipFile(fileobj=io.BytesIO(data)))
        if not data.startswith(ZIP):
            return data, member, []
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if _WORKBOOK_PARTS & set(archive.namelist()):
                return data, member, []
            sizes = _files(archive)
            name = _chosen(sizes, member)
            limits.check_bytes(sizes.pop(name))
            notes = [f"{name} was read; the sheet option picks one of {listed(sizes)}."]
            with archive.open(name) as file:
                left = None if sizes or name == member else member
                return limits.read(file), left, notes if sizes and member is None else []
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        raise ValueError(f"it is not a readable archive or workbook ({error})") from error


def _files(archive: zipfile.ZipFile) -> dict[str, int]:
    """Each file's size, without the hidden ones that systems add."""
    return {
        part.filename: part.file_size
        for part in archive.infolist()
        if not part.is_dir() and not PurePosixPath(part.filename).name.startswith(".")
    }


def _chosen(sizes: dict[str, int], member: str | None) -> str:
    if not sizes:
        raise ValueError("it is an empty archive")
    if member in sizes:
        return str(member)
    largest = max(sizes, key=lambda name: sizes[name])
    # Data dwarf the descriptions that come with them.
    if len(sizes) == 1 or (member is None and sizes[largest] > 0.8 * sum(sizes.values())):
        return largest
    raise ValueError(f"it holds {listed(sizes)}; name one with the sheet option, or unpack them")
