name: Environments

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { route: installed, python: "3.11" }
          - { route: oldest, python: "3.13" }
          - { route: floors, python: "3.11" }
          - { route: beside, python: "3.11" }
          - { route: wheels, python: "3.11" }
          - { route: lock, python: "3.13" }
          - { route: lock, python: "3.15" }
          - { route: newest, python: "3.13" }
          - { route: conda, python: "3.11" }
          - { route: binder, python: "3.11" }
          - { route: dockerfile, python: "3.11" }
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - if: matrix.route == 'conda' || matrix.route == 'binder'
        uses: mamba-org/setup-micromamba@v3
      - run: .ci/environment ${{ matrix.route }}

  windows:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: python -m venv .venv
      - run: .venv\Scripts\pip install -r requirements.txt -r tests/requirements.txt -e ".[dev,test]"
      - run: .venv\Scripts\pytest --nbval-lax
      - run: .venv\Scripts\python tools\environment\check_install.py 00

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: brew install libomp
      - run: make test
      - run: .venv/bin/python tools/environment/check_install.py 00
      - name: Lesson 18 with PyTorch, whose macOS wheel is a CPU build
        run: .venv/bin/pip install torch && .venv/bin/pytest --nbval-lax notebooks/18_*.ipynb
