# Attaches a prebuilt command, with every compiler inside, to the release of a tag such as `v0.1.0`.
# This workflow has never been run.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, since the program needs the C library that it was built with.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Check that the tag is the version, and the runner the target
        run: |
          test "v$(cargo pkgid -p cargo-shader | sed 's/.*[@#]//')" = "$GITHUB_REF_NAME"
          test "$(rustc --print host-tuple)" = "${{ matrix.target }}"
      - run: cargo install --path . --locked --root staged --features glsl,hlsl,optimize,spirv-cross
      - name: Check that it needs no C++ compiler
        env:
          HOST_CXX: "false"
        run: |
          staged/bin/cargo-shader toolchain install
          staged/bin/cargo-shader check templates/ash/shaders --optimize size --emit msl
      - run: |
          cp LICENSE-* staged/bin
          (cd staged/bin && tar -czf "../../cargo-shader-${{ matrix.target }}.tgz" -- *)
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: "*.tgz"

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum -- *.tgz > SHA256SUMS
      # A draft, so that the compilers' licence notices can be added before anyone downloads it.
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --verify-tag -- *.tgz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
