# SPDX-License-Identifier: GPL-2.0-only
# Tests, fuzzers and benchmarks. tests/run runs a suite and counts its results.

.PHONY: test test-quick test-unit test-cmd test-sanitize test-kernel test-fuzz test-full test-rule bench

SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all \
	-fno-omit-frame-pointer -DPERFVET_SANITIZE
FUZZ_RUNS ?= $(if $(filter test-fuzz test-full,$(MAKECMDGOALS)),20000,4000)

UNIT_TESTS := $(patsubst tests/unit/%.c,%,$(wildcard tests/unit/test_*.c))
# Any other C file there is linked into each unit test.
UNIT_SUPPORT := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))
FUZZERS := $(patsubst tests/fuzz/%.c,$(B)/fuzz/tests/%,$(wildcard tests/fuzz/fuzz_*.c))
# "cold" builds two kernels, so it runs only when it is named.
BENCH ?= $(filter-out cold,$(basename $(notdir $(wildcard tests/bench/*.sh))))

# Nothing refers to a rule's file: it registers itself.
whole = -Wl,--whole-archive $(1) -Wl,--no-whole-archive

define unit_tests
$(1)/tests/%: $(1)/obj/tests/unit/%.o $$(UNIT_SUPPORT:%.c=$(1)/obj/%.o) $(1)/libperfvet.a
	@mkdir -p $$(@D)
	@$(2) $$(LDFLAGS) -o $$@ $$(call whole,$$^) $$(LDLIBS) -lcmocka
endef

$(eval $(call unit_tests,$(B),$$(HOSTCC) $$(CFLAGS)))
$(eval $(call variant,$(B)/sanitize,$$(HOSTCC) $$(SANITIZE)))
$(eval $(call unit_tests,$(B)/sanitize,$$(HOSTCC) $$(SANITIZE)))
$(eval $(call variant,$(B)/fuzz,clang $$(SANITIZE) -fsanitize=fuzzer-no-link))

$(B)/fuzz/tests/%: $(B)/fuzz/obj/tests/fuzz/%.o $(B)/fuzz/libperfvet.a
	@mkdir -p $(@D)
	@clang $(SANITIZE) -fsanitize=fuzzer -o $@ $(call whole,$^) $(LDLIBS)

PLAIN_PROGRAMS := $(B)/perfvet $(UNIT_TESTS:%=$(B)/tests/%)
SANITIZED_PROGRAMS := $(B)/sanitize/perfvet $(UNIT_TESTS:%=$(B)/sanitize/tests/%)
RUN_SUITES = FUZZ_RUNS=$(FUZZ_RUNS) tests/run $(B)

# The command tests run once, on the sanitized program; the kernel tests use the plain one.
test: lint $(PLAIN_PROGRAMS) $(SANITIZED_PROGRAMS) $(FUZZERS) | $(SETUP) ## linters and all tests but the slow proofs
	@$(RUN_SUITES) unit sanitize fuzz kernel

test-quick: $(PLAIN_PROGRAMS) ## unit and command tests, which need no kernel
	@$(RUN_SUITES) unit cmd

test-rule: $(B)/perfvet ## the test file of one PMU rule, or of all: RULE=
	@PERFVET=$(abspath $<) tests/rule-test $(RULE)

test-sanitize: $(SANITIZED_PROGRAMS) ## the same under ASan and UBSan
	@$(RUN_SUITES) sanitize

test-fuzz: $(FUZZERS) ## a seeded run of each fuzzer: FUZZ_RUNS=
	@$(RUN_SUITES) fuzz

test-kernel: $(B)/perfvet | $(SETUP) ## the tests on Debian's kernel sources
	@$(RUN_SUITES) kernel

test-full: $(B)/perfvet $(FUZZERS) | $(SETUP) ## the slow proofs that "test" leaves out
	@$(RUN_SUITES) fuzz full

bench: $(B)/perfvet ## speed, as ratios to the peers in the same run: BENCH=
	@status=0; for name in $(BENCH); do \
		PERFVET=$(abspath $<) tests/bench/$$name.sh || status=1; \
	done; exit $$status
