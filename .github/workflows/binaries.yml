name: Binaries

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: linux-x64 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64 }
          - { runner: macos-15-intel, platform: macos-x64 }
          - { runner: macos-15, platform: macos-arm64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - uses: actions/setup-go@v5
        with: { go-version: stable, cache: false }
      - uses: astral-sh/setup-uv@v6
        with: { enable-cache: false }
      - name: Install Deno and the JavaScript package managers
        run: xargs npm install -g < .ci/npm_tools.txt
      - name: Install shells and tools
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux zsh fish git-lfs lsof
      - name: Install shells and tools
        if: runner.os == 'macOS'
        run: brew install tmux fish git-lfs
      - run: deno task compile
      - name: Run the lifecycle tests against the binary
        env:
          WT_BIN: dist/wt-standalone
        run: RUSTUP_HOME="$(rustup show home)" deno task test:lifecycle
      - name: Archive the binary
        run: |
          cp dist/wt-standalone wt
          tar -czf "wt-${{ matrix.platform }}.tar.gz" wt LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: wt-${{ matrix.platform }}
          path: wt-${{ matrix.platform }}.tar.gz
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: binary
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version package.json)"
      - uses: actions/download-artifact@v4
        with: { path: release, merge-multiple: true }
      - run: npm pack --pack-destination release
      - name: Attach the binaries and the npm package
        working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum wt-* > SHA256SUMS
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
          gh release upload "$GITHUB_REF_NAME" --clobber wt-* SHA256SUMS
