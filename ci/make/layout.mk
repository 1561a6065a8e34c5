# SPDX-License-Identifier: GPL-2.0-only
# Proofs and upkeep of the layout stage.

.PHONY: layout-agreement layout-expect

VMLINUX ?= $(OUT)/x86_64/vmlinux

layout-agreement: $(B)/perfvet ## compare every struct of a vmlinux with pahole, after "check": VMLINUX=
	@$(B)/perfvet show --cross-check $(call quote,$(VMLINUX))

layout-expect: $(B)/perfvet ## rewrite the expectations in tests/data/layout/cases
	@PERFVET=$(B)/perfvet tests/lib/layout-case --update tests/data/layout/cases/*.c
