name: Build the wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  page:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: ./build.sh site
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: python/wirelab/built

  wheel:
    needs: page
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v5
        with:
          name: page
          path: python/wirelab/built
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out target/wheels
          manylinux: "2_28"
      - name: Train with it, outside the checkout
        shell: bash
        run: |
          pip install target/wheels/*.whl
          cd "$RUNNER_TEMP"
          wirelab run rule/maze --out maze
          python -c "import wirelab; wirelab.Lab(wirelab.load('maze'))"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: target/wheels/*.whl
