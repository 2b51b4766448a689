# conda supplies Python; the packages come from the lock.
name: evaluate-and-explain
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
      - -e .
