usage:
  mandatory-flags:
    desc: Install the package first, with `uv sync` or from environment.yml. The Snakefile imports it.
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
