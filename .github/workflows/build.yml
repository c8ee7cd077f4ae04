name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle runs on systems as new as its builder, so it is built in an old one.
          - { os: ubuntu-latest, container: "python:3.11-bookworm" }
          - { os: windows-latest, python: "3.12" }
          - { os: macos-latest, python: "3.12" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      NBGUI_INSTALL_SYSTEM_PACKAGES: "yes"
    steps:
      - name: Keep line endings as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -Fx "__version__ = \"${GITHUB_REF_NAME#v}\"" nbgui/__init__.py
      - uses: actions/setup-python@v6
        if: matrix.python
        with:
          python-version: ${{ matrix.python }}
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
      - name: Make the installer, and try it
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          "/c/Program Files (x86)/NSIS/makensis.exe" -V2 -WX -INPUTCHARSET UTF8 'tools\packaging\windows\installer.nsi'
          .venv/Scripts/python tools/packaging/try_installer.py
      - uses: actions/upload-artifact@v6
        with:
          name: nbgui-${{ runner.os }}
          path: dist/nbgui-*
          compression-level: 0
          if-no-files-found: error
      - uses: actions/upload-artifact@v6
        if: runner.os == 'Windows' && !cancelled()
        with:
          name: windows-screenshots
          path: build/windows-screenshots
          if-no-files-found: ignore

  release:
    # A system whose build failed has no download, and the others are still released.
    if: github.ref_type == 'tag' && !cancelled()
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v6
        with:
          pattern: nbgui-*
          path: downloads
          merge-multiple: true
      - name: Attach the downloads to the tag's release
        run: |
          ls downloads/*
          gh release view "$GITHUB_REF_NAME" >/dev/null ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" downloads/* --clobber
