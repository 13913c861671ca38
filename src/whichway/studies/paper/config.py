"""From a study's config to its experiments. See config/README.md."""

from whichway.plugins.entries import Functions, Registry
from whichway.studies.experiments import settings
from whichway.studies.experiments.experiment import Experiment, Method, Override
from whichway.studies.experiments.settings import Config, ConfigError, Layer, check_names


def experiments(config: Config) -> dict[str, Experiment]:
    """Return the experiments that the study runs. Those that it leaves out are checked too."""
    known = settings.registry(config)
    check_names(config["methods"], known.indices, "methods")
    settings.check_layer(config["options"], known.indices, "options")
    check_names(config["perturbation_options"], known.perturbations, "perturbation_options")
    for name, options in config["perturbation_options"].items():
        settings.check_options(options, known.perturbations[name], f"perturbation_options.{name}")
    defined = {name: _experiment(name, config, known) for name in config["experiments"]}
    chosen = config.get("only", list(defined))
    check_names(chosen, defined, "only")
    wanted = {name: found for name, found in defined.items() if name in chosen and found.methods}
    if not wanted:
        raise ConfigError("methods: none of them is among the `methods` of a chosen experiment")
    return wanted


def _experiment(name: str, config: Config, known: Registry) -> Experiment:
    entry, where = config["experiments"][name], f"experiments.{name}"
    couplings = [key for key in settings.COUPLINGS if key in entry]
    given, named = entry.get("system_options", {}), entry.get("perturbations", [])
    system = settings.system(entry["system"], given, couplings, known, where)
    layer = config["perturbation_options"]
    perturbations = settings.perturbations(named, layer, known, f"{where}.perturbations")
    runs = entry.get("runs", config["runs"])
    return Experiment(
        name=name,
        system=system,
        lengths=sorted(map(int, entry["T"])),
        hundredths={key: settings.grid(entry[key], f"{where}.{key}") for key in couplings},
        runs=sorted(map(int, runs)) if isinstance(runs, list) else list(range(int(runs))),
        perturbations=perturbations,
        perturbation_seed_step=int(config["perturbation_seed_step"]),
        methods=_methods(entry, config, known, where),
        shard_points=int(config["shard_points"]),
    )


def _methods(entry: Config, config: Config, known: Registry, where: str) -> dict[str, Method]:
    indices = known.indices
    allowed = settings.methods_to_run(entry.get("methods", config["methods"]), config)
    check_names(allowed, indices, f"{where}.methods")
    chosen = [
        name for name in settings.methods_to_run(config["methods"], config) if name in allowed
    ]
    settings.check_layer(entry.get("options", {}), indices, f"{where}.options")
    # A merged config cannot lose a key, so null stands for a dropped one.
    by_length = {str(T): layer for T, layer in entry.get("options_at_T", {}).items() if layer}
    lengths = sorted(map(int, entry["T"]))
    for key, layer in by_length.items():
        if key not in map(str, lengths):
            raise ConfigError(
                f"{where}.options_at_T: {key} is not among T = {lengths}; "
                "correct it, or set it to null to drop it"
            )
        settings.check_layer(layer, indices, f"{where}.options_at_T.{key}")
    layers = {
        T: [config["options"], entry.get("options", {}), by_length.get(str(T), {})] for T in lengths
    }
    special = _overrides(entry, indices, f"{where}.overrides")
    methods = {}
    for name in chosen:
        index, options, _ = settings.method(name, layers, known, where)
        overrides = [
            Override(T, hundredths, settings.merge(name, index, [layer]))
            for T, hundredths, layer in special
            if T in lengths
        ]
        methods[name] = Method(index, options, tuple(one for one in overrides if one.options))
    return methods


def _overrides(entry: Config, indices: Functions, where: str) -> list[tuple[int, list[int], Layer]]:
    found = []
    for override in entry.get("overrides", []):
        if "coupling" not in entry:
            raise ConfigError(f"{where}: only a system with one coupling can have them")
        settings.check_layer(override["options"], indices, f"{where}.options")
        found.append(
            (override["T"], settings.grid(override["coupling"], where), override["options"])
        )
    return found
