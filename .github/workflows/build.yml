name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on systems as new as its builder, so the builder is an old one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      NBGUI_INSTALL_SYSTEM_PACKAGES: "yes"
    steps:
      - name: Keep line endings as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: tools/constraints.txt
      - name: Test, lint and build
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Test and build
        if: runner.os != 'Linux'
        run: |
          tools/test
          tools/build-executable
      - uses: actions/upload-artifact@v6
        with:
          name: nbgui-${{ runner.os }}
          path: dist/nbgui-*
          compression-level: 0
          if-no-files-found: error
