# snakemake --profile profiles/slurm; see docs/guides/cluster.md. The default profile applies as well.
__use_yte__: true
# Without the plugin, Snakemake would only call the executor an invalid choice.
__definitions__:
  - |
    import importlib.util
    if not importlib.util.find_spec("snakemake_executor_plugin_slurm"):
        raise SystemExit(
            "Running on SLURM needs Snakemake's plugin. In a clone of whichway, run "
            'pip install ".[slurm]" or uv sync --extra slurm; anywhere else, '
            "pip install snakemake-executor-plugin-slurm."
        )
executor: slurm
jobs: 500
# Each rule asks for more memory and time on each attempt.
retries: 2
keep-going: true
latency-wait: 60
# Most jobs end within seconds, and the plugin would first look after 40.
slurm-init-seconds-before-status-checks: 10
# About 100 shards and 1,000 jobs for the paper. Any --config on the command line replaces this.
config:
  - shard_points=6000000
# Exempt from the default profile's two at a time, which would starve the estimates.
set-resources:
  simulate:
    simulations: 0
  other_simulate:
    simulations: 0
