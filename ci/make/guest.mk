# SPDX-License-Identifier: GPL-2.0-only
# perfvet compiles checks/guest at run time. The probe's core is part of both programs.

PROBE_CORE := checks/guest/pmu_probe checks/guest/pmu_sysfs

$(foreach dir,$(B) $(B)/sanitize $(B)/fuzz, \
	$(eval $(dir)/perfvet $(dir)/libperfvet.a: $(PROBE_CORE:%=$(dir)/obj/%.o)))
