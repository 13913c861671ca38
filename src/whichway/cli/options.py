"""What the commands' options have in common."""

from collections.abc import Collection
from typing import Any

import typer


def option(panel: str, text: str, *flags: str, metavar: str | None = None) -> Any:
    return typer.Option(
        *flags, help=text, metavar=metavar, rich_help_panel=panel, show_default=False
    )


def data_option(text: str, metavar: str = "NAME") -> Any:
    return option("Data", text, metavar=metavar)


def configfile_option(panel: str, text: str) -> Any:
    return option(panel, f"{text} May be repeated.", "--configfile", metavar="FILE")


def listed(given: list[str], known: Collection[str]) -> list[str]:
    """Split lists at their commas, but not a column's name that has one."""
    parts = (part for text in given for part in ([text] if text in known else text.split(",")))
    return [part if part in known else part.strip() for part in parts if part.strip()]
