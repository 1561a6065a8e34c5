# SPDX-License-Identifier: GPL-2.0-only
# perfvet compiles checks/boot/guest at run time. The probe's core is part of both programs.

PROBE_CORE := checks/boot/guest/pmu_probe checks/boot/guest/pmu_sysfs

$(foreach dir,$(B) $(B)/sanitize $(B)/fuzz, \
	$(eval $(dir)/perfvet $(dir)/libperfvet.a: $(PROBE_CORE:%=$(dir)/obj/%.o)))
