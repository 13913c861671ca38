"""The scorecard's experiments, named `<system>_<question>`."""

from collections.abc import Iterator
from typing import Any

from whichway.core.results import Direction
from whichway.studies.experiments import settings as steps
from whichway.studies.experiments.experiment import Experiment
from whichway.studies.experiments.settings import Config, ConfigError
from whichway.studies.scorecard.tested import Tested, observed
from whichway.studies.sweep import Step

ROBUSTNESS = "robustness"


def experiments(config: Config) -> Iterator[Experiment]:
    """Check the names in the config's `scorecard`, and lay out its experiments."""
    settings, known = config["scorecard"], steps.registry(config)
    T, runs, own = settings["T"], settings["runs"], settings[ROBUSTNESS]
    methods = steps.methods_to_run(settings["methods"], config)
    steps.check_names(methods, known.indices, "scorecard.methods")
    steps.check_layer(settings["options"], known.indices, "scorecard.options")
    if ROBUSTNESS in systems_in(settings):
        raise ConfigError(f"scorecard.systems: the name {ROBUSTNESS!r} is taken")
    if own["long_T"] <= T:
        raise ConfigError(f"scorecard.{ROBUSTNESS}.long_T must be above T, which is {T}")

    def ask(
        group: str,
        question: str,
        lengths: list[int],
        couplings: list[float],
        count: int,
        **more: Any,
    ) -> Experiment:
        entry = systems_in(settings).get(group, {"system": "ulam", "driver": "x"})
        where = f"scorecard.{'systems.' * (group != ROBUSTNESS)}{group}"
        axes = ["coupling"] if "driver" in entry else ["coupling_xy", "coupling_yx"]
        layers, lengths = [settings["options"], entry.get("options", {})], sorted(map(int, lengths))
        steps.check_layer(layers[1], known.indices, f"{where}.options")
        given, by_length = entry.get("system_options", {}), dict.fromkeys(lengths, layers)
        return (Tested if "surrogates" in more else Experiment)(
            name=f"{group}_{question}",
            system=steps.system(entry.get("system", group), given, axes, known, where),
            lengths=lengths,
            hundredths=dict.fromkeys(axes, steps.grid(couplings, where)),
            runs=list(range(int(count))),
            methods={name: steps.method(name, by_length, known, where) for name in methods},
            perturbation_seed_step=1,
            **more,
        )

    noise = {f"{share:g}": Step(observed, {"share": share}) for share in settings["noise"]}
    for name, system in systems_in(settings).items():
        yield ask(name, "values", [T], system["couplings"], runs["values"])
        if "driver" in system:
            none, weak, strong = (system[key] for key in ("none", "weak", "strong"))
            both = {"surrogates": settings["surrogates"], "direction": "both"}
            one_way = both | {"direction": forward(system)}
            yield ask(name, "errors", [T], [none, strong], runs["errors"], **both)
            yield ask(name, "length", settings["lengths"], [weak], runs["power"], **one_way)
            yield ask(name, "noise", [T], [strong], runs["power"], perturbations=noise, **one_way)
            yield ask(name, "cost", settings["cost_lengths"], [strong], runs["cost"])

    # The experiments of the paper's Table 3, with the scorecard's options.
    names = [name for family in own["families"].values() for name in family or []]
    layer, grid = config["perturbation_options"], (own["couplings"], runs[ROBUSTNESS])
    defects = steps.perturbations(names, layer, known, f"scorecard.{ROBUSTNESS}.families")
    yield ask(ROBUSTNESS, "clean", [T, own["long_T"]], *grid)
    yield ask(ROBUSTNESS, "perturbed", [T], *grid, perturbations=defects)


def forward(system: Config) -> Direction:
    """The direction in which a one-way system is coupled."""
    return "xy" if system["driver"] == "x" else "yx"


def systems_in(settings: Config) -> dict[str, Config]:
    # A merged config cannot lose a key, so null stands for a dropped one.
    return {name: system for name, system in settings["systems"].items() if system}
