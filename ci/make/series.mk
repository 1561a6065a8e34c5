# SPDX-License-Identifier: GPL-2.0-only
# Editing a bundled kernel series as a git branch; see docs/kernel-series.md.

.PHONY: series-branch series-export

PATCHES ?= kernel-patches/$(if $(filter latest,$(KERNEL)),mainline,6.12)
# Not under build/: "make clean" must not take unexported work with it.
REPO ?= linux-series

series-branch: $(B)/perfvet ## put a series on a git branch for editing: PATCHES= REPO= KERNEL=
	@tree=$$($(B)/perfvet cache source $(call quote,$(or $(KERNEL),6.12))) && \
		ci/series branch $(call quote,$(PATCHES)) $(call quote,$(REPO)) "$$tree"

series-export: ## write that branch back as patches: PATCHES= REPO= KERNEL=
	@ci/series export $(call quote,$(PATCHES)) $(call quote,$(REPO))
