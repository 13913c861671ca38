"""What the target `tende` plans, refuses and reruns."""

TARGET = {"targets": ("tende",)}


def test_without_jax_only_this_target_stops(project):
    project.append("src/sitecustomize.py", "import sys\nsys.modules['jax'] = None")
    done = project.call(**TARGET)
    assert done.returncode != 0
    assert "uv sync --extra tende" in done.stdout
    assert not (project.folder / "results/tiny/tende").exists()
    assert project.jobs() == {}


def test_santa_fe_is_left_out_with_a_message(project):
    project.append("tiny.yaml", "tende: {methods: [gaussian]}")
    done = project.call("--dry-run", **TARGET)
    assert done.stdout.count("The Santa Fe figure is left out") == 1
    assert "figures/stacking.png" in done.stdout
    assert "santa_fe.png" not in done.stdout
    missing = project.call("--dry-run", "--config", "tende={santa_fe: absent.txt}", **TARGET)
    assert missing.returncode != 0
    assert "absent.txt" in missing.stdout


def test_an_edit_reruns_only_the_method_that_uses_it(project):
    project.append(
        "tiny.yaml", "tende: {methods: [gaussian, te_ksg], runs: 1, T: 200, lengths: [9]}"
    )
    cube = {"targets": ("results/tiny/tende/cubes/independent.nc",)}
    assert project.jobs(**cube) == {"gaussian": 1, "te_ksg": 1, "assemble": 1}
    project.append("src/whichway/indices/tende/__init__.py", "# An edit.")
    assert project.jobs("--dry-run", **cube) == {}
    project.append("src/whichway/indices/granger.py", "# An edit.")
    assert project.jobs("--dry-run", **cube) == {"gaussian": 1, "assemble": 1}
