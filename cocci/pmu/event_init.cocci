// SPDX-License-Identifier: GPL-2.0-only
/// The rules about a PMU's event_init, for one run of "make coccicheck".
//
// Confidence: High
// Options: --no-includes

#include "errno-foreign.cocci"
#include "errno-owned.cocci"
#include "init-early-write.cocci"

// spatch wants a rule after an #include.
@script:python@
@@
pass
