"""The command's help, as Markdown."""

import re
from inspect import cleandoc
from typing import Any

import typer.main

from whichway.cli import app


def reference() -> str:
    """A section for each command, with a table for each group of its options."""
    commands = typer.main.get_command(app).commands
    return "\n".join(_command(name, one) for name, one in commands.items() if not one.hidden)


def _command(name: str, command: Any) -> str:
    groups: dict[str, list[str]] = {}
    for one in command.params:
        if one.param_type_name == "argument":
            group, usage = "Arguments", one.metavar or one.name.upper()
        elif not one.hidden:
            value = "" if one.is_flag else f" {one.metavar or 'VALUE'}"
            group = one.rich_help_panel or "Options"
            usage = ", ".join([*one.opts, *one.secondary_opts]) + value
        else:
            continue
        shown = one.show_default and one.default is not None and one.default is not False
        meaning = _text(one.help or "") + (f" Default: {one.default}." if shown else "")
        groups.setdefault(group, []).append(f"| `{usage}` | {meaning} |\n")
    tables = (f"| {group} | |\n|---|---|\n{''.join(rows)}" for group, rows in groups.items())
    return "\n".join([f"## `whichway {name}`\n", _text(cleandoc(command.help)) + "\n", *tables])


def _text(words: str) -> str:
    return re.sub(r"(?<!`)--[\w-]+", r"`\g<0>`", re.sub(r"([|*<\[])", r"\\\1", words))
