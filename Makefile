# SPDX-License-Identifier: GPL-2.0-only
# "make help" lists the targets: a "## text" after one describes it.

VERSION := $(shell sed -n 's/^\#define PERFVET_VERSION "\(.*\)"/\1/p' checks/base/version.h)

# CC belongs to the kernel under test, as in kbuild. HOSTCC builds perfvet.
HOSTCC ?= gcc
CFLAGS ?= -O2 -g
B := build

LANGUAGE := -std=c11 -D_GNU_SOURCE -Ichecks
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wundef -Wvla -Wwrite-strings
LDLIBS := -Wl,--as-needed -ldw -lelf -lbpf -ljansson -lnettle -lz -pthread

SOURCES := $(filter-out checks/guest/%,$(sort $(shell find checks -name '*.c')))
LIBRARY_SOURCES := $(filter-out checks/cli/main.c,$(SOURCES))

# Whatever else is asked for waits for "setup", also under -j: perfvet itself for the packages,
# and what runs it on a kernel for the tools that "perfvet setup" adds.
SETUP := $(filter setup,$(MAKECMDGOALS))
AFTER_SETUP := $(if $(SETUP),setup-packages)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all setup setup-packages check clean help
MAKEFLAGS += --no-print-directory

all: $(B)/perfvet ## build build/perfvet

# One build of the sources: $(call variant,FOLDER,COMPILER AND FLAGS)
define variant
$(1)/obj/%.o: %.c Makefile | $$(AFTER_SETUP)
	@mkdir -p $$(@D)
	@echo '  CC      $$@'
	@$(2) $$(LANGUAGE) $$(WARNINGS) $$(CPPFLAGS) -MMD -MP -c -o $$@ $$<

# Appending keeps objects of the same name from different folders.
$(1)/libperfvet.a: $$(LIBRARY_SOURCES:%.c=$(1)/obj/%.o)
	@rm -f $$@ && $$(AR) qcs $$@ $$^

$(1)/perfvet: $$(SOURCES:%.c=$(1)/obj/%.o)
	@echo '  LD      $$@'
	@$(2) $$(LDFLAGS) -o $$@ $$^ $$(LDLIBS)

-include $$(shell find $(1)/obj -name '*.d' 2>/dev/null)
endef

$(eval $(call variant,$(B),$$(HOSTCC) $$(CFLAGS)))

# One word for the shell, whatever it holds.
quote = '$(subst ','\'',$(1))'
comma := ,
TARGET_LIST = $(subst $(comma), ,$(TARGETS))
KERNEL_FLAG = $(if $(KERNEL),--kernel $(call quote,$(KERNEL)))
TARGET_FLAGS = $(foreach target,$(TARGET_LIST),--target $(call quote,$(target)))

setup-packages:
	@ci/setup $(foreach goal,$(filter-out setup,$(MAKECMDGOALS)),--for $(goal)) \
		$(KERNEL_FLAG) $(TARGET_FLAGS)

# The packages are all that the default kernel needs with gcc. The tests also use the latest.
SETUP_KERNEL := $(KERNEL)$(LLVM)$(findstring clang,$(CC))
SETUP_TESTS := $(filter test test-kernel test-full,$(MAKECMDGOALS))

setup: setup-packages $(if $(SETUP_KERNEL)$(SETUP_TESTS),$(B)/perfvet) ## install what the other targets named with it need: KERNEL= TARGETS=
ifneq ($(SETUP_KERNEL),)
	+@$(B)/perfvet setup $(KERNEL_FLAG) $(TARGET_FLAGS)
endif
ifneq ($(SETUP_TESTS),)
	+@$(B)/perfvet setup --kernel latest
endif

OUT ?= $(B)/check
# $(call path_flags,FLAG,VALUE): a value that names one existing path is one, even with spaces in it.
path_flags = $(if $(2),$(if $(shell test -e $(call quote,$(2)) && echo y), \
	$(1) $(call quote,$(2)),$(foreach one,$(2),$(1) $(call quote,$(one)))))
SERIES_FLAGS = $(call path_flags,--series,$(SERIES))

check: $(B)/perfvet | $(SETUP) ## review a series: KERNEL= SERIES= TARGETS= ONLY= SKIP= COCCI= OUT= CHECK_FLAGS=
	+@$(B)/perfvet check $(KERNEL_FLAG) $(SERIES_FLAGS) $(TARGET_FLAGS) \
		$(if $(ONLY),--only $(call quote,$(ONLY))) $(if $(SKIP),--skip $(call quote,$(SKIP))) \
		$(if $(OUT),--out $(call quote,$(OUT))) $(call path_flags,--cocci,$(COCCI)) \
		$(CHECK_FLAGS)

clean: ## remove build/ ("perfvet cache clean" empties the cache)
	rm -rf $(B)

help: ## list the targets
	@sed -n 's/^\([a-z][a-z-]*\):.* ## /\1\t/p' Makefile ci/make/*.mk | \
		awk -F '\t' '{ printf "  %-14s %s\n", $$1, $$2 }'

include $(wildcard ci/make/*.mk)
