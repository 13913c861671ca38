# The conda route: conda env create -f environment.yml && conda activate whichway
name: whichway
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - matplotlib-base>=3.9
  - netcdf4>=1.7
  - numba>=0.62
  - numpy>=2.0
  - pandas>=2.2
  - scipy>=1.13
  - xarray>=2025.1
  # For the tests.
  - pytest
  - scikit-learn
  - pip
  # Snakemake is not on conda-forge.
  - pip:
      - snakemake>=9.27
      - --editable .
