# Runs the lints, and the README's test command. The runner lacks the third-party data, so the suites that need it say
# that they skip. `.ci/run` runs everything on a machine that has it.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  ORT_DISABLE_TELEMETRY: "1"
  CARGO_INCREMENTAL: "0"

jobs:
  check:
    name: ${{ matrix.task }}
    strategy:
      fail-fast: false
      matrix:
        # With --all, a linter that is missing fails rather than being skipped.
        task: [lint --all, test]
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - name: Make room on the disk
        run: sudo rm -rf /usr/share/{dotnet,swift} /usr/local/{.ghcup,lib/android} /opt/hostedtoolcache/CodeQL
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - uses: gradle/actions/setup-gradle@v4
        with:
          gradle-version: "9.3.1"
      # The version that wrote the record of the Swift API, and whose formatter the sources follow.
      - uses: swift-actions/setup-swift@v2
        with:
          swift-version: "6.0.3"
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - name: Install Rust's linters, the decoders, Mesa and GStreamer
        run: |
          rustup update stable
          rustup component add clippy rustfmt
          rustup target add wasm32-unknown-unknown
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends \
            ffmpeg libheif-examples libheif-plugin-{aomdec,aomenc,libde265,x265} \
            fonts-dejavu-core fonts-liberation2 libegl1 libgles2 libgl1-mesa-dri \
            pkg-config libunwind-dev libgstreamer-plugins-base1.0-dev xvfb \
            gstreamer1.0-{tools,x,libav} gstreamer1.0-plugins-{base,good,ugly}
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The environments are not activated, so that their libraries and other programs stay off the PATH.
      - name: Install the Python environment and actionlint
        run: |
          micromamba create -q -y -p "$RUNNER_TEMP/python" -f conformance/environment.yml
          micromamba create -q -y -p "$RUNNER_TEMP/actionlint" -c conda-forge actionlint
          sudo ln -s "$RUNNER_TEMP/actionlint/bin/actionlint" /usr/local/bin/
          echo "PYTHON=$RUNNER_TEMP/python/bin/python" >>"$GITHUB_ENV"
      - run: cargo xtask ${{ matrix.task }}
