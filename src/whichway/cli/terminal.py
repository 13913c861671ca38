"""Errors and users' text on the terminal."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

# Control characters, and those that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ASCII = str.maketrans({"→": "->", "←": "<-"})


def printable(text: object) -> str:
    """One line that a terminal shows and does not obey."""
    line = _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))
    return line if "utf" in (sys.stdout.encoding or "").lower() else line.translate(_ASCII)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn what a user can put right into one line and exit status 1."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (ValueError, OSError, MemoryError, ImportError) as error:
        message = str(error)
        if isinstance(error, MemoryError):
            message = "out of memory; try fewer rows or columns"
        elif isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print(f"error: {printable(message)}", file=sys.stderr)
        raise typer.Exit(1) from None
