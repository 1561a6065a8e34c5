// SPDX-License-Identifier: GPL-2.0-only
#include "cli/confine.h"

bool confine_wish(const struct args *args, enum sandbox_wish *wish, struct error *err)
{
	bool required = args_has(args, "sandbox"), off = args_has(args, "no-sandbox");

	*wish = required ? SANDBOX_REQUIRED : off ? SANDBOX_OFF : SANDBOX_IF_POSSIBLE;
	return !(required && off) ||
	       error_set(err, "--sandbox and --no-sandbox contradict each other; give one");
}
