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
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust, with the targets that the replay is checked on
        run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt \
            --target aarch64-unknown-linux-gnu,wasm32-unknown-unknown
          rustup default 1.95
          sudo apt-get update -qq
          sudo apt-get install -y -qq qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
      - run: .ci/run
