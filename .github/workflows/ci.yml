name: CI

on:
  push:
    # For a tag, the release calls this workflow.
    branches: ["**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: 0
  CARGO_PROFILE_DEV_DEBUG: false
  # The program that the tests build.
  TESTED_PROGRAM: target/debug/torus-life

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
      - run: .ci/run
        env:
          # Ubuntu's chromium package is a snap.
          CHROMIUM: google-chrome
      - name: Verify every adapter
        if: ${{ !cancelled() }}
        run: TORUS_LIFE=$TESTED_PROGRAM scripts/verify-adapters

  others:
    name: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: windows-2025
            install: choco install --yes --no-progress ffmpeg
          - runner: macos-15
            install: brew install ffmpeg
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/rust
      - run: ${{ matrix.install }}
      - run: scripts/test
      - name: Verify every adapter
        if: ${{ !cancelled() }}
        run: TORUS_LIFE=$TESTED_PROGRAM scripts/verify-adapters
