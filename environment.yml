# The conda route: conda env create -f environment.yml && conda activate whichway
name: whichway
channels:
  - conda-forge
  - nodefaults
dependencies:
  # From 3.14, Snakemake's `immutables` has no wheel and needs a compiler.
  - python>=3.11,<3.14
  - beautifulsoup4>=4.13
  - jinja2>=3.1
  - matplotlib-base>=3.9
  - netcdf4>=1.7
  - networkx>=3.3
  - numba>=0.62,<0.69
  - numpy>=2.0
  - packaging>=24
  - pandas>=2.2
  - psutil>=6
  - pyarrow>=17
  - pyyaml>=6
  - requests>=2.32
  - rich>=13.9
  - scipy>=1.13
  - threadpoolctl>=3.5
  - typer>=0.16
  - urllib3>=2
  - xarray>=2025.1
  # For the tests.
  - openpyxl
  - pytest
  - scikit-learn
  - pip
  - pip:
      - python-calamine>=0.12
      # Snakemake is not on conda-forge.
      - snakemake>=9.27,<10
      - --editable .
