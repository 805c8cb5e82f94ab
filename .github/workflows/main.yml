name: Test and publish

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - run: cargo test --locked
      - run: .ci/inlining
        if: runner.os == 'Linux'

  pack:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # A program needs a glibc as new as the one that it was built on, so this is the oldest that should run it.
          - os: ubuntu-latest
            container: ubuntu:22.04
          - os: windows-latest
          - os: macos-latest
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      CARGO_PROFILE_RELEASE_DEBUG: "false"
      # A new installation of Windows lacks Visual C++'s runtime library.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
      - name: Install a C compiler and rustup in the container
        if: matrix.container
        run: |
          .ci/install ca-certificates curl gcc libc6-dev
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup update stable
      - name: Pack the command for a release
        run: |
          cargo install --locked --path . --root package --no-track
          package/bin/finesine --version
          cp README.md LICENSE-* package/bin
          tar -czf "finesine-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C package/bin .
      - uses: actions/upload-artifact@v7
        with:
          name: command-${{ matrix.os }}
          path: finesine-*.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: [test, pack]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: command-*
          merge-multiple: true
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" finesine-*.tar.gz --clobber

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: cargo install mdbook --locked --version '^0.5'
      - run: sudo .ci/install freedoom
      - run: examples/web/build
      - run: CHROMIUM=$(command -v google-chrome) npm test --prefix examples/web
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/site

  # The repository's settings must have GitHub Actions as the source of its Pages.
  publish:
    if: github.ref == 'refs/heads/main'
    needs: [test, site]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
