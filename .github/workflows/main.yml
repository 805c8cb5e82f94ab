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
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --locked
      - run: .ci/inlining
        if: runner.os == 'Linux'
      - name: Pack the command for a release
        if: github.ref_type == 'tag'
        run: |
          CARGO_PROFILE_RELEASE_DEBUG=false cargo install --locked --path . --root package --no-track
          cp README.md LICENSE-* package/bin
          tar -czf "finesine-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C package/bin .
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: command-${{ matrix.os }}
          path: finesine-*.tar.gz

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: command-*
          merge-multiple: true
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" finesine-*.tar.gz --clobber

  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: cargo install mdbook --locked --version '^0.5'
      - run: sudo .ci/install freedoom
      - run: examples/web/build
      - run: CHROMIUM=$(command -v google-chrome) npm test --prefix examples/web
      - uses: actions/upload-pages-artifact@v3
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
        uses: actions/deploy-pages@v4
