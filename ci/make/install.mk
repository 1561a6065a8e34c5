# SPDX-License-Identifier: GPL-2.0-only
# Installation and packaging; see docs/install.md.

.PHONY: install uninstall deb docs

PREFIX ?= /usr/local

$(B)/perfvet.1: $(B)/perfvet ci/install/manpage ci/install/perfvet.1.in
	@echo '  MAN     $@'
	@ci/install/manpage $< >$@

install: $(B)/perfvet $(B)/perfvet.1 ## install perfvet and its data: PREFIX= DESTDIR=
	@ci/install/files install $(call quote,$(DESTDIR)$(PREFIX)) $(B)

uninstall: ## remove what "install" put there: PREFIX= DESTDIR=
	@ci/install/files uninstall $(call quote,$(DESTDIR)$(PREFIX))

deb: $(B)/perfvet $(B)/perfvet.1 ## make build/perfvet_VERSION_ARCH.deb: DEB_MAINTAINER=
	@ci/install/deb $(B) $(VERSION)

docs: $(B)/perfvet ## write docs/rules.md and cocci/pmu/event_init.cocci from the rules
	@$< explain --markdown >$(B)/rules.md && mv $(B)/rules.md docs/rules.md
	@ci/gather-rules >cocci/pmu/event_init.cocci
