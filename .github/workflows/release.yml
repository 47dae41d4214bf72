name: Release

on:
  push:
    tags: ["v[0-9]*"]
  # A rehearsal, which builds every file and makes no release.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    uses: ./.github/workflows/ci.yml

  tag:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
      - name: Check the tag against the version and the changelog
        if: github.event_name == 'push'
        run: packaging/notes "$GITHUB_REF_NAME"

  build:
    name: ${{ matrix.parts }} on ${{ matrix.runner }}
    needs: tag
    strategy:
      fail-fast: false
      matrix:
        # Each builds for itself, so that it can run what it has built.
        include:
          - { runner: ubuntu-24.04, parts: archive wheel site }
          - { runner: ubuntu-24.04-arm, parts: archive wheel }
          - { runner: windows-2025, parts: archive wheel }
          - { runner: windows-11-arm, parts: archive wheel }
          - { runner: macos-15-intel, parts: archive wheel }
          - { runner: macos-15, parts: archive wheel }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: scripts/package target/package ${{ matrix.parts }}
      - uses: actions/upload-artifact@v7
        with:
          name: built-on-${{ matrix.runner }}
          path: target/package
          if-no-files-found: error

  assemble:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
      - uses: actions/download-artifact@v8
        with:
          pattern: built-on-*
          merge-multiple: true
          path: target/package
      - run: packaging/installers target/package "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Pack the site
        working-directory: target/package
        run: tar -czf torus-life-site.tar.gz --remove-files site site-licenses.txt
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: target/package
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: [tests, assemble]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
      - uses: actions/download-artifact@v8
        with:
          name: release
          path: target/package
      - name: Attach the files to the tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          packaging/notes "$GITHUB_REF_NAME" >target/notes.md
          gh release create "$GITHUB_REF_NAME" target/package/* --repo "$GITHUB_REPOSITORY" --verify-tag \
            --title "torus-life ${GITHUB_REF_NAME#v}" --notes-file target/notes.md
