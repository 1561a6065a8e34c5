# Just enough of kbuild for perfvet to configure, prepare and ask for compiler commands.
VERSION = 6
PATCHLEVEL = 12
SUBLEVEL = 0
export KBUILD_CHECKSRC := $(C)

ifndef srctree
%:: ; @$(MAKE) -C $(O) -f $(CURDIR)/Makefile srctree=$(CURDIR) $@
Makefile: ;
else
%config:
	@echo CONFIG_PERF_EVENTS=y >>.config

prepare: include/generated/limit.h
	@mkdir -p include/config
	@echo 6.12.0 >include/config/kernel.release

include/generated/limit.h: $(srctree)/scripts/limit.c $(wildcard $(srctree)/include/linux/*.h)
	@mkdir -p $(@D) && $(HOSTCC) -c -o limit.o $< && $(HOSTCC) -o limit limit.o && ./limit >$@
endif
