import yaml
from snakemake.cli import parse_config
from snakemake.utils import update_config

from whichway.studies.overrides import retype

FILE = "{name: '7', at: {1000: {pi: {m: 1, tau: 2}}, 5000: {pi: {m: 3}}}}"


def test_the_command_line_gives_what_a_file_would():
    changes = {
        "options": "{te_ksg: {k: 8, jitter: 1.0e-9, standardise: false, variant: c}}",
        "at": "{1000: {pi: {m: 4}}, 5000: null}",
        "overrides": "[{T: 10, coupling: [0, 0.5]}]",
    }
    given = parse_config([f"{key}={text}" for key, text in changes.items()])
    config, expected = yaml.safe_load(FILE), yaml.safe_load(FILE)
    update_config(config, given)
    update_config(expected, {key: yaml.safe_load(text) for key, text in changes.items()})
    retype(config, given)
    assert config == expected
