# SPDX-License-Identifier: GPL-2.0-only
# Include this in a kernel project's .gitlab-ci.yml, and set the CI/CD variables PERFVET_URL (a git
# URL) and PERFVET_REF (a commit). PERFVET_FLAGS may hold further flags for "perfvet check".
# The sandbox needs a runner that allows user namespaces.

.perfvet:
  image: debian:12
  stage: test
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - apt-get update -q && apt-get install -qy ca-certificates git make
    - git clone --quiet "$PERFVET_URL" /opt/perfvet
    - git -C /opt/perfvet checkout --quiet "$PERFVET_REF"
    - make -C /opt/perfvet -j"$(nproc)" setup install TARGETS="${TARGET:-}"

perfvet-check:
  extends: .perfvet
  parallel:
    matrix:
      - TARGET: [x86_64, i386, arm64, s390]
  variables:
    # More than the longest series.
    GIT_DEPTH: "200"
    # GitLab caches nothing outside the project's folder.
    PERFVET_CACHE: $CI_PROJECT_DIR/.perfvet/cache
  cache:
    key: perfvet-$TARGET
    # The kernel trees in it are too big to be worth saving.
    paths: [.perfvet/cache/ccache, .perfvet/cache/store-*/results/]
    when: always
  script:
    - |
      if [ -n "$(git ls-files .perfvet)" ]; then
        echo "The branch has files in .perfvet, where results and the cache are kept." >&2
        exit 2
      fi
    # The verdict is left to perfvet-report.
    - |
      out=.perfvet/shards/$CI_NODE_INDEX
      perfvet check --sandbox --kernel . --target "$TARGET" \
        --series "$CI_MERGE_REQUEST_DIFF_BASE_SHA..${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}" \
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
    - perfvet report --out review .perfvet/shards/*/result.json
  artifacts:
    when: always
    expose_as: perfvet review
    paths: [review/]
    reports:
      junit: review/junit.xml
