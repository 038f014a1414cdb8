# For conda, mamba, micromamba and Binder. `make` uses requirements.lock instead.
name: alnb
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11  # Binder ignores a range, and would take its own default
  - chardet>=7.2
  - filelock>=3.13
  - ipykernel>=7
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyter_core>=5.7
  - jupytext>=1.16
  - matplotlib-base>=3.9
  - nbconvert-core>=7.16
  - numba>=0.61
  - numpy>=2.1
  - pandas>=2.2.2
  - papermill>=2.6
  - patsy>=1.0.2
  - pooch>=1.8.2
  - psutil>=7
  - pyarrow>=17
  - pygam>=0.12
  - python-calamine>=0.4
  - pyyaml>=6
  - requests>=2.33
  - scikit-learn>=1.6
  - scikit-posthocs>=0.11
  - scipy>=1.15,<1.17
  - scrapbook>=0.5
  - six>=1.16
  - seaborn-base>=0.13
  - statsmodels>=0.14.4
  - threadpoolctl>=3.5
  - tqdm>=4.66
  # Reading the notebooks, sweeping on a cluster, and `make test PY=python`
  - jupyterlab>=4.2
  - distributed>=2024.8
  - nbval>=0.11
  - numpy<2.5  # 2.5 draws other binomials from a seed, so nbval would fail on notebook 09
  - openpyxl>=3.1
  - pytest
  - pytest-xdist
  # alnb itself, which Binder would not otherwise install, and scikit-activeml
  - pip
  - pip:
      - -e .[skactiveml]
