# SPDX-License-Identifier: GPL-2.0-only
# perfvet reads this after the kernel's scripts/Makefile.build, to learn which of
# the files in perfvet-wanted the config builds, and with which commands. Instead
# of an object it writes SOURCE.recipe: words that end in NUL, in sections that
# end in "@@". The shell splits them, as it would for the compiler.

perfvet-self := $(lastword $(MAKEFILE_LIST))
perfvet-wanted := $(file <perfvet-wanted)
# The only common case of sources that another folder's Makefile builds.
perfvet-folders := $(perfvet-wanted) $(if $(filter virt/%,$(perfvet-wanted)),arch/$(SRCARCH)/kvm/)

perfvet-root := $(abspath .)
perfvet-stem = $(patsubst $(perfvet-root)/%.o,%,$(abspath $(1)))
perfvet-listed := $(sort $(filter %.o,$(real-obj-y) $(real-obj-m) $(lib-y) $(extra-y) \
	$(always-y) $(filter-out $(multi-obj-m),$(targets))))
perfvet-objects = $(foreach o,$(perfvet-listed), \
	$(if $(filter $(call perfvet-stem,$o).$(1),$(perfvet-wanted)), \
	$(if $(wildcard $(srctree)/$(call perfvet-stem,$o).$(2)),,$o)))
perfvet-c := $(call perfvet-objects,c,S)
perfvet-asm := $(call perfvet-objects,S,c)
perfvet-subdirs := $(foreach d,$(subdir-ym),$(if $(filter $d/%,$(perfvet-folders)),$d))

# The name of the module, and its objects.
perfvet-module = $(if $(part-of-module),$(firstword $(modname-multi) $(basetarget)) \
	$(foreach m,$(modname-multi), \
	$(addprefix $(obj)/,$(call real-search,$m.o,.o,-objs -y -m))) $@)
perfvet-write = @mkdir -p $(@D) && printf '%s\0' $(CC) @@ $(2) @@ $(CHECKFLAGS) @@ \
	$(perfvet-module) @@ $(3) @@ @@ @@ >$(@:.o=.$(1)).recipe

perfvet-makefiles := $(patsubst %,%.recipe,$(filter $(obj)/Makefile% $(obj)/Kbuild% $(obj)/%.mk,$(perfvet-wanted)))
# Not only *.o: make stops at a misspelt name too.
perfvet-linked = $(filter-out %/ %/built-in.a %/modules.order,$(real-obj-y) $(real-obj-m) $(lib-y))
perfvet-lacking = $(foreach x,$(1),$(if $(wildcard $(addprefix $(srctree)/$(x:.o=),$(2))),,$x))

.PHONY: perfvet-survey perfvet-source $(addprefix perfvet-in-,$(perfvet-subdirs)) $(perfvet-makefiles)
perfvet-survey: $(perfvet-c) $(perfvet-asm) $(addprefix perfvet-in-,$(perfvet-subdirs)) \
		$(perfvet-makefiles)
	@:

# For a Makefile: what it builds, and what of that cannot be built. An object may
# have a generated source, so make is asked about each that has no plain one.
$(perfvet-makefiles):
	@mkdir -p $(@D) && { printf '%s\0' $(CC) @@ @@ @@ @@ @@ $(perfvet-linked) $(subdir-ym) \
		$(ccflags-y) $(subdir-ccflags-y) @@ \
		$(addsuffix /,$(call perfvet-lacking,$(subdir-ym),/Kbuild /Makefile)); \
	for o in $(call perfvet-lacking,$(perfvet-linked),.c .S .rs); do \
		$(MAKE) -n -f $(srctree)/scripts/Makefile.build obj=$(obj) $$o 2>&1 | \
			grep -q 'No rule to make target' && printf '%s\0' $$o; \
	done; printf '@@\0'; } >$@

# These are kbuild's own targets, so their variables apply, and the headers that
# they wait for get generated. "perfvet-source" stands for the file in $<.
$(perfvet-c): $(obj)/%.o: perfvet-source
	$(call perfvet-write,c,$(c_flags),$(cmd_checkdoc))

$(perfvet-asm): $(obj)/%.o: perfvet-source
	$(call perfvet-write,S,$(a_flags))

$(addprefix perfvet-in-,$(perfvet-subdirs)): perfvet-in-%:
	@$(MAKE) -f $(srctree)/scripts/Makefile.build -f $(perfvet-self) obj=$* \
		need-builtin=$(if $(filter $*/built-in.a,$(subdir-builtin)),1) \
		need-modorder=$(if $(filter $*/modules.order,$(subdir-modorder)),1) perfvet-survey
