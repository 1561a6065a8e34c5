# SPDX-License-Identifier: GPL-2.0-only
# perfvet compiles checks/guest at run time. pmu_probe.c is part of both programs.

$(foreach dir,$(B) $(B)/sanitize $(B)/fuzz, \
	$(eval $(dir)/perfvet $(dir)/libperfvet.a: $(dir)/obj/checks/guest/pmu_probe.o))
