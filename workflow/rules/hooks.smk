# What happens before the first job and after the last.
from pathlib import Path

from snakemake.logging import logger

from whichway.plugins import PluginError
from whichway.studies.experiments.trial import try_plugins


def try_new_plugins():
    for experiment in plan("").sweeps.values():
        waiting = [
            method
            for method in experiment.methods
            if not all(
                Path(file).exists() for file in plan("").estimates(experiment, method)
            )
        ]
        try:
            try_plugins(experiment, waiting)
        except PluginError as error:
            raise WorkflowError(f"The plug-in {error}") from None


def report_failures():
    if not config.get("plugins"):
        return
    # xarray is slow to import, and every job on a cluster reads this file.
    from whichway.cubes import open_cube
    from whichway.failures import failure_report

    dag = workflow.dag
    current = [job for job in dag.jobs if dag.finished(job) or not dag.needrun(job)]
    outputs = [Path(file) for job in current for file in job.output]
    cubes = sorted(file for file in outputs if file.suffix == ".nc" and file.exists())
    if lines := failure_report(map(open_cube, cubes)):
        logger.warning("\n  ".join(["Plug-ins raised errors:", *lines]))


def report_findings():
    if any(job.name == "batch" for job in workflow.dag.finished_jobs):
        findings = Path(FINDINGS).read_text(encoding="utf-8")
        logger.warning(f"{findings}The report is {BATCH}/report.html")


onstart:
    try_new_plugins()
    plan("").remove_abandoned_series()


onsuccess:
    report_failures()
    report_findings()


onerror:
    report_failures()
