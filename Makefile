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

SOURCES := $(filter-out checks/boot/guest/%,$(wildcard checks/*/*.c checks/*/*/*.c))
LIBRARY_SOURCES := $(filter-out checks/cli/main.c,$(SOURCES))

# Whatever else is asked for waits for "setup", also under -j.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all setup check clean help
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

-include $$(wildcard $(1)/obj/*/*/*.d $(1)/obj/*/*/*/*.d)
endef

$(eval $(call variant,$(B),$$(HOSTCC) $$(CFLAGS)))

# One word for the shell, whatever it holds.
quote = '$(subst ','\'',$(1))'
comma := ,
TARGET_LIST = $(subst $(comma), ,$(TARGETS))

setup: ## install what the other targets named with it need (TARGETS= adds cross compilers)
	@ci/setup $(foreach goal,$(filter-out setup,$(MAKECMDGOALS)),--for $(goal)) \
		$(foreach target,$(TARGET_LIST),--target $(call quote,$(target)))

OUT ?= $(B)/check
# A value that names one existing path is one series, even with spaces in it.
SERIES_FLAGS = $(if $(SERIES),$(if $(shell test -e $(call quote,$(SERIES)) && echo y), \
	--series $(call quote,$(SERIES)),$(foreach one,$(SERIES),--series $(call quote,$(one)))))

check: $(B)/perfvet | $(AFTER_SETUP) ## review a series: KERNEL= SERIES= TARGETS= ONLY= OUT= CHECK_FLAGS=
	+@$(B)/perfvet check $(if $(KERNEL),--kernel $(call quote,$(KERNEL))) $(SERIES_FLAGS) \
		$(foreach target,$(TARGET_LIST),--target $(call quote,$(target))) \
		$(if $(ONLY),--only $(call quote,$(ONLY))) $(if $(OUT),--out $(call quote,$(OUT))) \
		$(CHECK_FLAGS)

clean: ## remove build/ ("perfvet cache clean" empties the cache)
	rm -rf $(B)

help: ## list the targets
	@sed -n 's/^\([a-z][a-z-]*\):.* ## /\1\t/p' Makefile ci/make/*.mk | \
		awk -F '\t' '{ printf "  %-14s %s\n", $$1, $$2 }'

include $(wildcard ci/make/*.mk)
