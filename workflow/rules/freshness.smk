# Which jobs run is decided by digests and records under results/, never by a file's time.
# Snakemake has no hook between finding the jobs and choosing among them, so this wraps that step.
from whichway.studies.digests import Digest
from whichway.studies.records import is_current, needs_record


def is_ours(job):
    named = "made_from" in job.rule.params.keys()
    return named and isinstance(job.params.made_from, Digest)


def set_ancient(jobs, ancient):
    for file in (file for job in jobs for file in job.input):
        flags = {key: one for key, one in file.flags.items() if key != "ancient"}
        file.set_flags(flags | ({"ancient": True} if ancient else {}))


def follow_causes(dag):
    update_needrun = dag.update_needrun

    async def by_causes(**options):
        ours = {job for job in dag.jobs if not dag.finished(job) and is_ours(job)}
        stale = [job for job in ours if needs_record(job) and not is_current(job)]
        dag.forcefiles.update(file for job in stale for file in job.output)
        set_ancient(ours, True)
        running = stale
        while True:
            # Snakemake passes over a job with ancient inputs that follows one which runs,
            # even if it is forced. So those keep their times, and run too.
            following = ours.intersection(dag.bfs(dag.depending, *running))
            set_ancient(following, False)
            ours -= following
            await update_needrun(**options)
            running = list(dag.needrun_jobs())
            if ours.isdisjoint(dag.bfs(dag.depending, *running)):
                return

    dag.update_needrun = by_causes


def build_dag_by_causes(build=workflow._build_dag):
    follow_causes(workflow.dag)
    build()


# A job on a cluster has been chosen already. The audit includes this file a second time.
if workflow.is_main_process and "_build_dag" not in vars(workflow):
    workflow._build_dag = build_dag_by_causes
