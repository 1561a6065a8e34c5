# SPDX-License-Identifier: GPL-2.0-only
# The linters. FILES= narrows "format" and "tidy" to some C files.

.PHONY: lint lint-layers lint-format lint-shell lint-python format tidy

# tests/data and the rules' test files hold inputs, many of them wrong on purpose.
OWN_FILES := $(shell find .ci ci checks cocci tests -type f -not -path 'tests/data/*' \
	-not -path 'cocci/*.c' 2>/dev/null)
FILES ?= $(filter %.c %.h,$(OWN_FILES))
SHELL_FILES = $(sort $(filter %.sh %.bash %.bats,$(OWN_FILES)) \
	$(shell grep -lIE '^\#!.*\b(ba)?sh$$' $(OWN_FILES)))
PYTHON_FILES := $(filter-out tests/%,$(filter %.py,$(OWN_FILES)))

# Paths a function. The default, 225000, takes a quarter of CI's time.
ANALYZER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=20000

lint: lint-layers lint-format lint-shell lint-python tidy ## clang-format, clang-tidy, shellcheck, mypy and the layers

format: ## reformat the C sources
	@clang-format -i $(FILES)

lint-layers:
	@echo '  LAYERS  checks'
	@ci/lint-layers checks

lint-format: | $(AFTER_SETUP)
	@echo '  FORMAT  checks tests'
	@clang-format --dry-run --Werror $(FILES)

lint-shell: | $(AFTER_SETUP)
	@echo '  SHELL   ci tests'
	@shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_FILES)

lint-python: | $(AFTER_SETUP)
	@$(if $(PYTHON_FILES),mypy --strict --cache-dir $(B)/mypy $(PYTHON_FILES),:)

# The mock is kernel code, which has its headers only in a prepared tree.
tidy: $(patsubst %.c,$(B)/tidy/%.ok,$(filter-out checks/guest/module/%,$(filter %.c,$(FILES))))

$(B)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(OWN_FILES)) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@echo '  TIDY    $<'
	@clang-tidy --quiet $< -- $(LANGUAGE) $(ANALYZER_BUDGET) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
