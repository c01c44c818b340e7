name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    # Debian as root, where .ci/run can install Chromium and nginx. The option lets a test make
    # the network namespace that Ray runs in.
    container:
      image: python:3.11-bookworm
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run
