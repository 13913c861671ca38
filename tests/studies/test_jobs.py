import subprocess
import sys
from types import SimpleNamespace

import pytest

from whichway.studies import jobs
from whichway.studies.digests import SourceChanged, digest

POOL = """
import pathlib, sys
from whichway.studies.jobs import limit_threads
limit_threads(int(sys.argv[1]))
import jax.numpy as jnp
(jnp.ones((500, 500)) @ jnp.ones((500, 500))).block_until_ready()
print(sum("Eigen" in name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")))
"""


def test_a_job_that_was_planned_from_other_code_never_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "limit_threads", lambda count: None)
    snakemake = SimpleNamespace(
        log=[tmp_path / "job.log"],
        threads=1,
        params=SimpleNamespace(made_from=digest("now")),
        wildcards={"digest": digest("then").hash},
    )
    with pytest.raises(SourceChanged), jobs.job(snakemake):
        pytest.fail("it started")
    assert "changed during the run" in (tmp_path / "job.log").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("threads", [1, 3])
def test_jax_computes_on_the_jobs_threads(threads):
    pytest.importorskip("jax")
    assert int(subprocess.check_output([sys.executable, "-c", POOL, str(threads)])) == threads
