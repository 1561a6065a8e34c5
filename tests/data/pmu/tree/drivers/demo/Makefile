# SPDX-License-Identifier: GPL-2.0-only
obj-$(CONFIG_DEMO_MODULE) += clean.o composite.o \
	fixable.o lifetime.o revoked.o unregister.o
composite-$(CONFIG_PERF_EVENTS) += modular.o
obj-$(CONFIG_DEMO_BUILT_IN) += built_in.o
