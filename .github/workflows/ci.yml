# The stages of .ci/run that need no lab.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  stage:
    name: ${{ matrix.stage }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        stage: [lint, test, release]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The release stage reads the released commits.
      - name: Install the oldest Rust that we support
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --component clippy,rustfmt
          rustup default "$version"
      - name: Install micromamba, with which the lint stage gets its tools
        if: matrix.stage == 'lint'
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.stage }}
      - run: PATH=$PATH:$RUNNER_TEMP/bin .ci/run ${{ matrix.stage }}
