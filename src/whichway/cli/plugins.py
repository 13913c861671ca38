"""A config file's plug-ins, for `whichway analyse`."""

from pathlib import Path
from typing import Any

import yaml

from whichway.studies.experiments.settings import methods_to_run, registry


def with_plugins_of(files: list[Path], methods: list[str]) -> list[Any]:
    """Apply a study's rule to `methods`, and put each plug-in in the place of its name."""
    config: dict[str, Any] = {"plugins": {}}
    for file in files:
        try:
            with file.open("rb") as stream:
                content = yaml.safe_load(stream)
        except yaml.YAMLError as error:
            raise ValueError(f"{file} is not YAML: {' '.join(str(error).split())}") from None
        if not isinstance(content, dict) or not isinstance(content.get("plugins"), dict):
            raise ValueError(f"{file} has no plugins")
        config["plugins"] |= content["plugins"]
    indices = registry(config).indices
    return [indices.get(name, name) for name in methods_to_run(methods, config)]
