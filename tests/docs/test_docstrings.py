"""Every public function has a NumPy-style docstring, from which the reference is made.

    '''One line on what it does.

    Parameters
    ----------
    k
        Its meaning, with its unit if it has one. Every parameter is named, without its type.
    x, y, m, tau, seed
        Several may share an entry, such as: As in `whichway.indices`.

    Returns
    -------
    Result
        What it holds, with its unit: "nats", "bits", "rows", "a log ratio", "no unit", ...

    References
    ----------
    Author (year), journal or arXiv number. Or: This is whichway's own design.

    Examples
    --------
    >>> import whichway as ww
    >>> ww.indices.te_ksg(*ww.systems.henon_uni(1000, 0.3), m=2).net > 0
    True
    '''

An example imports all that it needs, calls the function, and is quick. It runs in an empty folder.
Functions in `NO_METHOD` compute nothing, so they need no unit and no source. A public method of a
result needs only its summary and its parameters.
"""

import doctest
import inspect
import re
from importlib import import_module
from importlib.util import find_spec

import pytest
from matplotlib import pyplot

# Public is what these modules list in `__all__`.
MODULES = ["", ".discrete", ".indices", ".perturbations", ".reading", ".report", ".systems"]
MODULES += [".systems.gaussian", ".systems.networks"]
OTHERS = {
    ".analysis": ["Analysis"],
    ".cubes": ["notes", "open_cube", "open_cubes"],
    ".failures": ["count_failures"],
    ".figures": ["write_figure"],
    ".followup.results": ["save"],
    ".indices.abilities": ["abilities", "declare"],
    ".recording": ["as_recording", "join"],
}
NO_METHOD = {
    *("abilities", "declare", "label", "set_threads"),
    *("as_recording", "join", "read_table"),
    *("count_failures", "notes", "open_cube", "open_cubes"),
    *("plot", "plot_local", "plot_null", "plot_sensitivity"),
    *("render", "save", "write_figure", "write_report"),
}
UNIT = r"\b(nats|bits|units?|rows|steps|samples|log ratio|correlations?|share|deviations)\b"


def public():
    listed = {name: import_module(f"whichway{name}").__all__ for name in MODULES} | OTHERS
    for module, names in listed.items():
        for name in names:
            yield f"whichway{module}.{name}", getattr(import_module(f"whichway{module}"), name)


FUNCTIONS = {name: one for name, one in public() if inspect.isfunction(one)}
METHODS = {
    f"{name}.{attribute}": method
    for name, one in public()
    if inspect.isclass(one)
    for attribute, method in vars(one).items()
    if inspect.isfunction(method) and not attribute.startswith("_")
    if method.__module__.startswith("whichway")
}


def sections(function):
    summary, *rest = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.getdoc(function) or "", flags=re.M)
    return {"Summary": summary} | dict(zip(rest[::2], rest[1::2], strict=True))


@pytest.mark.parametrize("name", FUNCTIONS | METHODS)
def test_each_parameter_is_described_and_no_other(name):
    function = (FUNCTIONS | METHODS)[name]
    found = sections(function)
    assert found["Summary"].strip()
    text = found.get("Parameters", "") + found.get("Other Parameters", "")
    described = [n for line in re.findall(r"^(\S.*)\n +\S", text, re.M) for n in line.split(",")]
    wanted = set(inspect.signature(function).parameters) - {"self"}
    assert sorted(one.strip(" *") for one in described) == sorted(wanted)


@pytest.mark.parametrize("name", [n for n in FUNCTIONS if n.rpartition(".")[2] not in NO_METHOD])
def test_the_unit_and_the_source_are_given(name):
    found = sections(FUNCTIONS[name])
    assert re.search(UNIT, " ".join(found.get("Returns", "").split())), "Returns names no unit"
    source = found.get("References", "")
    assert re.search(r"\b(19|20)\d\d\b|whichway's own", source), "References names no source"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs(name, tmp_path, monkeypatch):
    short = name.rpartition(".")[2]
    example = sections(FUNCTIONS[name]).get("Examples", "")
    assert re.search(rf"^(>>>|\.\.\.) .*\b{short}\(", example, re.M), "no example calls it"
    if short == "tende" and not find_spec("jax"):
        pytest.skip("needs the extra `tende`")
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(example, {}, name, None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    outcome = doctest.DocTestRunner(optionflags=flags).run(test)
    pyplot.close("all")
    assert not outcome.failed
