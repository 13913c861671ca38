# The conda route: conda env create -f environment.yml && conda activate whichway
name: whichway
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.13
  - jinja2>=3.1
  - matplotlib-base>=3.9
  - netcdf4>=1.7
  - networkx>=3.3
  - numba>=0.62,<0.69
  - numpy>=2.0
  - pandas>=2.2
  - pooch>=1.9.0
  - pyarrow>=17
  - pyyaml>=6
  - rich>=13.9
  - scipy>=1.13
  - threadpoolctl>=3.5
  - typer>=0.16
  - xarray>=2025.1
  # For the tests.
  - openpyxl
  - pytest
  - scikit-learn
  - pip
  - pip:
      - python-calamine>=0.9.1
      # Snakemake and its plugins are not on conda-forge.
      - snakemake>=9.27
      - snakemake-executor-plugin-slurm>=2.8
      - --editable .
