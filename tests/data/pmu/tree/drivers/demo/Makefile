# SPDX-License-Identifier: GPL-2.0-only
obj-$(CONFIG_DEMO_MODULE) += clean.o fixable.o
obj-$(CONFIG_DEMO_BUILT_IN) += built_in.o
