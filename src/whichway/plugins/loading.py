"""Finding the function that `module:function` names."""

import importlib
import operator
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from whichway.plugins import PluginError

_LONGEST_MESSAGE = 200


def load(reference: str, folder: str) -> Callable[..., Any]:
    """Import `module:function`, looking in `folder` and then wherever Python does."""
    if not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", reference):
        raise PluginError(f"write the function as module:function, not {reference!r}")
    name, attribute = reference.split(":")
    try:
        with searching(folder):
            module = importlib.import_module(name)
    except (Exception, SystemExit) as error:
        absent = isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}.")
        why = f"it is not in {folder}, on PYTHONPATH or installed" if absent else described(error)
        if absent and name.endswith(".py"):
            why = "leave out the .py"
        raise PluginError(f"cannot import {name}: {why}") from error
    try:
        function = operator.attrgetter(attribute)(module)
    except AttributeError:
        where = getattr(module, "__file__", None) or name
        raise PluginError(f"{where} has no {attribute!r}") from None
    if not callable(function):
        raise PluginError(f"{reference} is not a function")
    return function


@contextmanager
def searching(folder: str) -> Iterator[None]:
    """Import from `folder` before anywhere else."""
    # Afterwards it comes last: a plug-in may import late, but must not shadow our own imports.
    if folder not in sys.path:
        sys.path.append(folder)
    sys.path.insert(0, folder)
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(folder)


def described(error: BaseException) -> str:
    """One line on what a plug-in raised and where, given the error as its caller caught it."""
    message = " ".join(str(error).split())[:_LONGEST_MESSAGE]
    text = f"{type(error).__name__}: {message}" if message else type(error).__name__
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)[1:]
        if not frame.filename.startswith("<") and frame.filename != importlib.__file__
    ]
    if frames:
        own = [frame for frame in frames if frame.filename == frames[0].filename][-1]
        text += f" ({os.path.basename(own.filename)}, line {own.lineno})"
    # A file's name may hold bytes that no encoding can write.
    return text.encode(errors="backslashreplace").decode()
