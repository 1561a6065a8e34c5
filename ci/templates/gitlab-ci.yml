# SPDX-License-Identifier: GPL-2.0-only
# Include this in a kernel project's .gitlab-ci.yml, and set the CI/CD variables PERFVET_URL (a git
# URL) and PERFVET_REF (a commit). PERFVET_FLAGS may hold further flags for "perfvet check".

.perfvet:
  image: debian:12
  stage: test
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    PERFVET_SOURCE: /opt/perfvet
  before_script:
    - apt-get update -q && apt-get install -qy ca-certificates git make
    - git clone --quiet "$PERFVET_URL" "$PERFVET_SOURCE"
    - git -C "$PERFVET_SOURCE" checkout --quiet "$PERFVET_REF"

perfvet-check:
  extends: .perfvet
  parallel:
    matrix:
      - TARGET: [x86_64, i386, arm64, s390]
  variables:
    # fetch-range gets the rest.
    GIT_DEPTH: "1"
    # GitLab caches nothing outside the project's folder.
    PERFVET_CACHE: $CI_PROJECT_DIR/.perfvet/cache
  cache:
    key: perfvet-$TARGET
    # The kernel trees in it are too big to be worth saving.
    paths: [.perfvet/cache/store-*/ccache/, .perfvet/cache/store-*/results/]
    when: always
  script:
    - |
      if [ -n "$(git ls-files .perfvet)" ]; then
        echo "The branch has files in .perfvet, where results and the cache are kept." >&2
        exit 2
      fi
    - |
      base=$CI_MERGE_REQUEST_DIFF_BASE_SHA tip=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}
      "$PERFVET_SOURCE/ci/templates/fetch-range" "$base" "$tip"
    # setup runs kbuild, so it gets the base and not the merge request.
    - |
      git checkout -q "$base"
      make -C "$PERFVET_SOURCE" -j"$(nproc)" setup install KERNEL="$PWD" TARGETS="$TARGET"
      git checkout -q -
    # The verdict is left to perfvet-report.
    - |
      out=.perfvet/shards/$CI_NODE_INDEX
      perfvet check --sandbox --kernel . --target "$TARGET" --series "$base..$tip" \
        --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "$out" ${PERFVET_FLAGS:-} ||
        test -s "$out/result.json"
  artifacts:
    paths: [.perfvet/shards]
    exclude: [.perfvet/shards/**/vmlinux, .perfvet/shards/**/image]
    expire_in: 1 week

perfvet-report:
  extends: .perfvet
  needs: [perfvet-check]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  variables:
    GIT_STRATEGY: empty
  script:
    - make -C "$PERFVET_SOURCE" -j"$(nproc)" setup install
    - perfvet report --out review .perfvet/shards/*/result.json
  artifacts:
    when: always
    expose_as: perfvet review
    paths: [review/]
    reports:
      junit: review/junit.xml
