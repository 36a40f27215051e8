name: Release

# A run by hand builds everything, and releases nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          # These images have glibc 2.28, and Gradescope's default box has 2.35.
          - { os: ubuntu-24.04, name: linux-x86_64, container: "quay.io/pypa/manylinux_2_28_x86_64" }
          - { os: ubuntu-24.04-arm, name: linux-aarch64, container: "quay.io/pypa/manylinux_2_28_aarch64" }
          - { os: macos-26, name: macos-arm64 }
          - { os: macos-26-intel, name: macos-x86_64 }
          - { os: windows-2025, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      # Or else the C++ libraries would ask for the runner's own macOS.
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v6
      - name: Hold the tag to the version
        if: github.ref_type == 'tag'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Give the container rustup and Python
        if: matrix.container
        run: |
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp313-cp313/bin >>"$GITHUB_PATH"
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - run: scripts/wheel ${{ matrix.container && '--compatibility manylinux_2_28' || '' }}
      - name: Install it and start it
        run: |
          python3 -m venv "$RUNNER_TEMP/fresh"
          bin=$RUNNER_TEMP/fresh/${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}
          "$bin/python" -m pip install --no-index target/wheels/*.whl
          "$bin/shadergym" list
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.name }}
          path: target/wheels/*.whl
          if-no-files-found: error

  # Artifacts lose their executable bits, so only wheels travel between jobs, and the archives are made last.
  release:
    needs: wheel
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          pattern: wheel-*
          merge-multiple: true
          path: dist
      - run: scripts/archives dist
      - name: Use the Linux archive on Gradescope's system
        run: >-
          docker run --rm -v "$PWD:/source:ro" ubuntu:22.04 bash -c
          'tar -xzf /source/dist/*linux*x86_64.tar.gz -C /opt --strip-components 1 &&
          /source/scripts/needs run && /source/scripts/check-program /opt/shadergym'
      - name: Attach everything to the tag's release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
