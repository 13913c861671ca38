"""What the commands' options have in common."""

import re
from collections.abc import Collection
from typing import Any

import typer


def option(panel: str, text: str, *flags: str, metavar: str | None = None) -> Any:
    return typer.Option(
        *flags, help=text, metavar=metavar, rich_help_panel=panel, show_default=False
    )


def data_option(text: str, metavar: str = "NAME") -> Any:
    return option("Data", text, metavar=metavar)


def choice_option(text: str, *flags: str) -> Any:
    panel = "Chosen from the data unless given (lengths are in rows)"
    return option(panel, text, *flags, metavar=None if flags else "N")


def configfile_option(panel: str, text: str) -> Any:
    return option(panel, f"{text} May be repeated.", "--configfile", metavar="FILE")


def link(option: str, text: str, known: Collection[str]) -> tuple[str, str]:
    """Split `A->B`. If a name has an arrow of its own, split where both sides are columns."""
    ways = [
        (_name(text[: arrow.start()], known), _name(text[arrow.end() :], known))
        for arrow in re.finditer("->|→", text)
    ]
    if not ways:
        raise ValueError(f"{option} takes 'SOURCE->TARGET', in quotes for the shell, not {text!r}")
    if len(ways) > 1:
        ways = [way for way in ways if all(name in known for name in way)]
    if len(ways) != 1:
        raise ValueError(
            f"{option} {text!r} does not name exactly one link; give each its own {option}, "
            "with spaces around its arrow"
        )
    return ways[0]


def _name(text: str, known: Collection[str]) -> str:
    return text if text in known else text.strip()


def listed(given: list[str], known: Collection[str]) -> list[str]:
    """Split lists at their commas, but not a column's name that has one."""
    parts = (part for text in given for part in ([text] if text in known else text.split(",")))
    return [_name(part, known) for part in parts if part.strip()]
