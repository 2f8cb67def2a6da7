name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      matrix:
        include:
          - { node: 20, kubernetes: 1.30.3 }
          - { node: 24, kubernetes: 1.34.3 }
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the compatibility tests run an earlier release
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        env:
          KUBERNETES_VERSION: ${{ matrix.kubernetes }}
