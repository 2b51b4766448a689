name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    env:
      COURSE_DATA: ${{ github.workspace }}/../rentals
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          # The last one is the default. The route `oldest` needs the other.
          python-version: |
            3.13
            3.11
          cache: pip
      - run: make setup && .venv/bin/course data
      - run: .ci/run
