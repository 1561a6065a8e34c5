# SPDX-License-Identifier: GPL-2.0-only
# Copy to .github/workflows/perfvet.yml in a kernel repository, and set the repository variables
# PERFVET_REPOSITORY (OWNER/NAME) and PERFVET_REF (a commit). Require the job "report".
name: perfvet

on: pull_request

permissions:
  contents: read

concurrency:
  group: perfvet-${{ github.ref }}
  cancel-in-progress: true

env:
  # Further flags for "perfvet check", such as "--only layout,pmu,sparse".
  PERFVET_FLAGS: ${{ vars.PERFVET_FLAGS }}

defaults:
  run:
    shell: bash

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        target: [x86_64, i386, arm64, s390]
    runs-on: ubuntu-latest
    container: debian:12
    env:
      TARGET: ${{ matrix.target }}
      BASE: ${{ github.event.pull_request.base.sha }}
      PERFVET_CACHE: /var/cache/perfvet
    steps:
      - name: Prepare
        run: apt-get update -q && apt-get install -qy ca-certificates git make zstd
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          path: linux
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.PERFVET_REPOSITORY }}
          ref: ${{ vars.PERFVET_REF }}
          path: perfvet
          persist-credentials: false
      - name: Fetch the base
        env:
          # For a private repository. No later step has the token.
          TOKEN: ${{ github.token }}
          GIT_CONFIG_COUNT: 1
          GIT_CONFIG_KEY_0: credential.helper
          GIT_CONFIG_VALUE_0: '!echo username=x-access-token; echo "password=$TOKEN"; :'
        run: cd linux && ../perfvet/ci/templates/fetch-range "$BASE" HEAD
      - name: Install perfvet
        # setup runs kbuild, so it gets the base and not the pull request.
        run: |
          git -C linux checkout -q "$BASE"
          make -C perfvet -j"$(nproc)" setup install KERNEL="$PWD/linux" TARGETS="$TARGET"
          git -C linux checkout -q -
      - uses: actions/cache@v6
        with:
          # The kernel trees in it are too big to be worth saving.
          path: |
            ${{ env.PERFVET_CACHE }}/store-*/ccache
            ${{ env.PERFVET_CACHE }}/store-*/results
          key: perfvet-${{ matrix.target }}-${{ github.event.pull_request.base.sha }}
          restore-keys: perfvet-${{ matrix.target }}-
      - name: Check
        env:
          SHARD_INDEX: ${{ strategy.job-index }}
          SHARD_COUNT: ${{ strategy.job-total }}
        # The verdict is left to "report". A job that fails would not save its cache.
        run: |
          read -ra flags <<<"$PERFVET_FLAGS"
          shard=$((SHARD_INDEX + 1))
          perfvet check --sandbox --kernel linux --series "$BASE..HEAD" \
            --target "$TARGET" --shard "$shard/$SHARD_COUNT" --out "shards/$shard" "${flags[@]}" ||
            test -s "shards/$shard/result.json"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: perfvet-shard-${{ strategy.job-index }}
          path: |
            shards
            !shards/**/vmlinux
            !shards/**/image

  report:
    needs: check
    # A skipped job counts as passed, so this one runs whatever became of the shards.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Prepare
        run: apt-get update -q && apt-get install -qy ca-certificates git make
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.PERFVET_REPOSITORY }}
          ref: ${{ vars.PERFVET_REF }}
          path: perfvet
          persist-credentials: false
      - name: Build perfvet
        run: |
          sed 's/#.*//' perfvet/ci/packages/build.list | xargs apt-get install -qy
          make -C perfvet -j"$(nproc)"
      - uses: actions/download-artifact@v8
        with:
          pattern: perfvet-shard-*
          merge-multiple: true
          path: shards
      - name: Merge
        run: perfvet/build/perfvet report --out review shards/*/result.json
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: perfvet-review
          path: review
