"""The scorecard's experiments. Those of one system form a group, which one job runs."""

from dataclasses import dataclass, replace
from typing import Any

from whichway.studies.paper.config import Config, ConfigError, experiments, methods_to_run
from whichway.studies.paper.experiment import Experiment, Step
from whichway.studies.scorecard.running import Tested, observed

ROBUSTNESS = "robustness"
# Beyond any experiment, so that each is one shard.
_SHARD_POINTS = 10**15


@dataclass(frozen=True)
class Design:
    """The config's `scorecard`, and its experiments by group and then by question."""

    settings: Config
    methods: list[str]
    groups: dict[str, dict[str, Experiment]]

    @property
    def systems(self) -> dict[str, Config]:
        return _systems(self.settings)


def design(config: Config) -> Design:
    """Check the names in the config's `scorecard`, and lay out its experiments."""
    settings = config["scorecard"]
    if ROBUSTNESS in _systems(settings):
        raise ConfigError(f"scorecard.systems: the name {ROBUSTNESS!r} is taken")
    entries = {name: _questions(name, one, settings) for name, one in _systems(settings).items()}
    entries[ROBUSTNESS] = _robustness(settings)
    study = {
        "plugins": config.get("plugins"),
        "methods": settings["methods"],
        "options": settings["options"],
        "runs": 1,
        "shard_points": _SHARD_POINTS,
        "perturbation_options": config["perturbation_options"],
        "perturbation_seed_step": 1,
        "experiments": {
            f"{group}_{question}": entry
            for group, questions in entries.items()
            for question, entry in questions.items()
        },
    }
    try:
        made = experiments(study)
    except ConfigError as error:
        raise ConfigError(f"scorecard: {error}") from None
    groups = {
        group: {one: _finished(made[f"{group}_{one}"], one, group, settings) for one in questions}
        for group, questions in entries.items()
    }
    return Design(settings, methods_to_run(settings["methods"], config), groups)


def forward(system: Config) -> str:
    """The direction in which a one-way system is coupled."""
    return "xy" if system["driver"] == "x" else "yx"


def _systems(settings: Config) -> dict[str, Config]:
    # A merged config cannot lose a key, so null stands for a dropped one.
    return {name: system for name, system in settings["systems"].items() if system}


def _questions(name: str, system: Config, settings: Config) -> dict[str, dict[str, Any]]:
    runs, T = settings["runs"], [settings["T"]]
    shared = {key: system[key] for key in ("options", "system_options") if key in system}
    shared["system"] = system.get("system", name)
    if "driver" not in system:
        grid = dict.fromkeys(("coupling_xy", "coupling_yx"), system["couplings"])
        return {"values": shared | grid | {"T": T, "runs": runs["values"]}}
    none, weak, strong = (system[key] for key in ("none", "weak", "strong"))
    plan = {
        "values": (T, system["couplings"], runs["values"]),
        "errors": (T, [none, strong], runs["errors"]),
        "length": (settings["lengths"], [weak], runs["power"]),
        "noise": (T, [strong], runs["power"]),
        "cost": (settings["cost_lengths"], [strong], runs["cost"]),
    }
    return {
        question: shared | {"T": lengths, "coupling": couplings, "runs": count}
        for question, (lengths, couplings, count) in plan.items()
    }


def _robustness(settings: Config) -> dict[str, dict[str, Any]]:
    """The experiments of the paper's Table 3, with the scorecard's options."""
    own, T = settings[ROBUSTNESS], settings["T"]
    shared = {"system": "ulam", "coupling": own["couplings"], "runs": settings["runs"][ROBUSTNESS]}
    names = [name for family in own["families"].values() for name in family or []]
    if own["long_T"] <= T:
        raise ConfigError(f"scorecard.{ROBUSTNESS}.long_T must be above T, which is {T}")
    return {
        "clean": shared | {"T": [T, own["long_T"]]},
        "perturbed": shared | {"T": [T], "perturbations": list(dict.fromkeys(names))},
    }


def _finished(experiment: Experiment, question: str, group: str, settings: Config) -> Experiment:
    """Add what a study's config cannot say: tests in place of values, and levels of noise."""
    if question == "noise":
        levels = {f"{share:g}": Step(observed, {"share": share}) for share in settings["noise"]}
        experiment = replace(experiment, perturbations=levels)
    if question in ("errors", "length", "noise"):
        way = "both" if question == "errors" else forward(settings["systems"][group])
        methods = {
            name: method._replace(function=Tested(method.function, settings["surrogates"], way))
            for name, method in experiment.methods.items()
        }
        experiment = replace(experiment, methods=methods)
    return experiment
